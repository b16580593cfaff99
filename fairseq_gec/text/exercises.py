"""An exercise with a learner's answers in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from fairseq_gec.errors import InputError
from fairseq_gec.text.edits import Edit, apply_to_text

MAX_TEXT, MAX_ANSWER, MAX_ANSWERS = 50_000, 300, 1000  # characters, characters, and answers


@dataclass(frozen=True)
class Answer:
    start: int  # in code points of the exercise's text
    end: int
    expected: Sequence[str] = ()
    options: Sequence[str] = ()  # of a multiple choice
    lemma: str | None = None  # the hint of a cloze
    fields: Mapping[str, Any] = field(default_factory=dict)  # as read, to pass through

    def __post_init__(self) -> None:
        for name in ("expected", "options"):
            object.__setattr__(self, name, _strings(name, getattr(self, name)))
        for name in ("start", "end"):
            object.__setattr__(self, name, _offset(getattr(self, name)))
        if not isinstance(self.lemma, str | None):
            raise InputError("an answer's lemma must be a string")
        if max([self.end - self.start, *map(len, [*self.expected, *self.options])]) > MAX_ANSWER:
            raise InputError(f"an answer is longer than {MAX_ANSWER} characters")

    @property
    def label(self) -> str | None:
        """A person's verdict, if it is `error` or `alternative`."""
        label = str(self.fields.get("label")).strip().lower()
        return label if label in ("error", "alternative") else None


def _offset(value: Any) -> int:
    """pandas writes 7 as 7.0, in a column that has a gap."""
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise InputError("an answer needs whole numbers as its start and end")


def _strings(name: str, value: Any) -> tuple[str, ...]:
    values = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(values, list | tuple) or not all(isinstance(each, str) for each in values):
        raise InputError(f"an answer's {name} must be a string or a list of strings")
    return tuple(values)


@dataclass(frozen=True)
class Exercise:
    text: str
    answers: Sequence[Answer]
    fields: Mapping[str, Any] = field(default_factory=dict)  # as read, to pass through

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT or len(self.answers) > MAX_ANSWERS:
            raise InputError(
                f"an exercise has at most {MAX_TEXT} characters and {MAX_ANSWERS} answers"
            )
        spans = sorted((answer.start, answer.end) for answer in self.answers)
        for start, end in spans:
            if not 0 <= start <= end <= len(self.text):
                raise InputError(
                    f"the span {start}:{end} is outside a text of {len(self.text)} characters"
                )
        for first, second in pairwise(spans):
            if second[0] < first[1] or first == second:
                raise InputError("the spans {}:{} and {}:{} overlap".format(*first, *second))

    @classmethod
    def from_record(cls, record: Any) -> Exercise:
        is_record = isinstance(record, Mapping) and isinstance(record.get("text"), str)
        answers = record.get("answers") if is_record else None
        if not isinstance(answers, list) or not all(isinstance(each, Mapping) for each in answers):
            raise InputError('a record needs a "text" and a list of "answers"')
        keys = ("start", "end", "expected", "options", "lemma")
        parsed = [Answer(**{key: each.get(key) for key in keys}, fields=each) for each in answers]
        return cls(record["text"], parsed, record)

    def given(self, answer: Answer) -> str:
        return self.text[answer.start : answer.end]

    def with_expected(self, answers: Sequence[Answer]) -> str:
        """The text with the first expected answer in place of each of these."""
        edits = (Edit(each.start, each.end, each.expected[0]) for each in answers if each.expected)
        return apply_to_text(self.text, sorted(edits))


def as_pairs(exercises: Sequence[Exercise]) -> list[tuple[str, str]]:
    """Each text, and the same with its errors mended. Alternatives are right, and stay."""
    return [
        (each.text, each.with_expected([a for a in each.answers if a.label == "error"]))
        for each in exercises
        if all(a.label == "alternative" or (a.label and a.expected) for a in each.answers)
    ]
