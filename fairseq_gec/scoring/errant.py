"""ERRANT's span-based scores (Bryant et al. 2017), with its own alignment and merging rules."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import starmap
from typing import Any

from errant.alignment import Alignment
from errant.en.merger import get_rule_edits

from fairseq_gec.scoring.counts import Counts
from fairseq_gec.scoring.judgement import Judgement, choose_annotators
from fairseq_gec.scoring.tagging import BUILT_IN, TaggedWord, Tagger
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.m2 import AnnotatedSentence, Annotation

Words = Sequence[str]


class _Span(list[TaggedWord]):
    """What ERRANT reads of a spaCy span."""

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return _Span(item) if isinstance(index, slice) else item

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self)


def extract_edits(source: Words, corrected: Words, tagger: Tagger = BUILT_IN) -> list[Edit]:
    if source == corrected:
        return []
    return list(_extract_edits(tuple(source), tuple(corrected), tagger))


@lru_cache(20_000)
def _extract_edits(
    source: tuple[str, ...], corrected: tuple[str, ...], tagger: Tagger
) -> list[Edit]:
    head, tail = _untouched_ends(source, corrected)
    old, new = (_Span(tagger.tag(each)[head : len(each) - tail]) for each in (source, corrected))
    return [
        Edit(head + edit.o_start, head + edit.o_end, edit.c_str)
        for edit in get_rule_edits(Alignment(old, new))
    ]


def _untouched_ends(source: Words, corrected: Words) -> tuple[int, int]:
    """How many words at either end the alignment, which takes quadratic time, can do without."""
    shortest = min(len(source), len(corrected))
    # ERRANT traces its alignment back from the end, where a common tail always matches.
    tail = next((i for i in range(shortest) if source[~i] != corrected[~i]), shortest)
    head = next((i for i in range(shortest - tail) if source[i] != corrected[i]), shortest - tail)
    # A word of the common head that recurs in the middle might be aligned there.
    middle = {w.lower() for each in (source, corrected) for w in each[head : len(each) - tail]}
    return next((i for i in range(head) if source[i].lower() in middle), head), tail


def annotate(source: Words, references: Iterable[Words]) -> AnnotatedSentence:
    """Gold edits for parallel text, tagged by their operation."""
    annotators = {
        annotator: [Annotation(edit, edit.operation) for edit in extract_edits(source, reference)]
        for annotator, reference in enumerate(references)
    }
    return AnnotatedSentence(list(source), annotators)


def judge(
    gold: Sequence[AnnotatedSentence],
    hypotheses: Sequence[Words],
    detection: bool = False,
    tagger: Tagger = BUILT_IN,
) -> list[Judgement]:
    """Each sentence is compared with the annotator who gives the best running F0.5."""

    def candidates(sentence: AnnotatedSentence, hypothesis: Words) -> list[Judgement]:
        proposed = extract_edits(sentence.words, hypothesis, tagger)
        annotators = list(sentence.annotators.values()) or [[]]
        return [_compare(proposed, annotations, detection) for annotations in annotators]

    return choose_annotators(starmap(candidates, zip(gold, hypotheses, strict=True)), _rank)


def _rank(counts: Counts) -> tuple[float, ...]:
    return round(counts.f05, 4), counts.tp, -counts.fp, -counts.fn


def _compare(proposed: list[Edit], gold: list[Annotation], detection: bool) -> Judgement:
    """As in `errant_compare`, an edit that the gold lists twice counts twice."""
    if not detection:  # UNK marks an error that was left uncorrected
        gold = [annotation for annotation in gold if annotation.tag != "UNK"]
    key = slice(2 if detection else 3)
    ours, theirs = {edit[key] for edit in proposed}, {each.edit[key] for each in gold}
    return Judgement(
        true=[each for each in gold if each.edit[key] in ours],
        false=[edit for edit in proposed if edit[key] not in theirs],
        missed=[each for each in gold if each.edit[key] not in ours],
    )
