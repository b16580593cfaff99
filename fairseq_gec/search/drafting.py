"""Greedy decoding with the source as the draft.

Most of a correction is a copy. So each pass checks the rest of the source in parallel, accepts it
up to the first disagreement, takes the model's step there, and drafts again (Sun et al. 2021).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.search.drafts import ScriptDraft, TextDraft
from fairseq_gec.search.hypothesis import Hypothesis
from fairseq_gec.search.passes import Passes, Sources
from fairseq_gec.text.script import write_script
from fairseq_gec.text.vocabulary import EOS, PAD

_SPARE_PIECES = 20
_RIVALS = 7  # of one step
_FEWEST_STEPS, _ALL = 32, 2**20


@dataclass
class Models:
    """Those that average their probabilities."""

    readers: Sequence[Callable[[Sources], Passes]]
    vocabularies: Vocabularies
    form: str
    max_steps: int = _ALL  # of the text form
    steps_per_pass: int = _ALL  # that the drafts share: what follows a disagreement is wasted work


class Drafter:
    """Decodes one batch of sources."""

    def __init__(self, models: Models, sources: Sources) -> None:
        self._models, self._passes = models, [read(sources) for read in models.readers]
        self.drafts = [self._start(source, i) for i, source in enumerate(sources)]
        self.slots = len(sources)
        self.passes = 0  # summed over the drafts

    def _start(self, source: Sequence[int], i: int) -> ScriptDraft:
        vocabularies = self._models.vocabularies
        if self._models.form == "edits":
            return ScriptDraft(list(source), i, i)
        longest = min(2 * len(source) + _SPARE_PIECES, self._models.max_steps)
        copy = vocabularies.as_target(source)
        return TextDraft(copy, i, i, vocabulary=vocabularies.target, longest=longest)

    def best(self, max_passes: int | None = None) -> list[Hypothesis]:
        """After `max_passes`, the rest of each source is copied."""
        self.finish(self.drafts, max_passes=max_passes)
        found = [draft.hypothesis() for draft in self.drafts]
        if forms := [each.forms for each in self._passes if each.forms is not None]:
            mean = np.mean(forms, 0) if forms[1:] else forms[0]
            return [each._replace(forms=own) for each, own in zip(found, mean, strict=True)]
        return found

    def finish(
        self, drafts: list[ScriptDraft], rivals: int = 0, max_passes: int | None = None
    ) -> None:
        """With `rivals`, so many of a pass's least sure steps keep their next likeliest."""
        passes = 0
        while drafts := [each for each in drafts if not (each.steps and each.is_finished())]:
            if passes == max_passes:
                for draft in drafts:
                    guess = draft.guess(_ALL)
                    draft.take(guess, [0.0] * len(guess))
            else:
                self._advance(drafts, rivals)
                passes += 1

    def fork(self, parents: list[int]) -> range:
        """New slots, with copies of those slots' caches."""
        for each in self._passes:
            each.fork(parents)
        self.slots += len(parents)
        return range(self.slots - len(parents), self.slots)

    def force(self, numbers: list[int], targets: list[list[int]]) -> list[list[tuple[float, int]]]:
        """The steps that write each target from the source of its number, with their scores."""
        if self._models.form == "edits":
            targets = list(
                map(write_script, (self.drafts[n].source for n in numbers), targets, strict=True)
            )
        steps = [[*target, EOS] for target in targets]
        drafts = [ScriptDraft([], number, slot) for slot, number in enumerate(numbers)]
        scores = iter(self._check(drafts, steps).tolist())
        return [[(next(scores), step) for step in each] for each in steps]

    def _advance(self, drafts: list[ScriptDraft], rivals: int) -> None:
        self.passes += len(drafts)
        length = max(_FEWEST_STEPS, self._models.steps_per_pass // len(drafts))
        guesses = [draft.guess(length) for draft in drafts]
        scores, guessed = self._check(drafts, guesses), np.array(list(chain(*guesses)))
        # Where a guess has over half of the probability, no other step need be looked at.
        steps, doubtful = guessed.copy(), (scores <= math.log(0.5)).nonzero()[0]
        if len(doubtful):
            scores[doubtful], steps[doubtful] = (
                each[:, 0] for each in self._likeliest(doubtful, 1)
            )
        bounds = np.cumsum([0, *map(len, guesses)])
        wrong = np.append((steps != guessed).nonzero()[0], len(steps))
        ends = np.minimum(wrong[wrong.searchsorted(bounds[:-1])] + 1, bounds[1:])
        spans = list(zip(drafts, bounds.tolist(), ends.tolist(), strict=False))
        if rivals:
            self._note_rivals(spans, scores, rivals)
        all_scores, all_steps = scores.tolist(), steps.tolist()
        for draft, start, end in spans:
            draft.take(all_steps[start:end], all_scores[start:end])

    def _note_rivals(
        self, spans: list[tuple[ScriptDraft, int, int]], scores: np.ndarray, count: int
    ) -> None:
        places = [
            (draft, len(draft.steps) + i, start + i)
            for draft, start, end in spans
            for i in scores[start:end].argsort()[:count].tolist()
        ]
        found = self._likeliest(np.array([guess for *_, guess in places]), 1 + _RIVALS)
        for (draft, position, _), *options in zip(
            places, *(x.tolist() for x in found), strict=True
        ):
            draft.rivals[position] = list(zip(*options, strict=True))[1:]

    def _check(self, drafts: list[ScriptDraft], guesses: list[list[int]]) -> np.ndarray:
        columns = [
            (d.number, d.slot, len(d.steps), len(g)) for d, g in zip(drafts, guesses, strict=True)
        ]
        sources, slots, starts, lengths = np.array(columns).T.copy()
        steps = np.full((len(drafts), (starts + lengths).max() + 1), PAD)
        for row, draft, guess in zip(steps, drafts, guesses, strict=True):
            row[: len(draft.steps) + len(guess) + 1] = [EOS, *draft.steps, *guess]
        offsets = np.arange(lengths.max())
        positions = np.minimum(starts[:, None] + offsets, steps.shape[1] - 2)
        arrays = sources, slots, steps, positions, offsets < lengths[:, None]
        return _average([each.check(*arrays) for each in self._passes])

    def _likeliest(self, guesses: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Log-probabilities and steps, both [guesses, count], best first."""
        log_probs = _average([each.log_probs(guesses) for each in self._passes])
        log_probs[:, PAD] = -math.inf
        rows, shape = np.arange(len(guesses)), (len(guesses), count)
        scores, steps = np.empty(shape, np.float32), np.empty(shape, int)
        for n in range(count):  # for so few, quicker than partitioning
            steps[:, n] = best = log_probs.argmax(1)
            scores[:, n], log_probs[rows, best] = log_probs[rows, best], -math.inf
        if self._models.form == "edits":  # whose moves come after the pieces
            steps[steps >= len(self._models.vocabularies.target)] -= log_probs.shape[1]
        return scores, steps


def _average(log_probs: list[np.ndarray]) -> np.ndarray:
    if len(log_probs) == 1:
        return log_probs[0]
    with np.errstate(divide="ignore"):
        return np.log(np.exp(log_probs, dtype=float).mean(0))
