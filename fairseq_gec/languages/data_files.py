"""A language's lists, in `data/CODE`. A language may lack any of them."""

from collections.abc import Iterator
from pathlib import Path

from fairseq_gec.languages.language import Language
from fairseq_gec.text.files import read_lines

DATA = Path(__file__).with_name("data")


def rows(language: Language, pattern: str) -> Iterator[list[str]]:
    """The cells of each line of the matching files, less the headings that start with `#`."""
    for path in sorted((DATA / language.code).glob(pattern)):
        yield from (line.split("\t") for line in read_lines(path) if line and line[0] != "#")


def cases_after_prepositions(language: Language) -> dict[str, list[str]]:
    return {row[0]: row[1].split() for row in rows(language, "prepositions.tsv")}
