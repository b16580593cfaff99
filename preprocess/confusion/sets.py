"""Confusion sets: for each word or phrase, what a writer might put in its place, and how often."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, chain, groupby
from operator import itemgetter
from pathlib import Path
from random import Random

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.tokens import plain

Row = tuple[str, str, int]  # right, wrong, count
FORMAT_VERSION = 2
_HEADER = "# fairseq-gec confusion sets, version "
_COLUMNS = ["right", "wrong", "count"]
_DIGITS = 19  # more than any count has


class ConfusionSets:
    """Rows with the same two phrases add up."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        # One string for each set: half a million dictionaries would take a gigabyte.
        self._packed: dict[str, str] = {}
        for right, group in groupby(rows, itemgetter(0)):
            cells = "".join([f"{wrong}\t{count}\t" for _, wrong, count in group])
            self._packed[right] = self._packed.get(right, "") + cells
        self._choices = lru_cache(100_000)(self._cumulative)

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def counts(self, right: str) -> Counter[str]:
        cells, counts = self._packed.get(right, "").split("\t"), Counter[str]()
        for wrong, count in zip(cells[::2], cells[1::2], strict=False):
            counts[wrong] += int(count)
        return counts

    def rows(self) -> Iterator[Row]:
        return ((right, *each) for right in self for each in self.counts(right).most_common())

    def draw(self, right: str, rng: Random) -> str | None:
        """Something other than `right`, as likely as its count."""
        wrongs, totals = self._choices(right)
        return wrongs[bisect(totals, rng.random() * totals[-1])] if wrongs else None

    def _cumulative(self, right: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
        counts = +self.counts(right)
        del counts[right]
        return tuple(counts), tuple(accumulate(counts.values()))


def write_confusions(path: Path, rows: Iterable[Row]) -> None:
    lines = (f"{right}\t{wrong}\t{count}" for right, wrong, count in rows)
    write_lines(path, chain([f"{_HEADER}{FORMAT_VERSION}", "\t".join(_COLUMNS)], lines))


def read_words(path: str) -> ConfusionSets:
    """Sets that are looked up in lower case."""
    return ConfusionSets((a.lower(), b.lower(), count) for a, b, count in read_rows(Path(path)))


def read_rows(path: Path) -> Iterator[Row]:
    """The rows of a file, or of several files joined end to end, in either version."""
    version, found = str(FORMAT_VERSION), False
    for number, line in enumerate(read_lines(path), 1):
        cells = [cell.strip() for cell in plain(line).rstrip().split("\t")]
        if _HEADER in cells[0]:
            version = cells[0].partition(_HEADER)[2].strip('"')
            if version not in ("1", str(FORMAT_VERSION)):
                raise InputError(f"{path} was written by a newer release of fairseq-gec.")
        elif version == "1":
            found = True
            yield from ((cells[0], wrong, 1) for wrong in cells[1:])
        elif len(cells) == len(_COLUMNS) and cells[2].isdecimal() and len(cells[2]) < _DIGITS:
            found = True
            yield cells[0], cells[1], int(cells[2])
        elif cells != [""] and cells[0][:2] != "# " and [c.lower() for c in cells] != _COLUMNS:
            raise InputError(
                f"{path}, line {number} is not a word, its replacement and a count, "
                "separated by tabs."
            )
    if not found:
        raise InputError(f"{path} holds no confusion sets.")
