"""Sentence pairs from a TSV file, written by a script or saved from a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path

import regex

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import read_lines

_HEADERS = (
    {"source", "src", "original", "orig", "input", "incorrect", "noisy"},
    {"target", "tgt", "trg", "corrected", "correction", "cor", "output", "correct"},
)
_TITLE_ROWS = 5  # at most so many stand above a header
_QUOTED = regex.compile(r'"((?:[^"]|"")*)"')


def read_tsv(path: Path) -> Iterator[tuple[str, str]]:
    """The two columns that a header names, or else the only two."""
    rows = _rows(path)
    columns, width = [0, 1], 2
    for i, (_, cells) in enumerate(rows[: _TITLE_ROWS + 1]):
        named = [[n for n, cell in enumerate(cells) if cell.lower() in each] for each in _HEADERS]
        if all(named):
            rows, columns, width = rows[i + 1 :], [each[0] for each in named], len(cells)
            break
    for number, cells in rows:
        if not max(columns) < len(cells) <= width or not all(cells[n] for n in columns):
            raise InputError(
                f"{path}, line {number} is not a source and a target separated by a tab "
                "(further columns need a header with 'source' and 'target')."
            )
        yield cells[columns[0]], cells[columns[1]]


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    rows = [
        (number, [cell.strip() for cell in line.rstrip().split("\t")])
        for number, line in enumerate(read_lines(path), 1)
        if line.strip()
    ]
    # A sentence may itself stand in quotes, so the csv module would take too many away.
    # A spreadsheet quotes either every cell, or those with quotes, which it doubles.
    quotes_all = all(_QUOTED.fullmatch(cell) for _, cells in rows for cell in cells if cell)

    def unquoted(cell: str) -> str:
        match = _QUOTED.fullmatch(cell)
        return match[1].replace('""', '"') if match and (quotes_all or '""' in match[1]) else cell

    return [(number, list(map(unquoted, cells))) for number, cells in rows]
