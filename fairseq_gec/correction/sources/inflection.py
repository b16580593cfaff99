"""The form of a word that the model expects, spelt by the dictionary."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_gec.correction.sources.source import (
    INFLECTION,
    Candidate,
    Fluency,
    Sentence,
    Source,
    with_and_without,
)
from fairseq_gec.languages.expectation import CLASSES, KEPT
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import MODIFIER, NOUN, OTHER, Count, Paradigm, paradigms_of
from fairseq_gec.languages.slots import plain_slot
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import match_case

_LEAST_CHANCE = 0.35
_USUAL_GAIN, _USUAL_WORDS = 3.0, 10  # at which the log-odds are half of the model's first
_UNLIKELY = 0.005
_LONGEST_PHRASE = 4


class _Form(NamedTuple):
    word: str
    probability: float
    slots: frozenset[str]


class Inflection(Source):
    def __init__(self, language: Language, count: Count, fluency: Fluency) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._folded, self._count, self._fluency = language.folded, count, fluency
        self._morphology, self._paradigms = morphology, paradigms_of(morphology)

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        """The model reads each again, since a wrong word makes it doubt the right ones too."""
        found = [list({e[:3]: e for e in self._edits(each)}.values()) for each in sentences]
        readings = [
            reading
            for (_, words, _), edits in zip(sentences, found, strict=True)
            for edit in edits
            for reading in with_and_without(words, edit)
        ]
        scores = iter(self._fluency(readings))
        return [
            [Candidate(_judged(e, words, next(scores) - next(scores)), INFLECTION) for e in edits]
            for (_, words, _), edits in zip(sentences, found, strict=True)
        ]

    def knows_better(self, sentence: Sentence, edit: Edit) -> bool:
        old, new = sentence.words[edit.start : edit.end], edit.replacement.lower().split()
        if sentence.expected is None or len(old) != len(new):
            return False
        changed = [(a, b) for a, b in zip(map(str.lower, old), new, strict=True) if a != b]
        return bool(changed) and all(b in self._all_forms(a) for a, b in changed)

    def _edits(self, sentence: Sentence) -> Iterator[Edit]:
        words, expected = sentence.words, sentence.expected
        if expected is None:
            return
        for i in (expected[:, KEPT] < 1 - _LEAST_CHANCE).nonzero()[0].tolist():
            forms = self._forms(words[i], expected[i])
            if forms and (changes := self._with_neighbours(words, expected, i, forms[0])):
                start, end = min(changes), max(changes) + 1
                new = (match_case(changes[n].word, words[n]) for n in range(start, end))
                if (chance := min(each.probability for each in changes.values())) > _LEAST_CHANCE:
                    yield Edit(start, end, " ".join(new), chance)

    def _inflectable(self, word: str) -> Sequence[Paradigm]:
        """Pronouns and numerals have forms that a slot does not tell apart, as `его` and `него`."""
        if not self._morphology.knows(word) or self._paradigms.is_function_word(word):
            return ()
        paradigms = self._paradigms.of(word)
        return () if any(each.role == OTHER for each in paradigms) else paradigms

    def _all_forms(self, word: str) -> set[str]:
        tables = (each.forms.values() for each in self._inflectable(word))
        return {self._folded(form) for table in tables for forms in table for form in forms}

    def _forms(self, word: str, expected: np.ndarray) -> list[_Form]:
        """The word's other forms, the likeliest first."""
        word = word.lower()
        slots: dict[str, set[int]] = defaultdict(set)
        paradigms, folded = self._inflectable(word), self._folded(word)
        for n in (expected > _UNLIKELY).nonzero()[0].tolist():
            if CLASSES[n] not in self._paradigms.slots(word):
                for form in (each.form(CLASSES[n], self._count) for each in paradigms):
                    if form and self._folded(form) != folded:
                        slots[form if folded != word else self._folded(form)].add(n)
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
        own = (each.own for each in self._inflectable(word) if each.role in roles)
        return {plain_slot(slot) for slots in own for slot in slots}


def _judged(edit: Edit, words: Sequence[str], gain: float) -> Edit:
    """`gain` is in log-probability. The model misreads long sentences, and knows few names."""
    chance = min(edit.confidence, 0.999)
    odds = (math.log(chance / (1 - chance)) + gain - _USUAL_GAIN) / 2
    odds -= math.log(min(max(len(words) / _USUAL_WORDS, 0.7), 4))
    odds -= any(word[0].isupper() for word in words[max(edit.start, 1) : edit.end])
    return edit._replace(confidence=0.5 + 0.5 * math.tanh(odds / 2))
