"""One list of candidates from models with different subwords, by their mean probability."""

import math
from collections.abc import Sequence
from itertools import chain
from statistics import fmean

from fairseq_gec.backends.backend import Backend, Words
from fairseq_gec.correction.selection import settled
from fairseq_gec.correction.sources.source import MODEL, Candidate, Sentence, with_and_without
from fairseq_gec.text.edits import Edit

Candidates = list[list[Candidate]]  # for each sentence
_Chances = dict[tuple[int, Edit], float]  # by the sentence's number, and the edit at confidence 1


def averaged(
    backends: Sequence[Backend], sentences: Sequence[Sentence], proposed: Sequence[Candidates]
) -> Candidates:
    """Each model is asked about the edits that only others proposed."""
    if len(backends) == 1:
        return proposed[0]
    chances = [
        {(n, Edit(*c.edit[:3])): c.edit.confidence for n, own in enumerate(each) for c in own}
        for each in proposed
    ]
    keys = list(dict.fromkeys(chain(*chances)))
    for backend, own in zip(backends, chances, strict=True):
        own |= _passed_over(backend, sentences, [key for key in keys if key not in own])
    edits = [list[Edit]() for _ in sentences]
    for number, edit in keys:
        edits[number].append(edit._replace(confidence=fmean(own[number, edit] for own in chances)))
    return [[Candidate(edit, MODEL) for edit in settled([], each)] for each in edits]


def _passed_over(
    backend: Backend, sentences: Sequence[Sentence], keys: list[tuple[int, Edit]]
) -> _Chances:
    """The chance of each edit against a copy. It is at most even, as the model chose otherwise."""
    pairs: list[tuple[Words, Words]] = []
    for number, edit in keys:
        new, old = with_and_without(sentences[number].words, edit)
        pairs += (old, new), (old, old)
    scores = map(sum, backend.likelihoods(pairs))
    return {key: 0.5 + 0.5 * math.tanh(min(next(scores) - next(scores), 0) / 2) for key in keys}
