"""How one corrected sentence compares with the gold."""

from collections.abc import Callable, Iterable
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


def choose_annotators(
    candidates: Iterable[Iterable[Judgement]], rank: Callable[[Counts], tuple[float, ...]]
) -> list[Judgement]:
    """For each sentence, the judgement by the annotator who gives the best running counts."""
    chosen, so_far = [], Counts()

    def running_rank(judgement: Judgement) -> tuple[float, ...]:
        return rank(so_far + judgement.counts)

    for of_sentence in candidates:
        chosen.append(max(of_sentence, key=running_rank))
        so_far += chosen[-1].counts
    return chosen


def total(judgements: Iterable[Judgement]) -> Counts:
    return sum((judgement.counts for judgement in judgements), Counts())
