"""Katinskaia and Yangarber's (2023) rules, section 5: does the model change the answer?"""

from collections.abc import Sequence

from fairseq_gec.assessment.blanks import Blank, Sentence
from fairseq_gec.assessment.opinion import Opinion
from fairseq_gec.assessment.rerankers import Candidate, Reranker
from fairseq_gec.backends.backend import Scored
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.text.edits import Edit, apply_to_words, shifted
from fairseq_gec.text.tokens import detokenize, is_punctuation

HYPOTHESES = 7
TOP = {"top3": 3, "all": HYPOTHESES, "reranked": 3}  # so many must leave an alternative alone


def hypotheses(corrector: SentenceCorrector, sentences: Sequence[Sentence]) -> list[list[Scored]]:
    distinct = list(dict.fromkeys(sentence.words for sentence in sentences))
    lists = dict(zip(distinct, corrector.nbest(distinct, HYPOTHESES), strict=True))
    return [lists[sentence.words] for sentence in sentences]


def replacement(sentence: Sentence, edits: list[Edit]) -> str | None:
    """What a hypothesis writes in the place of the answer, if it changes it."""
    touching = [edit for edit in edits if edit.start < sentence.end and edit.end > sentence.start]
    if not touching:
        return None
    start, end = min(sentence.start, touching[0].start), max(sentence.end, touching[-1].end)
    words = apply_to_words(sentence.words[start:end], shifted(touching, -start))
    answer = sentence.words[sentence.start : sentence.end]
    # An edit may take in a neighbour or add a comma, and yet keep the answer.
    beside = {*sentence.words[start : sentence.start], *sentence.words[sentence.end : end]}
    words = [w for w in words if w in answer or not (w in beside or is_punctuation(w))]
    return None if tuple(words) == answer else detokenize(" ".join(words))


def judge(
    rule: str, blanks: Sequence[Blank], lists: Sequence[list[Scored]], reranker: Reranker | None
) -> list[Opinion]:
    """`lists` are the hypotheses for each blank's sentence, with all the answers in place."""
    changes = [
        [replacement(blank.sentence(), edits) for _, edits in options]
        for blank, options in zip(blanks, lists, strict=True)
    ]
    if reranker:
        # The order matters only where a minority changes the answer.
        open_ = [i for i, each in enumerate(changes) if 0 < _changed(each) <= len(each) / 2]
        orders = reranker.orders([_candidates(blanks[i], lists[i]) for i in open_])
        for i, order in zip(open_, orders, strict=True):
            changes[i] = [changes[i][n] for n in order]
    return [_opinion(each, TOP[rule]) for each in changes]


def _changed(changes: Sequence[str | None]) -> int:
    return sum(change is not None for change in changes)


def _candidates(blank: Blank, options: list[Scored]) -> list[Candidate]:
    expected = {each: each.expected for each in blank.context.blanks if each.expected is not None}
    source, reference = blank.sentence().words, blank.sentence(expected).words
    return [Candidate.of(source, edits, reference) for _, edits in options]


def _opinion(changes: list[str | None], top: int) -> Opinion:
    by_majority = _changed(changes) > len(changes) / 2
    is_error = by_majority or _changed(changes[:top]) > 0
    p_error = (_changed(changes) + 0.5) / (len(changes) + 1)
    return Opinion(is_error, p_error, not by_majority, tuple(dict.fromkeys(filter(None, changes))))
