"""Sentence pairs from a TSV or CSV file, written by a script or saved from a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.tables import table_rows

_HEADERS = (
    {"source", "src", "original", "orig", "input", "incorrect", "noisy", "wrong"},
    {"target", "tgt", "trg", "corrected", "correction", "cor", "output", "correct", "right"},
)
_TITLE_ROWS = 5  # at most so many stand above a header
_LONGEST_HEADER = 10_000
_Row = tuple[int, list[str]]  # with its line number
_QUOTED = regex.compile(r'"((?:[^"]|"")*)"')


def read_tsv(path: Path) -> Iterator[tuple[str, str]]:
    """The two columns that a header names, or else the only two.

    Sentences hold commas and semicolons, so only a header shows that those are the separator.
    """
    return (row[:2] for row in read_labelled_tsv(path, ""))


def read_labelled_tsv(path: Path, label: str) -> Iterator[tuple[str, str, str]]:
    """Those two, and the column that is named `label`, if there is one."""
    rows, header = _table(list(read_lines(path)), str(path))
    columns, width = _named(header) or [0, 1], len(header) or 2
    for number, cells in rows:
        if not max(columns) < len(cells) <= width or not all(cells[n] for n in columns):
            raise InputError(
                f"{path}, line {number} is not a source and a target separated by a tab "
                "(further columns, commas or semicolons need a header with 'source' and 'target', "
                "and a sentence that holds the separator needs quotes)."
            )
        named = dict(zip(map(str.lower, header), cells, strict=False))
        yield cells[columns[0]], cells[columns[1]], named.get(label, "")


def _table(lines: list[str], name: str) -> tuple[Iterable[_Row], list[str]]:
    """The rows below any header, and the header."""
    tabbed = _rows(lines)
    for i, (number, cells) in enumerate(tabbed[: _TITLE_ROWS + 1]):
        if _named(cells):
            return tabbed[i + 1 :], cells
        for separator in ",;":
            header = csv.reader([lines[number - 1][:_LONGEST_HEADER]], delimiter=separator)
            cells = [cell.strip(' "') for cell in next(header)]
            if _named(cells):
                below = enumerate((f"{line}\n" for line in lines[number:]), number + 1)
                return table_rows(below, separator, name), cells
    return tabbed, []


def _named(cells: list[str]) -> list[int]:
    named = [[n for n, cell in enumerate(cells) if cell.lower() in each] for each in _HEADERS]
    return [each[0] for each in named] if all(named) else []


def _rows(lines: list[str]) -> list[_Row]:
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
