"""The output formats of `assess`."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fairseq_gec.assessment.verdicts import CAUSE_FIELDS, Assessment
from fairseq_gec.text.edits import Edit, apply_to_text
from fairseq_gec.text.exercises import Exercise

_CONTEXT = 60  # characters on either side of an answer
_LONGEST_REPEATED = 300  # a longer cell of an exercise stands in its first row alone
_FORMULA_STARTS = ("=", "+", "-", "@")


def _jsonl(assessments: Iterable[Assessment]) -> Iterator[str]:
    return (json.dumps(each.to_record(), ensure_ascii=False) + "\n" for each in assessments)


def _csv(assessments: Iterable[Assessment]) -> Iterator[str]:
    """A row for each answer."""
    rows = []
    for number, assessment in enumerate(assessments, 1):
        record, text = assessment.to_record(), assessment.exercise.text
        for answer in record.pop("answers"):
            start, end, cause = answer["start"], answer["end"], answer.pop("cause") or {}
            # Both levels pass their fields through, and may use one name.
            shadowed = {f"exercise {key}": record[key] for key in answer if key in record}
            before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            added = {f"cause {key}": cause.get(key) for key in CAUSE_FIELDS}
            added["context"] = f"{before}[{text[start:end]}]{after}"
            own = {"id": number, **record, **shadowed, "answer": text[start:end], **answer}
            rows.append(own | {key: value for key, value in added.items() if key not in own})
            record = {
                key: v if len(str(v)) <= _LONGEST_REPEATED else "" for key, v in record.items()
            }
    yield _table(rows)


def _marks(assessments: Iterable[Assessment]) -> Iterator[str]:
    yield marks_sheet(Exercise.from_record(each.to_record()) for each in assessments)


def marks_sheet(assessed: Iterable[Exercise]) -> str:
    """A row for each exercise, as a spreadsheet of answers has. Its answers hold their verdicts."""
    rows = []
    for exercise in assessed:
        answers = sorted(exercise.answers, key=lambda each: (each.start, each.end))
        marks = (
            Edit(a.start, a.end, f"[{exercise.given(a)}|{'|'.join(a.expected)}]") for a in answers
        )
        row = {key: value for key, value in exercise.fields.items() if key != "answers"}
        row["text"] = apply_to_text(exercise.text, marks)
        for key in ("lemma", "category", "label", "verdict", "needs_review", "reason"):
            values = [each.fields.get(key) for each in answers]
            if any(each is not None for each in values) or key == "label":
                row[key] = "|".join("" if each is None else str(each) for each in values)
        if len(answers) == 1 and answers[0].options:
            row["options"] = list(answers[0].options)
        right = sum(each.fields.get("verdict") != "error" for each in answers)
        rows.append(row | {"right answers": right, "all answers": len(answers)})
    return _table(rows)


def _table(rows: list[dict[str, Any]]) -> str:
    """Without the byte-order mark, Excel would garble it."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    table = io.StringIO()
    csv.writer(table).writerows(
        [_cell(value) for value in row]
        for row in (columns, *(map(each.get, columns) for each in rows))
    )
    return "\ufeff" + table.getvalue()


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = "|".join(value)
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run it as a formula.
    return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value


def _html(assessments: Iterable[Assessment]) -> Iterator[str]:
    from jinja2 import Environment, PackageLoader

    queue: list[dict[str, Any]] = []
    decided: list[dict[str, Any]] = []
    counts: Counter[str] = Counter()
    for number, assessment in enumerate(assessments, 1):
        exercise, parts, position = assessment.exercise, [], 0
        for assessed in sorted(assessment.answers, key=lambda a: (a.answer.start, a.answer.end)):
            answer = assessed.answer
            parts.append((exercise.text[position : answer.start], assessed, exercise.given(answer)))
            position = answer.end
            counts.update([assessed.verdict, *["review"] * assessed.needs_review])
        row = {
            "name": exercise.fields.get("id", number),
            "parts": parts,
            "rest": exercise.text[position:],
        }
        (queue if any(each.needs_review for each in assessment.answers) else decided).append(row)
    environment = Environment(loader=PackageLoader("fairseq_gec.assessment", ""), autoescape=True)
    yield (
        environment.get_template("page.html").render(queue=queue, decided=decided, counts=counts)
        + "\n"
    )


FORMATS: dict[str, Callable[[Iterable[Assessment]], Iterator[str]]] = {
    "jsonl": _jsonl,
    "csv": _csv,
    "marks": _marks,
    "html": _html,
}
