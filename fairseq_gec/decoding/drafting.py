"""Greedy decoding with the source as the draft.

Most of a correction is a copy. So each pass checks the rest of the source in parallel, accepts it
up to the first disagreement, takes the model's step there, and drafts again (Sun et al. 2021).
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from fairseq_gec.decoding.batches import pad, source_batch
from fairseq_gec.decoding.cache import Pass
from fairseq_gec.decoding.drafts import ScriptDraft, TextDraft
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.decoding.runners import EditsRunner, TextRunner
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.text.script import write_script
from fairseq_gec.text.vocabulary import EOS, PAD

_SPARE_PIECES = 20
_FEWEST_STEPS, _ALL = 32, 2**20


class Drafter:
    """Decodes one batch of sources, given without EOS. An ensemble averages its probabilities."""

    def __init__(
        self,
        models: Sequence[Any],
        lexicon: Lexicon,
        sources: Sequence[Sequence[int]],
        steps_per_pass: int = _ALL,
    ) -> None:
        """The drafts share `steps_per_pass`: what follows a disagreement is wasted work."""
        self._models, self._is_edits = models, models[0].form == "edits"
        self._device = next(models[0].parameters()).device
        tokens = source_batch(sources, self._device)["src_tokens"]
        runner = EditsRunner if self._is_edits else TextRunner
        self._runners = [runner(model, tokens) for model in models]
        self.drafts = [self._start(lexicon, source, i) for i, source in enumerate(sources)]
        self.slots = len(sources)
        self.passes = 0  # summed over the drafts
        self._steps_per_pass = steps_per_pass

    def _start(self, lexicon: Lexicon, source: Sequence[int], i: int) -> ScriptDraft:
        copy = lexicon.as_target(source)
        if self._is_edits:
            return ScriptDraft(copy, i, i)
        positions = min(model.max_decoder_positions() for model in self._models)
        longest = min(2 * len(source) + _SPARE_PIECES, positions)
        return TextDraft(copy, i, i, vocabulary=lexicon.target, longest=longest)

    def best(self, max_passes: int | None = None) -> list[Hypothesis]:
        """After `max_passes`, the rest of each source is copied."""
        self.finish(self.drafts, max_passes=max_passes)
        return [draft.hypothesis() for draft in self.drafts]

    def finish(
        self, drafts: list[ScriptDraft], rivals: int = 0, max_passes: int | None = None
    ) -> None:
        """With `rivals`, each step also keeps so many of the next likeliest."""
        passes = 0
        while drafts := [each for each in drafts if not (each.steps and each.is_finished())]:
            if passes == max_passes:
                for draft in drafts:
                    for step in draft.guess(_ALL):
                        draft.take(step, 0.0)
            else:
                self._check(drafts, rivals)
                passes += 1

    def fork(self, parents: list[int]) -> range:
        """New slots, with copies of those slots' caches."""
        for runner in self._runners:
            for cache in runner.caches:
                cache.fork(torch.tensor(parents, device=self._device))
        self.slots += len(parents)
        return range(self.slots - len(parents), self.slots)

    def force(self, numbers: list[int], targets: list[list[int]]) -> list[list[tuple[float, int]]]:
        """The steps that write each target from the source of its number, with their scores."""
        if self._is_edits:
            sources = (self.drafts[number].source for number in numbers)
            targets = list(map(write_script, sources, targets))
        steps = [[*target, EOS] for target in targets]
        for runner in self._runners:
            runner.clear(len(steps), max(map(len, steps)))
        drafts = [ScriptDraft([], number, slot) for slot, number in enumerate(numbers)]
        states = self._states(drafts, steps)
        flat = torch.tensor([step for each in steps for step in each], device=self._device)
        parts = [
            model.step_log_probs(each, flat)
            for model, each in zip(self._models, states, strict=True)
        ]
        scores = iter(_average(parts).tolist())
        return [[(next(scores), step) for step in each] for each in steps]

    def _check(self, drafts: list[ScriptDraft], rivals: int) -> None:
        self.passes += len(drafts)
        length = max(_FEWEST_STEPS, self._steps_per_pass // len(drafts))
        guesses = [draft.guess(length) for draft in drafts]
        states = self._states(drafts, guesses)
        if self._is_edits and not rivals:
            scores, steps = self._best_script_steps(states, guesses)
        else:
            scores, steps = self._likeliest_steps(states, 1 + rivals)
        all_scores, all_steps, start = scores.tolist(), steps.tolist(), 0
        for draft, guess in zip(drafts, guesses, strict=True):
            for i, guessed in enumerate(guess, start):
                draft.take(all_steps[i][0], all_scores[i][0])
                if rivals:
                    draft.rivals.append(list(zip(all_scores[i][1:], all_steps[i][1:], strict=True)))
                if all_steps[i][0] != guessed:
                    break
            start += len(guess)

    def _states(self, drafts: list[ScriptDraft], guesses: list[list[int]]) -> list[Tensor]:
        """Each model's states for the guessed steps, from the steps just before them."""
        lasts = [draft.steps[-1] if draft.steps else EOS for draft in drafts]
        columns = [
            (draft.slot, draft.number, len(draft.steps), draft.pointer - (last < 0), len(guess))
            for draft, last, guess in zip(drafts, lasts, guesses, strict=True)
        ]
        slots, sources, starts, pointers, lengths = torch.tensor(columns, device=self._device).T
        inputs = [[last, *guess[:-1]] for last, guess in zip(lasts, guesses, strict=True)]
        steps = pad(inputs, self._device)
        is_real = torch.arange(steps.size(1), device=self._device) < lengths[:, None]
        step = Pass(slots.contiguous(), sources.contiguous(), starts, pointers, steps, is_real)
        return [runner.states(step) for runner in self._runners]

    def _likeliest_steps(self, states: list[Tensor], count: int) -> tuple[Tensor, Tensor]:
        """Log-probabilities and steps, both [n, count]."""
        pairs = zip(self._models, states, strict=True)
        log_probs = _average([model.log_probs(each) for model, each in pairs])
        log_probs[:, PAD] = -math.inf
        scores, steps = log_probs.topk(min(count, log_probs.size(1)))
        if self._is_edits:
            decoder = self._models[0].decoder
            steps = torch.where(steps < decoder.piece_count, steps, steps - decoder.step_count)
        return scores, steps

    def _best_script_steps(
        self, states: list[Tensor], guesses: list[list[int]]
    ) -> tuple[Tensor, Tensor]:
        """Where KEEP has over half of the probability, the other steps need not be computed."""
        pairs = zip(self._models, states, strict=True)
        scores = _average([model.decoder.keep_log_probs(each) for model, each in pairs])[:, None]
        steps = torch.tensor([step for each in guesses for step in each], device=self._device)
        doubtful, steps = scores[:, 0] <= math.log(0.5), steps[:, None]
        if doubtful.any():
            doubted = [each[doubtful] for each in states]
            scores[doubtful], steps[doubtful] = self._likeliest_steps(doubted, 1)
        return scores, steps


def _average(log_probs: list[Tensor]) -> Tensor:
    if len(log_probs) == 1:
        return log_probs[0]
    return torch.stack(log_probs).logsumexp(0) - math.log(len(log_probs))
