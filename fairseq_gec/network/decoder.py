"""The decoder of the edits form: it writes a script while a pointer moves over the source.

As tensors, steps are piece ids, then DELETE, then KEEP, so the negative constants of
text/script.py index them from the end. Keeping the source's EOS is written as EOS.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_gec.network.encoder import EMBEDDING_SPREAD
from fairseq_gec.network.layers import DecoderLayer, KeysAndValues, hiding, rows_of
from fairseq_gec.network.padding import Packing
from fairseq_gec.network.rotation import Rotation
from fairseq_gec.text.script import DELETE
from fairseq_gec.text.vocabulary import EOS, SPECIALS

Cache = dict[str, KeysAndValues]  # of one layer, for decoding step by step
SPARE_INSERTIONS = 20  # a script may insert as many pieces as the source has, and these
_KEEP, _DELETE, _INSERT = range(3)
_AT_END, _MAY_NOT_INSERT = -2, -1


class Decoder(nn.Module):
    """A state is the last layer's output followed by two flags: _AT_END and _MAY_NOT_INSERT."""

    def __init__(self, cfg: Any, pieces: nn.Embedding, **of_mixin: Any) -> None:
        super().__init__(**of_mixin)
        width, heads = cfg.encoder_embed_dim, cfg.encoder_attention_heads
        self.head_width = width // heads
        self.piece_count = pieces.num_embeddings
        self.step_count = self.piece_count + 2
        self.pieces = pieces
        self.moves = nn.Embedding(2, width)
        nn.init.normal_(self.moves.weight, std=EMBEDDING_SPREAD)
        self.step_norm = nn.LayerNorm(width)
        self.behind_pointer = nn.Linear(width, width, bias=False)
        sees_source = cfg.encoder_unit == "piece"  # a word's state at the pointer is enough
        self.layers = nn.ModuleList(
            DecoderLayer(width, cfg.encoder_ffn_embed_dim, heads, cfg.dropout, sees_source)
            for _ in range(cfg.decoder_layers)
        )
        self.norm = nn.LayerNorm(width)
        self.action = nn.Linear(width, 3)
        self._edit_bias = getattr(cfg, "edit_bias", 0.0)
        self.insertion = nn.Linear(width, width)

    def states(
        self,
        memory: Tensor,
        lengths: Tensor,
        sources: Tensor,
        steps: Tensor,
        wanted: tuple[Tensor, Packing] | None = None,
        caches: Sequence[Cache] = (),
    ) -> Tensor:
        """For scripts `steps` [rows, length] of the `sources` [rows] in `memory`.

        The states are those after all steps, with caches after the last, or else after the
        `wanted` positions, with a row for each.
        """
        rows, lengths = torch.arange(steps.size(0), device=steps.device), lengths[sources][:, None]
        positions = torch.arange(steps.size(1), device=steps.device).expand_as(steps)
        pointer = (steps >= self.piece_count).long().cumsum(1).minimum(lengths - 1)
        if caches:
            steps, positions, pointer = steps[:, -1:], positions[:, -1:], pointer[:, -1:]
        at_end, is_long = pointer == lengths - 1, positions - pointer >= lengths + SPARE_INSERTIONS
        flags = torch.stack([at_end, is_long], -1)
        x, hidden, packing = self._embed(steps, pointer, memory, sources), None, None
        at_step = Rotation(positions, self.head_width)
        layers: Any = self.layers
        for layer, cache in zip(layers, caches or [{} for _ in layers], strict=True):
            seen = layer.history.keys_and_values(layer.history.norm(x), at_step)
            cache["history"] = seen = _joined(cache.get("history"), seen)
            if wanted and layer is layers[-1]:
                hidden, packing = hiding(positions[:, None] <= wanted[0][..., None]), wanted[1]
                cells = packing.pack(rows[:, None] * steps.size(1) + wanted[0])
                x, positions, pointer, flags = (
                    each.flatten(0, 1)[cells][:, None] for each in (x, positions, pointer, flags)
                )
                at_step = Rotation(positions, self.head_width)
            source = layer.source and self._source(layer, cache, memory, sources, lengths, pointer)
            x = layer(x, (at_step, seen, hidden), source, packing)
        return torch.cat([self.norm(x), flags.type_as(x)], -1)

    def draft(
        self,
        memory: Tensor,
        lengths: Tensor,
        sources: Tensor,
        steps: Tensor,
        positions: Tensor,
        is_real: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The states after the real `positions`, and the log-probability of a copy after each."""
        steps = torch.where(steps < 0, steps + self.step_count, steps)
        states = self.states(
            memory, lengths, sources, steps, (positions, Packing(is_real))
        ).squeeze(1)
        return states, self._allowed_actions(states)[..., _KEEP]

    def _source(
        self,
        layer: Any,
        cache: Cache,
        memory: Tensor,
        sources: Tensor,
        lengths: Tensor,
        pointer: Tensor,
    ) -> tuple[Rotation, KeysAndValues, Tensor]:
        """Queries stand at the pointer, so the source is seen relative to it."""
        numbers = torch.arange(memory.size(1), device=memory.device)
        if "source" not in cache:
            at_source = Rotation(numbers.expand(sources.size(0), -1), self.head_width)
            cache["source"] = layer.source.keys_and_values(memory[sources], at_source)
        hidden = hiding((numbers < lengths)[:, None])
        return Rotation(pointer, self.head_width), cache["source"], hidden

    def _embed(self, steps: Tensor, pointer: Tensor, memory: Tensor, sources: Tensor) -> Tensor:
        step = F.embedding(steps, torch.cat([self.pieces.weight, self.moves.weight]))
        ahead = rows_of(memory, sources, pointer)
        behind = rows_of(memory, sources, (pointer - 1).clamp(min=0)) * (pointer > 0)[..., None]
        return self.step_norm(step) + ahead + self.behind_pointer(behind)

    def _piece_logits(self, states: Tensor) -> Tensor:
        return F.linear(self.insertion(states[..., :_AT_END]), self.pieces.weight).float()

    def _allowed_actions(self, states: Tensor) -> Tensor:
        """Log-probabilities [.., 3]. Every script can end, and only at the end of the source."""
        logits = self.action(states[..., :_AT_END]).float()
        if self._edit_bias:  # greedy decoding never starts an edit that is less likely than a copy
            logits = logits - self._edit_bias * logits.new_tensor([1, 0, 0])
        is_forbidden = torch.cat([torch.zeros_like(states[..., :1]), states[..., _AT_END:]], -1) > 0
        return logits.masked_fill(is_forbidden, -math.inf).log_softmax(-1)

    def output_layer(self, states: Tensor) -> Tensor:
        """Log-probabilities of all steps [.., pieces + 2]."""
        keeping, deleting, inserting = self._allowed_actions(states).split(1, -1)
        pieces = self._piece_logits(states)[..., len(SPECIALS) :].log_softmax(-1) + inserting
        at_end, never = (
            states[..., _AT_END:_MAY_NOT_INSERT] > 0,
            torch.full_like(keeping, -math.inf),
        )
        specials = [
            keeping.where(at_end, never) if i == EOS else never for i in range(len(SPECIALS))
        ]
        return torch.cat([*specials, pieces, deleting, never.where(at_end, keeping)], -1)

    def losses(self, states: Tensor, targets: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
        """The smoothed loss and the negative log-likelihood of each step, both [n]."""
        inserts = (targets < self.piece_count) & (targets != EOS)
        actions = inserts * _INSERT + (targets == DELETE % self.step_count) * _DELETE
        losses = _losses(self.action(states[:, :_AT_END]).float(), actions, smoothing)
        # The softmax over the vocabulary is the costly part, and runs at insertions only.
        at = inserts.nonzero()[:, 0]
        of_pieces = _losses(self._piece_logits(states.index_select(0, at)), targets[at], smoothing)
        loss, nll = losses.index_add(1, at, of_pieces)
        return loss, nll


def _joined(earlier: KeysAndValues | None, new: KeysAndValues) -> KeysAndValues:
    return (
        (torch.cat([earlier[0], new[0]], 2), torch.cat([earlier[1], new[1]], 2)) if earlier else new
    )


def _losses(logits: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    log_probs = logits.log_softmax(-1)
    nll = F.nll_loss(log_probs, targets, reduction="none")
    return torch.stack([(1 - smoothing) * nll - smoothing * log_probs.mean(-1), nll])
