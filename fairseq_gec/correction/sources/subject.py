"""A plural subject with a singular verb, where the dictionary shows that it can be nothing else.

Such a noun may also be an object that comes first, so a small model hesitates.
"""

from collections.abc import Iterator, Sequence

from fairseq_gec.correction.sources.source import INFLECTION, Candidate, Sentence, Source
from fairseq_gec.languages.language import Language
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import NOUN, Count, paradigms_of
from fairseq_gec.languages.slots import case_of
from fairseq_gec.text.edits import Edit

_CONFIDENCE = 0.8


class Subject(Source):
    def __init__(self, language: Language, count: Count) -> None:
        morphology = morphology_of(language)
        assert morphology
        self._knows, self._paradigms, self._count = (
            morphology.knows,
            paradigms_of(morphology),
            count,
        )

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        return [[Candidate(edit, INFLECTION) for edit in self._edits(s.words)] for s in sentences]

    def _edits(self, words: Sequence[str]) -> Iterator[Edit]:
        slots, lower = self._paradigms.slots, [word.lower() for word in words[:-1]]
        if len(lower) < 4 or "nomn:plur" not in slots(lower[0]):
            return
        subject = self._paradigms.phrase(lower, 0)
        if not (subject and subject.paradigms[1:] and "nomn:plur" in subject.slots):
            return
        at = len(subject.paradigms)
        verb, *rest = lower[at:] or [""]
        if not rest or slots(verb) != {"3per:sing"} or not all(map(self._is_no_subject, rest)):
            return
        # With an object of its own, the verb has no room for another.
        has_object = any(each.role == NOUN for each in self._paradigms.of(rest[0]))
        plural = self._paradigms.of(verb)[0].form("3per:plur", self._count)
        if plural and has_object and not self._paradigms.is_function_word(rest[0]):
            yield Edit(at, at + 1, plural, _CONFIDENCE)

    def _is_no_subject(self, word: str) -> bool:
        slots = self._paradigms.slots(word)
        is_singular = any(case_of(each) == "nomn" and each != "nomn:plur" for each in slots)
        return self._knows(word) and not is_singular
