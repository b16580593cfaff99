"""The output formats of `assess`."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fairseq_gec.assessment.verdicts import Assessment

_FORMULA_STARTS = ("=", "+", "-", "@")


def _jsonl(assessments: Iterable[Assessment]) -> Iterator[str]:
    return (json.dumps(each.to_record(), ensure_ascii=False) + "\n" for each in assessments)


def _csv(assessments: Iterable[Assessment]) -> Iterator[str]:
    """A row for each answer. Without the byte-order mark, Excel would garble it."""
    rows = []
    for number, assessment in enumerate(assessments, 1):
        record = assessment.to_record()
        for answer in record.pop("answers"):
            given = record["text"][answer["start"] : answer["end"]]
            # Both levels pass their fields through, and may use one name.
            shadowed = {f"exercise {key}": record[key] for key in answer if key in record}
            rows.append({"id": number, **record, **shadowed, "answer": given, **answer})
    columns = list(dict.fromkeys(key for row in rows for key in row))
    table = io.StringIO()
    csv.writer(table).writerows(
        [_cell(value) for value in row]
        for row in (columns, *(map(each.get, columns) for each in rows))
    )
    yield "\ufeff" + table.getvalue()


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
    "html": _html,
}
