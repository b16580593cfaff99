"""The files in which stages pass sentence pairs on: tokenised, `source<TAB>target`."""

from collections.abc import Iterable
from pathlib import Path

from fairseq_gec.preprocess.gold import GoldSentence
from fairseq_gec.text.files import read_lines, write_lines
from fairseq_gec.text.tokens import plain

Pair = tuple[str, str]


def write_pairs(path: Path, sentences: Iterable[GoldSentence]) -> None:
    """One pair for each reference, in the plain spelling that models read."""
    lines = (f"{each.source}\t{target}" for each in sentences for target in each.references)
    write_lines(path, map(plain, lines))


def read_pairs(path: Path) -> list[Pair]:
    return [line.partition("\t")[::2] for line in read_lines(path)]
