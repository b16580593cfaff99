"""The kind of error that an edit mends."""

from collections.abc import Sequence

from rapidfuzz.distance import DamerauLevenshtein

from fairseq_gec.languages.morphology import Morphology, Reading
from fairseq_gec.text.tokens import is_punctuation, plain

# When several categories change at once, the first names the error.
_CATEGORIES = {
    "aspect": {"perf", "impf"},
    "tense": {"past", "pres", "futr"},
    "verb form": {"infn", "impr", "Impe", "INFN", "GRND", "PRTF", "PRTS", "actv", "pssv"},
    "person": {"1per", "2per", "3per"},
    "case": {"nomn", "gent", "datv", "accs", "ablt", "loct", "voct", "gen2", "loc2"},
    "number": {"plur"},
    "gender": {"masc", "femn", "neut"},
}
_FUNCTION_WORDS = {"PREP": "preposition", "CONJ": "conjunction", "PRCL": "particle"}


def error_type(old: Sequence[str], new: Sequence[str], morphology: Morphology | None) -> str:
    old, new = ([plain(word) for word in words if not is_punctuation(word)] for words in (old, new))
    if old == new:
        return "punctuation"
    old, new = [word.lower() for word in old], [word.lower() for word in new]
    if old == new:
        return "capitalisation"
    if _letters(old) == _letters(new):
        return "spelling"
    if sorted(old) == sorted(new):
        return "word order"
    if morphology and (kind := _grammatical_type(old, new, morphology)):
        return kind
    is_close = DamerauLevenshtein.normalized_similarity(_letters(old), _letters(new)) >= 0.7
    return "spelling" if is_close else "lexical"


def _letters(words: Sequence[str]) -> str:
    return "".join(words).replace("-", "").replace("'", "")


def _grammatical_type(old: list[str], new: list[str], morphology: Morphology) -> str | None:
    if len(old) > 1 or len(new) > 1:
        return None
    if old and not morphology.knows(old[0]):
        return "spelling" if new else None
    readings = [morphology.readings(word) for word in (*old, *new)]
    for part_of_speech, kind in _FUNCTION_WORDS.items():
        if all(any(r.part_of_speech == part_of_speech for r in each) for each in readings):
            return kind
    if not (old and new):
        return None
    changes = [_changes(a, b) for a in readings[0] for b in readings[1] if a.lemma == b.lemma]
    if not changes:
        return None
    fewest = min(changes, key=len)
    return fewest[0] if fewest else "spelling"


def _changes(old: Reading, new: Reading) -> list[str]:
    changed = old.grammemes ^ new.grammemes
    names = [name for name, grammemes in _CATEGORIES.items() if changed & grammemes]
    # Plurals have no gender, so its loss is part of the change in number.
    return [name for name in names if name != "gender" or "number" not in names]
