"""Tokenised sentence pairs, and the `source<TAB>target` files in which stages pass them on."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fairseq_gec.text.files import read_lines
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.tokens import plain

Pair = tuple[str, str]


class GoldSentence(NamedTuple):
    """The sentences of one document are never split between training and held-out."""

    document: str
    source: str
    references: list[str]


def pairs_of(sentences: Iterable[GoldSentence]) -> list[Pair]:
    """One pair for each reference, in the plain spelling that models read."""
    return [(plain(each.source), plain(target)) for each in sentences for target in each.references]


def write_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    write_lines(path, map("\t".join, pairs))


def read_pairs(path: Path) -> list[Pair]:
    return [line.partition("\t")[::2] for line in read_lines(path)]
