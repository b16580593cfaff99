"""MaxMatch, the M2 score (Dahlmeier and Ng 2012)."""

from collections.abc import Sequence
from itertools import starmap

from fairseq_gec.scoring.counts import Counts
from fairseq_gec.scoring.judgement import Judgement, choose_annotators
from fairseq_gec.scoring.lattice import Lattice
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.m2 import AnnotatedSentence, Annotation, corrections


def judge(
    gold: Sequence[AnnotatedSentence], hypotheses: Sequence[Sequence[str]]
) -> list[Judgement]:
    """Each sentence is compared with the annotator who gives the best running F0.5."""
    return choose_annotators(starmap(_candidates, zip(gold, hypotheses, strict=True)), _rank)


def _candidates(sentence: AnnotatedSentence, hypothesis: Sequence[str]) -> list[Judgement]:
    lattice = Lattice(sentence.words, hypothesis) if sentence.words != hypothesis else None
    return [
        _compare(lattice.best_edits([each.edit for each in edits]) if lattice else [], edits)
        for _, edits in sorted(sentence.annotators.items()) or [(0, [])]
    ]


def _rank(counts: Counts) -> tuple[float, ...]:
    weighted = counts.tp + counts.fp + 0.25 * (counts.tp + counts.fn)
    return 1.25 * counts.tp / weighted if weighted else 1.0, counts.tp, -weighted


def _compare(proposed: list[Edit], gold: list[Annotation]) -> Judgement:
    """Edits are matched in the order in which the gold lists them."""
    matched: list[int] = []
    false = []
    for edit in proposed:
        for n in range(matched[-1] + 1 if matched else 0, len(gold)):
            if gold[n].edit[:2] == edit[:2] and edit.replacement in corrections(gold[n].edit):
                matched.append(n)
                break
        else:
            false.append(edit)
    missed = [annotation for n, annotation in enumerate(gold) if n not in matched]
    return Judgement([gold[n] for n in matched], false, missed)
