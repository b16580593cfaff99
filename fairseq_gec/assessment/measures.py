"""How well verdicts agree with people's labels, as Markdown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from tabulate import tabulate

from fairseq_gec.assessment.forms import Forms
from fairseq_gec.assessment.verdicts import AssessedAnswer, Assessment
from fairseq_gec.scoring.counts import Counts

Answers = Sequence[AssessedAnswer]
_LABELS = ("error", "alternative")
_BINS = (0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99, 1.0)
_REVIEW_SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)


def labelled(assessments: Iterable[Assessment]) -> list[AssessedAnswer]:
    return [answer for each in assessments for answer in each.answers if answer.answer.label]


def _is_right(answer: AssessedAnswer) -> bool:
    return (answer.verdict == "error") == (answer.answer.label == "error")


def _percent(
    answers: Iterable[AssessedAnswer], test: Callable[[AssessedAnswer], Any] = _is_right
) -> float | None:
    results = [bool(test(answer)) for answer in answers]
    return 100 * fmean(results) if results else None


def balanced_accuracy(answers: Answers) -> float | None:
    recalls = [_percent(a for a in answers if a.answer.label == label) for label in _LABELS]
    return None if None in recalls else fmean(recall or 0 for recall in recalls)


def summary(answers: Answers) -> dict[str, float | None]:
    decided = [answer for answer in answers if not answer.needs_review]
    passed = [answer for answer in decided if answer.verdict == "alternative"]
    return {
        "balanced accuracy": balanced_accuracy(answers),
        "% decided without review": _percent(answers, lambda answer: not answer.needs_review),
        "% of those right": _percent(decided),
        "alternatives passed without review": len(passed),
        "% of these right": _percent(passed),
    }


def report(
    by_rule: Mapping[str, list[Assessment]], forms: Forms, notes: Sequence[str]
) -> Iterator[str]:
    """The first rule is the one that was asked for."""
    answers = {rule: labelled(assessments) for rule, assessments in by_rule.items()}
    rule, first = next(iter(answers.items()))
    errors = sum(answer.answer.label == "error" for answer in first)
    yield f"# {len(first)} labelled answers: {errors} errors, {len(first) - errors} alternatives"
    for note in notes:
        yield f"\n{note}"
    sections = {
        "By rule": [{"rule": name, **summary(each)} for name, each in answers.items()],
        "By rule and label": [
            row for name, each in answers.items() for row in _by_label(name, each)
        ],
        f"By category: {rule}": list(_by_category(by_rule[rule], forms)),
        f"Calibration: {rule}": list(_calibration(first)),
        f"With the least sure answers sent to review: {rule}": list(_by_review(first)),
    }
    for title, rows in sections.items():
        yield f"\n## {title}\n\n{tabulate(rows, 'keys', 'github', '.1f')}"


def _by_label(rule: str, answers: Answers) -> Iterator[dict[str, Any]]:
    """Table 7 of Katinskaia and Yangarber (2023)."""
    for label in _LABELS:
        own = [answer for answer in answers if answer.answer.label == label]
        found = sum(map(_is_right, own))
        wrongly = sum(not _is_right(answer) for answer in answers if answer.answer.label != label)
        counts = Counts(found, wrongly, len(own) - found)
        f1 = 2 * found / max(found + wrongly + len(own), 1)
        measures = {"P": counts.precision, "R": counts.recall, "F0.5": counts.f05, "F1": f1}
        yield {"rule": rule, "label": label, "answers": len(own)} | {
            k: 100 * v for k, v in measures.items()
        }
    if hard := [
        a for a in answers if a.answer.label == "alternative" and a.answer.fields.get("hard")
    ]:
        yield {"rule": rule, "label": "hard alternative", "answers": len(hard), "R": _percent(hard)}


def _by_category(assessments: Iterable[Assessment], forms: Forms) -> Iterator[dict[str, Any]]:
    """The labels' own category, or else the one in which the two forms differ."""
    groups: dict[str, list[AssessedAnswer]] = defaultdict(list)
    for assessment in assessments:
        for assessed in labelled([assessment]):
            answer = assessed.answer
            category = answer.fields.get("category")
            if not category and answer.expected:
                category = forms.difference(
                    assessment.exercise.given(answer), answer.expected[0]
                ).category
            groups[" ".join(str(category or "none").replace("|", " ").split())].append(assessed)
    for category, answers in sorted(groups.items(), key=lambda item: -len(item[1])):
        row: dict[str, Any] = {"category": category}
        for label in _LABELS:
            own = [answer for answer in answers if answer.answer.label == label]
            row |= {f"{label}s": len(own), f"% of {label}s right": _percent(own)}
        yield row


def _calibration(answers: Answers) -> Iterator[dict[str, Any]]:
    for low, high in zip((-1.0, *_BINS), _BINS, strict=False):
        if inside := [answer for answer in answers if low < answer.p_error <= high]:
            yield {
                "p_error": f"up to {high}",
                "answers": len(inside),
                "% errors foretold": 100 * fmean(answer.p_error for answer in inside),
                "% errors found": _percent(inside, lambda answer: answer.answer.label == "error"),
            }


def _by_review(answers: Answers) -> Iterator[dict[str, Any]]:
    by_doubt = sorted(answers, key=lambda a: a.p_error if a.verdict == "error" else 1 - a.p_error)
    for share in _REVIEW_SHARES:
        rest = by_doubt[round(share * len(answers)) :]
        yield {"% sent to review": round(100 * share), "% of the rest right": _percent(rest)}
