"""The rows of a CSV or TSV file, in which a sentence may itself start with a quote."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from fairseq_gec.errors import InputError

Numbered = tuple[int, str]  # a line, with its end


def table_rows(
    lines: Iterable[Numbered], separator: str, name: str
) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty, each with the number of its first line."""
    lines, again = iter(lines), deque[Numbered]()
    taken: list[Numbered] = []

    def feed() -> Iterator[str]:
        while entry := again.popleft() if again else next(lines, None):
            taken.append(entry)
            yield entry[1]

    while True:
        taken.clear()
        try:
            cells = next(
                csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except csv.Error:
            cells = []
        number, line = taken[0]
        has_swallowed_rows = len(taken) > 1 and any("\t" in cell for cell in cells)
        if not cells or (separator == "\t" and has_swallowed_rows):
            if separator != "\t" and line.count('"') % 2:
                raise InputError(f"{name}, line {number} opens a quote that is not closed.")
            cells = _cells(line.rstrip("\r\n"), separator)
            again.extendleft(reversed(taken[1:]))
        if "".join(cells).strip():
            yield number, [cell.strip() for cell in cells]


def _cells(line: str, separator: str) -> list[str]:
    """Quotes are the file's own only where they enclose a whole cell."""
    cell = rf'{separator}(?: *"((?:[^"]|"")*+)" *(?={separator}|$)|([^{separator}]*))'
    return [
        quoted.replace('""', '"') or bare for quoted, bare in re.findall(cell, separator + line)
    ]
