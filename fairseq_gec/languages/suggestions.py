"""What was meant by a word that the dictionary lacks: a small model cannot learn the lexicon.

Words near it compete with leaving it alone, by how common they are and how common the slip is.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.spelling import Speller
from fairseq_gec.languages.spelling_model import Features, Options, SpellingModel, Suggestion

_SHORTEST, _LONGEST = 4, 30
_SHORTEST_FOR_TWO_SLIPS = 6
_SHORTEST_ROOT = 5
_ENDING = 2  # letters


def slip_keys(right: str, wrong: str) -> Iterator[tuple[str, str, str]]:
    """Each slip alone, after its left neighbour, and before its right one: "о>а", "к|о>а"..."""
    edged = f"^{right}$"
    for slip_edit in Levenshtein.editops(right, wrong):
        tag, start, wrong_start = slip_edit.tag, slip_edit.src_pos, slip_edit.dest_pos
        old = "" if tag == "insert" else right[start]
        new = "" if tag == "delete" else wrong[wrong_start]
        slip = f"{old}>{new}"
        yield slip, f"{edged[start]}|{slip}", f"{slip}|{edged[start + 1 + len(old)]}"


def count_slips(misspellings: Iterable[tuple[str, str]]) -> Counter[str]:
    near = {pair for pair in misspellings if OSA.distance(*pair) <= 2}
    return Counter(key for pair in sorted(near) for keys in slip_keys(*pair) for key in keys)


class Suggester:
    def __init__(self, language: Language, model: SpellingModel) -> None:
        morphology = morphology_of(language)
        if morphology is None:
            raise InputError("Spelling suggestions need a language with `morphology`.")
        self._language, self._morphology, self._model = language, morphology, model
        self._knows = Speller(language).knows

    def suggest(self, word: str, is_first: bool = False) -> Suggestion | None:
        return self._model.choose(self.options(word, is_first))

    def is_doubtful(self, word: str) -> bool:
        is_plain = word[1:].islower() and self._language.is_own_word(word)
        return is_plain and _SHORTEST <= len(word) <= _LONGEST and not self._knows(word)

    def options(self, word: str, is_first: bool = False) -> Options:
        """None, if the word is not in doubt or has no rival."""
        lower, is_capital = word.lower(), word[0:1].isupper()
        if not self.is_doubtful(word) or not (rivals := self._rivals(lower)):
            return {}
        options = {word: self._as_written(lower, is_capital and not is_first)}
        for rival in rivals:
            options[rival.capitalize() if is_capital else rival] = self._as_meant(rival, lower)
        return options

    def _rivals(self, word: str) -> list[str]:
        splits = ((word[:i], word[i:]) for i in range(1, len(word)))
        apart = (" ".join(parts) for parts in splits if all(map(self._count, parts)))
        common = process.extract(
            word,
            self._by_opening.get(word[0], ()),
            scorer=OSA.distance,
            score_cutoff=2 if len(word) >= _SHORTEST_FOR_TWO_SLIPS else 1,
            limit=None,
        )
        near = filter(self._morphology.knows, self._one_slip_away(word))
        distinct = {self._language.folded(word): word}  # е for ё is no other word
        for rival in chain(near, (each[0] for each in common), apart):
            distinct.setdefault(self._language.folded(rival), rival)
        return list(distinct.values())[1:]

    @cached_property
    def _by_opening(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for word in self._model.words:
            groups[word[0]].append(word)
        return groups

    @cached_property
    def _meant_letters(self) -> dict[str, list[str]]:
        """For each letter, or none: what writers have meant by it."""
        meant = defaultdict(list)
        for slip in self._model.slips:
            if "|" not in slip and " " not in slip:
                right, _, wrong = slip.partition(">")
                meant[wrong].append(right)
        return meant

    def _one_slip_away(self, word: str) -> Iterator[str]:
        for i in range(len(word) + 1):
            head, tail = word[:i], word[i:]
            yield from (head + tail[1:], head + tail[1::-1] + tail[2:])
            yield from [head + letter + tail for letter in self._meant_letters.get("", ())]
            if tail:
                yield from [head + new + tail[1:] for new in self._meant_letters.get(tail[0], ())]

    def _count(self, word: str) -> int:
        return self._model.count(self._language.folded(word))

    def _as_written(self, word: str, is_capital: bool) -> Features:
        roots = (word[i:] for i in range(2, len(word) - _SHORTEST_ROOT + 1))
        return {
            "kept": 1.0,
            "kept capital": float(is_capital),
            "kept seen": float(self._count(word) > 0),
            "kept count": math.log1p(self._count(word)),
            "kept length": math.log(len(word)),
            "kept compound": float(any(map(self._morphology.knows, roots))),
        }

    def _as_meant(self, rival: str, word: str) -> Features:
        parts, slips = rival.split(), self._model.slips
        if len(parts) > 1:
            counts = [math.log(self._count(part)) for part in parts]
            return {
                "apart": 1.0,
                "apart count": math.log1p(self._count(rival)),
                "apart rarer": min(counts),
                "apart commoner": max(counts),
                "apart letter": float(min(map(len, parts)) == 1),
            }
        rival, word = self._language.folded(rival), self._language.folded(word)
        seen = [[math.log1p(slips.get(key, 0)) for key in keys] for keys in slip_keys(rival, word)]
        alone, left, right = map(min, zip(*seen, strict=True))
        lemmas = {reading.lemma for reading in self._morphology.readings(rival)}
        distance = OSA.distance(rival, word)
        return {
            "count": math.log1p(self._count(rival)),
            "seen": float(self._count(rival) > 0),
            "lemma count": math.log1p(max(map(self._count, lemmas))),
            "known": float(self._knows(rival)),
            "two slips": float(distance > 1),
            "swap": float(distance < len(seen)),
            "slip": alone,
            "slip after": left,
            "slip before": right,
            "longer": float(len(rival) > len(word)),
            "shorter": float(len(rival) < len(word)),
            "other opening": float(rival[0] != word[0]),
            "other ending": float(rival[-_ENDING:] != word[-_ENDING:]),
        }
