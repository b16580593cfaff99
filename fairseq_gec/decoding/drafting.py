"""Greedy decoding with the source as the draft.

Most of a correction is a copy. So each pass checks the rest of the source in parallel, accepts it
up to the first disagreement, takes the model's step there, and drafts again (Sun et al. 2021).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import torch
from torch import Tensor

from fairseq_gec.decoding.batches import pad, source_batch
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.text.script import KEEP
from fairseq_gec.text.vocabulary import EOS, PAD

_LOOKAHEAD = 8  # how far ahead in the source the text form's draft may resume
_SPARE_PIECES = 20


@dataclass
class _ScriptRow:
    """One sentence being decoded in the edits form."""

    source: list[int]
    steps: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)
    pointer: int = 0

    def draft(self) -> list[int]:
        return [*[KEEP] * (len(self.source) - self.pointer), EOS]

    def move(self, step: int) -> None:
        self.pointer += step < 0

    def accept(self, steps: list[int], log_probs: list[float]) -> None:
        """Take the model's steps up to the first that departs from the draft."""
        for drafted, step, log_prob in zip(self.draft(), steps, log_probs, strict=False):
            self.steps.append(step)
            self.log_probs.append(log_prob)
            self.move(step)
            if step != drafted:
                return

    def is_finished(self) -> bool:
        return self.steps[-1] == EOS

    def hypothesis(self) -> Hypothesis:
        return Hypothesis(self.steps[:-1], self.log_probs[:-1], sum(self.log_probs))


@dataclass
class _TextRow(_ScriptRow):
    """In the text form the pointer is a guess, on which only the speed depends."""

    longest: int = 0

    def draft(self) -> list[int]:
        return [*self.source[self.pointer :], EOS][: self.longest - len(self.steps)]

    def move(self, step: int) -> None:
        ahead = self.source[self.pointer : self.pointer + _LOOKAHEAD]
        if step in ahead:
            self.pointer += ahead.index(step) + 1

    def is_finished(self) -> bool:
        return self.steps[-1] == EOS or len(self.steps) >= self.longest

    def hypothesis(self) -> Hypothesis:
        score = sum(self.log_probs)
        if self.steps[-1] != EOS:  # the model ran on without an end, so the source stands
            return Hypothesis([KEEP] * len(self.source), [0.0] * len(self.source), score)
        return Hypothesis.from_text(self.source, self.steps[:-1], self.log_probs, score)


@torch.no_grad()
def decode_by_drafting(
    models: Sequence[Any],
    lexicon: Lexicon,
    sources: Sequence[Sequence[int]],
    max_passes: int | None = None,
) -> list[Hypothesis]:
    """Decode one batch of sources, given without EOS. An ensemble averages its probabilities."""
    device = next(models[0].parameters()).device
    rows = [_new_row(models, lexicon.as_target(source)) for source in sources]
    net_input = source_batch(sources, device)
    encoded = [model.encoder(**net_input) for model in models]
    active = rows
    for passes in count():
        if passes == max_passes:
            for row in active:
                row.accept(row.draft(), [0.0] * len(row.draft()))
            break
        _check_drafts(models, encoded, active, device)
        unfinished = [i for i, row in enumerate(active) if not row.is_finished()]
        if not unfinished:
            break
        active, order = [active[i] for i in unfinished], torch.tensor(unfinished, device=device)
        encoded = [
            model.encoder.reorder_encoder_out(each, order)
            for model, each in zip(models, encoded, strict=True)
        ]
    return [row.hypothesis() for row in rows]


def _new_row(models: Sequence[Any], source: list[int]) -> _ScriptRow:
    if models[0].form == "edits":
        return _ScriptRow(source)
    positions = min(model.max_decoder_positions() for model in models)
    return _TextRow(source, longest=min(2 * len(source) + _SPARE_PIECES, positions))


def _check_drafts(
    models: Sequence[Any], encoded: Sequence[Any], rows: Sequence[_ScriptRow], device: torch.device
) -> None:
    drafts = [row.draft() for row in rows]
    pairs = list(zip(rows, drafts, strict=True))
    previous = pad([[EOS, *row.steps, *draft[:-1]] for row, draft in pairs], device)
    is_draft = pad([[0] * len(row.steps) + [1] * len(draft) for row, draft in pairs], device, 0)
    is_edits = models[0].form == "edits"
    if is_edits:
        previous %= models[0].decoder.step_count
    states = [
        model.decoder(previous, encoder_out=each, features_only=True)[0][is_draft.bool()]
        for model, each in zip(models, encoded, strict=True)
    ]
    if is_edits:
        drafted = torch.tensor([step for draft in drafts for step in draft], device=device)
        log_probs, steps = _best_script_steps(models, states, drafted)
    else:
        log_probs, steps = _best_steps(models, states)
    all_steps, all_log_probs, start = steps.tolist(), log_probs.tolist(), 0
    for row, draft in pairs:
        end = start + len(draft)
        row.accept(all_steps[start:end], all_log_probs[start:end])
        start = end


def _average(log_probs: list[Tensor]) -> Tensor:
    if len(log_probs) == 1:
        return log_probs[0]
    return torch.stack(log_probs).logsumexp(0) - math.log(len(log_probs))


def _best_steps(models: Sequence[Any], states: list[Tensor]) -> tuple[Tensor, Tensor]:
    log_probs = _average([m.log_probs(each) for m, each in zip(models, states, strict=True)])
    log_probs[:, PAD] = -math.inf
    best, steps = log_probs.max(-1)
    return best, steps


def _best_script_steps(
    models: Sequence[Any], states: list[Tensor], drafted: Tensor
) -> tuple[Tensor, Tensor]:
    """Where KEEP has over half of the probability, the other steps need not be computed."""
    best = _average([m.decoder.keep_log_probs(s) for m, s in zip(models, states, strict=True)])
    doubtful = best <= math.log(0.5)
    best[doubtful], steps = _best_steps(models, [each[doubtful] for each in states])
    decoder = models[0].decoder
    steps = torch.where(steps < decoder.piece_count, steps, steps - decoder.step_count)
    return best, drafted.masked_scatter(doubtful, steps)
