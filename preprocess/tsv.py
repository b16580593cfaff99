"""Sentence pairs from a TSV or CSV file, written by a script or saved from a spreadsheet."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import regex

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import read_lines

_HEADERS = (
    {"source", "src", "original", "orig", "input", "incorrect", "noisy"},
    {"target", "tgt", "trg", "corrected", "correction", "cor", "output", "correct"},
)
_TITLE_ROWS = 5  # at most so many stand above a header
_Rows = list[tuple[int, list[str]]]  # with their line numbers
_QUOTED = regex.compile(r'"((?:[^"]|"")*)"')


def read_tsv(path: Path) -> Iterator[tuple[str, str]]:
    """The two columns that a header names, or else the only two.

    Sentences hold commas and semicolons, so only a header shows that those are the separator.
    """
    lines = list(read_lines(path))
    tabbed = _rows(lines)
    tables = chain([tabbed], (_csv_rows(lines, separator) for separator in ",;"))
    rows, columns, width = next(filter(None, map(_below_header, tables)), (tabbed, [0, 1], 2))
    for number, cells in rows:
        if not max(columns) < len(cells) <= width or not all(cells[n] for n in columns):
            raise InputError(
                f"{path}, line {number} is not a source and a target separated by a tab "
                "(further columns, commas or semicolons need a header with 'source' and 'target', "
                "and a sentence that holds the separator needs quotes)."
            )
        yield cells[columns[0]], cells[columns[1]]


def _below_header(rows: _Rows) -> tuple[_Rows, list[int], int] | None:
    """Those rows, the two columns, and the number of columns."""
    for i, (_, cells) in enumerate(rows[: _TITLE_ROWS + 1]):
        named = [[n for n, cell in enumerate(cells) if cell.lower() in each] for each in _HEADERS]
        if all(named):
            return rows[i + 1 :], [each[0] for each in named], len(cells)
    return None


def _csv_rows(lines: list[str], separator: str) -> _Rows:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, [*map(str.strip, row)]) for row in reader if "".join(row).strip()]
    except csv.Error:
        return []


def _rows(lines: list[str]) -> _Rows:
    rows = [
        (number, [cell.strip() for cell in line.rstrip().split("\t")])
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]
    # A sentence may itself stand in quotes, so the csv module would take too many away.
    # A spreadsheet quotes either every cell, or those with quotes, which it doubles.
    quotes_all = all(_QUOTED.fullmatch(cell) for _, cells in rows for cell in cells if cell)

    def unquoted(cell: str) -> str:
        match = _QUOTED.fullmatch(cell)
        return match[1].replace('""', '"') if match and (quotes_all or '""' in match[1]) else cell

    return [(number, list(map(unquoted, cells))) for number, cells in rows]
