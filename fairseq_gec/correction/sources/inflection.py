"""The form of a word that the model expects, spelt by the dictionary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from fairseq_gec.correction.sources.source import INFLECTION, Candidate, Sentence
from fairseq_gec.languages.expectation import CLASSES, KEPT
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import MODIFIER, NOUN, OTHER, Count, paradigms_of
from fairseq_gec.languages.slots import plain_slot
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import match_case

_DOUBTED = 0.7  # the most probability of being kept
_UNLIKELY = 0.005
_LONGEST_PHRASE = 4


class _Form(NamedTuple):
    word: str
    probability: float
    slots: frozenset[str]


class Inflection:
    def __init__(self, language: Language, count: Count) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._folded, self._count = language.folded, count
        self._morphology, self._paradigms = morphology, paradigms_of(morphology)

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        return [[Candidate(edit, INFLECTION) for edit in self._edits(each)] for each in sentences]

    def _edits(self, sentence: Sentence) -> Iterator[Edit]:
        words, expected = sentence.words, sentence.expected
        if expected is None:
            return
        for i in (expected[:, KEPT] < _DOUBTED).nonzero()[0].tolist():
            forms = self._forms(words[i], expected[i])
            if forms and (changes := self._with_neighbours(words, expected, i, forms[0])):
                start, end = min(changes), max(changes) + 1
                new = (match_case(changes[n].word, words[n]) for n in range(start, end))
                confidence = fmean(each.probability for each in changes.values())
                yield Edit(start, end, " ".join(new), confidence)

    def _forms(self, word: str, expected: np.ndarray) -> list[_Form]:
        """The word's other forms, the likeliest first."""
        word = word.lower()
        if not self._morphology.knows(word) or self._paradigms.is_function_word(word):
            return []
        slots: dict[str, set[int]] = defaultdict(set)
        paradigms, folded = self._paradigms.of(word), self._folded(word)
        for n in (expected > _UNLIKELY).nonzero()[0].tolist():
            if CLASSES[n] not in self._paradigms.slots(word):
                for form in (each.form(CLASSES[n], self._count) for each in paradigms):
                    if form and self._folded(form) != folded:
                        slots[form if folded != word else self._folded(form)].add(n)
        # Pronouns and numerals have forms that a slot does not tell apart, as `его` and `него`.
        if any(each.role == OTHER for each in paradigms):
            return []
        forms = (
            _Form(form, float(expected[list(own)].sum()), frozenset(CLASSES[n] for n in own))
            for form, own in slots.items()
        )
        return sorted(forms, key=lambda each: (-each.probability, -self._count(each.word)))

    def _with_neighbours(
        self, words: Sequence[str], expected: np.ndarray, i: int, form: _Form
    ) -> dict[int, _Form] | None:
        """Words that agree change together, or not at all."""
        changes = {i: form}
        for step in (-1, 1):
            at = i
            while 0 <= (n := at + step) < len(words) and self._would_part(
                words, at, n, changes[at]
            ):
                slots = set(map(plain_slot, changes[at].slots))
                forms = self._forms(words[n], expected[n])
                agreeing = [each for each in forms if slots & set(map(plain_slot, each.slots))]
                if not agreeing or len(changes) == _LONGEST_PHRASE:
                    return None
                changes[n], at = agreeing[0], n
        return changes

    def _would_part(self, words: Sequence[str], at: int, neighbour: int, form: _Form) -> bool:
        """Whether two words agree as they are, and would not with the one in the new form."""

        def agree(word: str) -> bool:
            pair = word, words[neighbour].lower()
            left, right = pair if at < neighbour else reversed(pair)
            return bool(self._slots(left, (MODIFIER,)) & self._slots(right, (MODIFIER, NOUN)))

        return agree(words[at].lower()) and not agree(form.word)

    def _slots(self, word: str, roles: Sequence[str]) -> set[str]:
        if not self._morphology.knows(word) or self._paradigms.is_function_word(word):
            return set()
        own = (each.own for each in self._paradigms.of(word) if each.role in roles)
        return {plain_slot(slot) for slots in own for slot in slots}
