"""The verdicts on an exercise's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fairseq_gec.languages.explanations.cause import Cause
from fairseq_gec.text.exercises import Answer, Exercise

ANSWER = "ANSWER"  # the rule of a cause that only an exercise can have
CAUSE_FIELDS = ("category", "expected", "given", "head")
Verdict = Literal["correct", "alternative", "error"]


@dataclass(frozen=True)
class AssessedAnswer:
    answer: Answer
    verdict: Verdict
    p_error: float
    needs_review: bool
    suggestions: Sequence[str] = ()
    reason: str = ""
    cause: Cause | None = None  # the same, as fields

    def to_record(self) -> dict[str, Any]:
        answer = self.answer
        given = {
            "expected": list(answer.expected),
            "options": list(answer.options),
            "lemma": answer.lemma,
        }
        known = {"start": answer.start, "end": answer.end} | {k: v for k, v in given.items() if v}
        return (
            known
            | dict(answer.fields)
            | {
                "verdict": self.verdict,
                "p_error": round(self.p_error, 4),
                "needs_review": self.needs_review,
                "suggestions": list(self.suggestions),
                "reason": self.reason,
                "cause": self.cause and {key: getattr(self.cause, key) for key in CAUSE_FIELDS},
            }
        )


@dataclass(frozen=True)
class Assessment:
    exercise: Exercise
    answers: Sequence[AssessedAnswer]  # in the exercise's order

    def to_record(self) -> dict[str, Any]:
        answers = [answer.to_record() for answer in self.answers]
        return {**self.exercise.fields, "text": self.exercise.text, "answers": answers}
