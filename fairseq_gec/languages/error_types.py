"""The kind of error that an edit mends."""

from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from fairseq_gec.languages.grammar import CATEGORIES, VERBS, changes
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import Morphology, Reading, morphology_of
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import is_punctuation, plain, tokenize

_FUNCTION_WORDS = {"PREP": "preposition", "CONJ": "conjunction", "PRCL": "particle"}
TYPES = (
    *("punctuation", "capitalisation", "spelling", "euphony", "word order", "lexical"),
    *_FUNCTION_WORDS.values(),
    *CATEGORIES,
)
_MISSPELT = 0.75  # two words at least this alike are two spellings of one
_SAME_ROOT = 0.5


class ErrorTypes:
    """Without a morphological dictionary, grammar errors count as spelling or as lexical."""

    def __init__(self, language: Language) -> None:
        self._morphology = morphology_of(language)
        self._euphony = [set(group.split()) for group in language.euphony]
        self.of = lru_cache(50_000)(self._of)

    def of_edit(self, words: Sequence[str], edit: Edit) -> str:
        return self.of(" ".join(words[edit.start : edit.end]), edit.replacement)

    def _of(self, old_text: str, new_text: str) -> str:
        old, new = (
            [token.text for token in tokenize(plain(text)) if not is_punctuation(token.text)]
            for text in (old_text, new_text)
        )
        if old == new:
            return "punctuation"
        old, new = [word.lower() for word in old], [word.lower() for word in new]
        if old == new:
            return "capitalisation"
        if _letters(old) == _letters(new):
            return "spelling"
        if sorted(old) == sorted(new):
            return "word order"
        old, new = [w for w in old if w not in new], [w for w in new if w not in old]
        if len(old) == len(new) > 0:
            kinds = {self._of_replacement(a, b) for a, b in zip(old, new, strict=True)}
            return kinds.pop() if len(kinds) == 1 else "lexical"
        if len(old) + len(new) == 1:
            return self._function_word(*old, *new) or "lexical"
        return (
            "spelling"
            if old and _likeness(_letters(old), _letters(new)) >= _MISSPELT
            else "lexical"
        )

    def _of_replacement(self, old: str, new: str) -> str:
        initials = {old[0], new[0]} if old[1:] == new[1:] else {old, new}
        if any({old, new} <= group or initials <= group for group in self._euphony):
            return "euphony"
        if kind := self._function_word(old, new):
            return kind
        if self._morphology and not self._morphology.knows(old):
            return "spelling" if _likeness(old, new) >= _SAME_ROOT else "lexical"
        if self._morphology and (kind := _inflection(old, new, self._morphology)):
            return kind
        return "spelling" if _likeness(old, new) >= _MISSPELT else "lexical"

    def _function_word(self, *words: str) -> str | None:
        if self._morphology is None:
            return None
        readings = [self._morphology.readings(word) for word in words]
        for part_of_speech, kind in _FUNCTION_WORDS.items():
            if all(any(r.part_of_speech == part_of_speech for r in each) for each in readings):
                return kind
        return None


def _letters(words: Sequence[str]) -> str:
    return "".join(words).replace("-", "").replace("'", "").replace("ё", "е")


def _likeness(old: str, new: str) -> float:
    return DamerauLevenshtein.normalized_similarity(old, new)


def _inflection(old: str, new: str, morphology: Morphology) -> str | None:
    pairs = [(a, b) for a in morphology.readings(old) for b in morphology.readings(new)]
    if found := [changes(a, b) for a, b in pairs if a.lemma == b.lemma]:
        if fewest := min(found, key=len):
            return fewest[0]
        # Two forms with the same grammemes are rival endings of one case, or rival spellings.
        return "case" if old[-1] != new[-1] and _declines(pairs) else "spelling"
    # The dictionaries give the two aspects of a verb different lemmas.
    is_aspect_pair = any(
        {a.part_of_speech, b.part_of_speech} <= VERBS
        and "aspect" in changes(a, b)
        and _likeness(a.lemma, b.lemma) > _SAME_ROOT
        for a, b in pairs
    )
    return "aspect" if is_aspect_pair else None


def _declines(pairs: list[tuple[Reading, Reading]]) -> bool:
    return any(reading.grammemes & CATEGORIES["case"].keys() for reading, _ in pairs)
