"""ERRANT's span-based correction score, with its own alignment and merging rules."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from errant.alignment import Alignment
from errant.en.merger import get_rule_edits
from spacy.parts_of_speech import PROPN, PUNCT

from fairseq_gec.scoring.counts import Counts
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.m2 import AnnotatedSentence, Annotation
from fairseq_gec.text.tokens import is_punctuation


class _Token(NamedTuple):
    """What ERRANT reads of a spaCy token."""

    text: str
    orth: str
    lower: str
    lower_: str
    lemma: str
    pos: int
    tag_: str = ""


class _Span(list[_Token]):
    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return _Span(item) if isinstance(index, slice) else item

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self)


@lru_cache(100_000)
def _token(word: str) -> _Token:
    # spaCy's English tagger, which the shared task ran, calls most Cyrillic words proper nouns.
    lower = word.lower()
    return _Token(word, word, lower, lower, word, PUNCT if is_punctuation(word) else PROPN)


def extract_edits(source: Sequence[str], corrected: Sequence[str]) -> list[Edit]:
    return list(_extract_edits(tuple(source), tuple(corrected)))


@lru_cache(20_000)
def _extract_edits(source: tuple[str, ...], corrected: tuple[str, ...]) -> list[Edit]:
    # ERRANT traces its alignment back from the end, where a common tail always matches.
    while source and corrected and source[-1] == corrected[-1]:
        source, corrected = source[:-1], corrected[:-1]
    alignment = Alignment(_Span(map(_token, source)), _Span(map(_token, corrected)))
    return [Edit(edit.o_start, edit.o_end, edit.c_str) for edit in get_rule_edits(alignment)]


def annotate(source: Sequence[str], references: Iterable[Sequence[str]]) -> AnnotatedSentence:
    """Gold edits for parallel text, tagged Missing, Unnecessary or Replacement."""
    annotators = {
        annotator: [
            Annotation(edit, "M" if edit.start == edit.end else "R" if edit.replacement else "U")
            for edit in extract_edits(source, reference)
        ]
        for annotator, reference in enumerate(references)
    }
    return AnnotatedSentence(list(source), annotators)


def compare(proposed: Iterable[Edit], gold: Iterable[Edit]) -> Counts:
    """As in `errant_compare`, an edit that the gold lists twice counts twice."""
    ours, theirs = (Counter(edit[:3] for edit in edits) for edits in (proposed, gold))
    tp = sum(theirs[edit] for edit in ours)
    fp = sum(count for edit, count in ours.items() if edit not in theirs)
    return Counts(tp, fp, theirs.total() - tp)


def count_pair(source: Sequence[str], hypothesis: Sequence[str], target: Sequence[str]) -> Counts:
    return compare(extract_edits(source, hypothesis), extract_edits(source, target))


def score(gold: Sequence[AnnotatedSentence], hypotheses: Sequence[Sequence[str]]) -> Counts:
    """Each sentence is compared with the annotator who gives the best running F0.5."""
    total = Counts()
    for sentence, hypothesis in zip(gold, hypotheses, strict=True):
        proposed = extract_edits(sentence.words, hypothesis)
        candidates = [
            total + compare(proposed, (edit for edit, tag in annotations if tag != "UNK"))
            for annotations in list(sentence.annotators.values()) or [[]]
        ]
        total = max(candidates, key=lambda c: (round(c.f05, 4), c.tp, -c.fp, -c.fn))
    return total
