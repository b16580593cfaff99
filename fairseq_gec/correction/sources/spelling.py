"""A model folder's spelling suggestions, for words, their capitals, and pairs of words."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from fairseq_gec.correction.sources.source import Candidate, Sentence, Source
from fairseq_gec.languages.expectation import CLASSES, KEPT, UNINFLECTED
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.orthography.capitals import Capitals
from fairseq_gec.languages.orthography.joins import Joiner
from fairseq_gec.languages.orthography.spelling_model import (
    Chances,
    SpellingModel,
    Suggestion,
    best_rival,
    softmax,
)
from fairseq_gec.languages.orthography.suggestions import Suggester
from fairseq_gec.languages.paradigms import paradigms_of
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import CACHED_READINGS

_NAME = "spelling"
_LEAST_CHANCE = 1e-3  # no context lifts a rival from below it
_CONTEXT_WEIGHT, _KEPT_WEIGHT, _FLOOR = 0.7, 0.3, 0.003
_OFFERED = 0.04  # of the best rival's chance
_OFFERED_WITH_FLAG = 0.04  # a rival's own chance
_SURE_CAPITAL = 0.9


class Spelling(Source):
    def __init__(self, language: Language, model: SpellingModel) -> None:
        self._suggester, self._joiner = Suggester(language, model), Joiner(language, model)
        self._capitals = Capitals(language, model.names)
        self._slots = paradigms_of(morphology_of(language)).slots
        self._chances = lru_cache(CACHED_READINGS)(self._chances_of)
        self._other_case = lru_cache(CACHED_READINGS)(self._capitals.rival)

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        return [list(self._candidates(each)) for each in sentences]

    def knows_better(self, sentence: Sentence, edit: Edit) -> bool:
        old = sentence.words[edit.start : edit.end]
        is_respelt = len(old) == 1 and edit.replacement.isalpha() and old[0].isalpha()
        is_respelt = is_respelt and old[0].lower() != edit.replacement.lower()
        return is_respelt and bool(
            self._suggester.is_coined(old[0]) or self._suggester.options(old[0])
        )

    def of_word(self, word: str) -> Suggestion | None:
        return best_rival(self._chances(word, False) or {})

    def doubts(self, word: str) -> bool:
        return self._suggester.is_doubtful(word) and not self._suggester.is_coined(word)

    def rivals(self, word: str, is_first: bool) -> list[str]:
        """The likeliest first, even if the word itself is likelier."""
        chances = self._chances(word, is_first) or {}
        likely = (each for each in _ranked(chances) if chances[each] >= _OFFERED_WITH_FLAG)
        return [each for each in likely if " " not in each]

    def _candidates(self, sentence: Sentence) -> Iterator[Candidate]:
        words, expected = sentence.words, sentence.expected
        for i, word in enumerate(words):
            if chances := self._chances(word, i == 0):
                if expected is not None and "-" not in word:
                    chances = self._in_context(chances, expected[i])
                if found := best_rival(chances):
                    yield Candidate(Edit(i, i + 1, *found), _NAME, _ranked(chances)[1:])
            elif (other := self._other_case(word)) and self._capitals.fits(words, i):
                yield Candidate(Edit(i, i + 1, other, _SURE_CAPITAL), _NAME)
        for i, pair in enumerate(pairwise(words)):
            if self._joiner.may_join(*pair) and (
                found := best_rival(self._joiner.chances(" ".join(pair)))
            ):
                yield Candidate(Edit(i, i + 2, *found), _NAME)

    def _chances_of(self, word: str, is_first: bool) -> Chances | None:
        chances = self._suggester.chances(word, is_first) or self._joiner.chances(word)
        likely = {each: p for each, p in chances.items() if p > _LEAST_CHANCE or each == word}
        return likely if len(likely) > 1 else None

    def _in_context(self, chances: Chances, expected: np.ndarray) -> Chances:
        """A rival gains if it has the form that the model expects."""
        word, *rivals = chances
        fits = {rival: self._fit(rival, expected) for rival in rivals}
        best = max(fits.values())
        odds = (expected[KEPT] + _FLOOR) / (best + _FLOOR)
        gains = {word: _KEPT_WEIGHT * math.log(odds)}
        for rival, fit in fits.items():
            gains[rival] = _CONTEXT_WEIGHT * math.log((fit + _FLOOR) / (best + _FLOOR))
        return softmax({each: math.log(p + 1e-12) + gains[each] for each, p in chances.items()})

    def _fit(self, rival: str, expected: np.ndarray) -> float:
        if " " in rival:  # the model tells the forms of single words only
            return float(1 - expected[KEPT])
        classes = [CLASSES.index(slot) for slot in self._slots(rival.lower())]
        return float(expected[classes or [UNINFLECTED]].sum())


def _ranked(chances: Chances) -> list[str]:
    """The rivals that are worth offering."""
    rivals = sorted(list(chances)[1:], key=lambda rival: -chances[rival])
    return [each for each in rivals if chances[each] >= _OFFERED * chances[rivals[0]]]
