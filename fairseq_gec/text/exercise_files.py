"""Exercises from JSON Lines, from ReLCo's format, and from a spreadsheet."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, cycle, groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_gec.errors import InputError
from fairseq_gec.text.exercises import Exercise
from fairseq_gec.text.files import read_lines, suffix_of
from fairseq_gec.text.tables import table_rows

_MARKED = re.compile(r"\[([^\[\]|]*)\|([^\[\]]*)\]")  # [given|expected|also expected]
_TEXT_COLUMNS = ("text", "sentence")
_ANSWER_COLUMNS = ("label", "category", "lemma")  # one value, or one for each answer
_TITLE_ROWS, _LONGEST_HEADER = 5, 10_000
_RELCO_ROW = re.compile(r"@@@\s*|[^\t]*\t[^\t]*\t[^\t]*\t[01](\t[^\t]*\t[^\t]*)?\s*")
_RELCO_LABELS = {("Err", "0"): "error", ("MA", "1"): "alternative"}
_Numbered = Iterable[tuple[int, str]]
_Parsed = Iterator[tuple[int, Callable[[], Any]]]  # a line's number, and what makes its record


class Row(NamedTuple):
    """An exercise, or what is wrong with the row."""

    line: int
    exercise: Exercise | None
    fault: str = ""


def read_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """The format is that of the name's suffix, or else of the first line. JSON is the default."""
    numbered = enumerate(lines, 1)
    first = next(((number, line) for number, line in numbered if line.strip()), None)
    if first is None:
        return
    is_sheet = suffix_of(Path(name)) in (".csv", ".tsv")
    parse = _json_lines
    if _RELCO_ROW.fullmatch(first[1].rstrip("\r\n")) or suffix_of(Path(name)) == ".conll":
        parse = _relco
    elif not first[1].lstrip().startswith("{") and (is_sheet or _header(first[1])):
        parse = _spreadsheet
    for line, record in parse(chain([first], numbered), name):
        try:
            yield Row(line, Exercise.from_record(record()))
        except InputError as error:
            yield Row(line, None, str(error))


def read_exercises(path: Path) -> list[Exercise]:
    """All of a file, which must have no broken row."""
    rows = list(read_rows((f"{line}\n" for line in read_lines(path)), str(path)))
    for row in rows:
        if row.fault:
            raise InputError(f"{path}, line {row.line}: {row.fault}.")
    if not rows:
        raise InputError(f"{path} holds no exercises.")
    return [row.exercise for row in rows if row.exercise]


def _json_lines(lines: _Numbered, name: str) -> _Parsed:
    def parse(line: str) -> Any:
        if line.lstrip().startswith("["):
            raise InputError("it opens a JSON array, but each line must hold one JSON record")
        try:
            record = json.loads(line)
            json.dumps(record, ensure_ascii=False).encode()  # half of a surrogate pair fails here
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not a JSON record ({getattr(error, 'msg', error)})") from error
        return record

    return ((number, partial(parse, line)) for number, line in lines if line.strip())


def _relco(lines: _Numbered, name: str) -> _Parsed:
    """A record for each sentence that has an answer."""
    ids = count()
    for is_break, group in groupby(lines, lambda entry: entry[1].strip() in ("", "@@@")):
        if is_break:
            continue
        rows = [(number, line.rstrip("\r\n").split("\t")) for number, line in group]
        broken = next((number for number, cells in rows if len(cells) not in (4, 6)), None)
        if broken:
            yield broken, partial(_refuse, "ReLCo's format has four or six columns")
        elif any(cells[1] != "None" for _, cells in rows):
            yield rows[0][0], partial(_relco_record, next(ids), [cells for _, cells in rows])


def _refuse(fault: str) -> None:
    raise InputError(fault)


def _relco_record(number: int, rows: list[list[str]]) -> dict[str, Any]:
    answers, start = [], 0
    for token, expected, tag, label, *more in rows:
        if expected != "None":
            answer: dict[str, Any] = {
                "start": start,
                "end": start + len(token),
                "expected": expected,
            }
            answer["label"] = _RELCO_LABELS.get((tag.strip(), label.strip()))
            if more:
                answer["category"] = None if more[0] == "None" else more[0]
                answer["hard"] = more[1].strip().lower() not in ("none", "", "0", "false")
            answers.append(answer)
        start += len(token) + 1
    return {"id": number, "text": " ".join(row[0] for row in rows), "answers": answers}


def _header(line: str) -> tuple[str, list[str]] | None:
    """The separator and the columns. With one column, commas belong to the sentences."""
    known = (*_TEXT_COLUMNS, *_ANSWER_COLUMNS, "options", "id")
    for separator in "\t,;":
        cells = next(
            csv.reader(
                [line[:_LONGEST_HEADER].strip("\r\n")], delimiter=separator, skipinitialspace=True
            )
        )
        columns = [
            cell.lower() if cell.lower() in known else cell for cell in map(str.strip, cells)
        ]
        if set(columns) & set(_TEXT_COLUMNS):
            return separator, columns
    return None


def _spreadsheet(lines: _Numbered, name: str) -> _Parsed:
    lines = iter(lines)
    opening = zip(range(_TITLE_ROWS + 1), lines, strict=False)
    found = next(((n, header) for _, (n, line) in opening if (header := _header(line))), None)
    if found is None:
        raise InputError(f"{name} has no header with a column named text or sentence.")
    header_line, (separator, columns) = found
    if repeated := [each for each in (*_TEXT_COLUMNS, *_ANSWER_COLUMNS) if columns.count(each) > 1]:
        raise InputError(f"{name}, line {header_line} has several columns named {repeated[0]}.")
    columns = list(_distinct(columns))
    for number, cells in table_rows(lines, separator, name):
        yield number, partial(_sheet_record, columns, cells)


def _distinct(columns: list[str]) -> Iterator[str]:
    """A number is added to a name that an earlier column has, or that the record itself needs."""
    taken, repeats = {*columns, "answers"}, Counter(["answers"])
    for column in columns:
        name = column
        while column and repeats[column] and name in taken:
            repeats[column] += 1
            name = f"{column} {repeats[column]}"
        repeats[column] = repeats[column] or 1
        taken.add(name)
        yield name


def _sheet_record(columns: list[str], cells: list[str]) -> dict[str, Any]:
    if "".join(cells[len(columns) :]).strip():
        raise InputError("it has more cells than the header; put a sentence with commas in quotes")
    padded = zip_longest(columns, cells[: len(columns)], fillvalue="")
    record: dict[str, Any] = {column: cell for column, cell in padded if column}
    marked = record.pop(next(column for column in _TEXT_COLUMNS if column in columns))
    answers: list[dict[str, Any]] = []
    removed = 0
    for match in _MARKED.finditer(marked):
        start = match.start() - removed
        expected = [each.strip() for each in match[2].split("|") if each.strip()]
        answers.append({"start": start, "end": start + len(match[1]), "expected": expected})
        removed += len(match[0]) - len(match[1])
    text = _MARKED.sub(r"\1", marked)
    if not answers or re.search(r"\[[^\[\]|]*\||\|[^\[\]|]*\]", text):
        raise InputError("mark each answer as [given|expected]")
    for column in _ANSWER_COLUMNS:
        if cell := record.pop(column, ""):
            values = [each.strip() for each in cell.split("|")]
            if len(values) not in (1, len(answers)):
                raise InputError(
                    f"its {column} has {len(values)} values for {len(answers)} answers"
                )
            for answer, value in zip(answers, cycle(values)):
                answer[column] = value
    if options := record.pop("options", ""):
        if len(answers) > 1:
            raise InputError("a row with options can have only one answer")
        answers[0]["options"] = [each.strip() for each in options.split("|")]
    return record | {"text": text, "answers": answers}
