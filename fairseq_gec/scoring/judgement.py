"""How one corrected sentence compares with the gold."""

from collections.abc import Iterable
from typing import NamedTuple

from fairseq_gec.scoring.counts import Counts
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.m2 import Annotation


class Judgement(NamedTuple):
    true: list[Annotation]
    false: list[Edit]
    missed: list[Annotation]

    @property
    def counts(self) -> Counts:
        return Counts(len(self.true), len(self.false), len(self.missed))


def total(judgements: Iterable[Judgement]) -> Counts:
    return sum((judgement.counts for judgement in judgements), Counts())
