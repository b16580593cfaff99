"""The decoder of the edits form: it writes a script while a pointer moves over the source.

As tensors, steps are piece ids, then DELETE, then KEEP, so the negative constants of
text/script.py index them from the end. Keeping the source's EOS is written as EOS.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from fairseq.models import FairseqIncrementalDecoder
from torch import Tensor, nn

from fairseq_gec.plugin.edits_config import EditsConfig
from fairseq_gec.plugin.edits_encoder import EncoderOut
from fairseq_gec.plugin.layers import DecoderLayer, History, rotations
from fairseq_gec.plugin.word_embedding import EMBEDDING_SPREAD
from fairseq_gec.text.script import DELETE, KEEP
from fairseq_gec.text.vocabulary import EOS, SPECIALS

Cache = dict[str, Tensor]
SPARE_INSERTIONS = 20  # a script may insert as many pieces as the source has, and these
_KEEP, _DELETE, _INSERT = range(3)
_AT_END, _MAY_NOT_INSERT = -2, -1


class EditsDecoder(FairseqIncrementalDecoder):
    """A state is the last layer's output followed by two flags: _AT_END and _MAY_NOT_INSERT."""

    def __init__(self, cfg: EditsConfig, dictionary: Any, pieces: nn.Embedding) -> None:
        super().__init__(dictionary)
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
        self.insertion = nn.Linear(width, width)

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: EncoderOut,
        incremental_state: dict[str, Any] | None = None,
        features_only: bool = False,
        **_: Any,
    ) -> tuple[Tensor, None]:
        """Steps so far [batch, steps] to states, or to log-probabilities of the next steps."""
        steps = prev_output_tokens
        positions = torch.arange(steps.size(1), device=steps.device)[None]
        pointer = (steps >= self.piece_count).cumsum(1)
        caches: list[Cache] = [{} for _ in self.layers]
        if incremental_state is not None:
            caches = incremental_state.setdefault("caches", caches)
            steps, positions, pointer = steps[:, -1:], positions[:, -1:], pointer[:, -1:]
        if not caches[0]:
            sources = self.source_keys_and_values(encoder_out["states"])
            for cache, source in zip(caches, sources, strict=True):
                cache["source_keys"], cache["source_values"] = source
        sources = [(cache["source_keys"], cache["source_values"]) for cache in caches]
        histories = [partial(_append, cache) for cache in caches]
        states = self.states(steps, positions, pointer, encoder_out, sources, histories)
        return (states if features_only else self.output_layer(states)), None

    def source_keys_and_values(self, memory: Tensor) -> list[tuple[Tensor, Tensor]]:
        at_source = rotations(
            torch.arange(memory.size(1), device=memory.device)[None], self.head_width
        )
        layers: Any = self.layers
        return [layer.source_keys_and_values(memory, at_source) for layer in layers]

    def states(
        self,
        steps: Tensor,
        positions: Tensor,
        pointer: Tensor,
        encoder_out: EncoderOut,
        sources: Sequence[tuple[Tensor, Tensor]],
        histories: Sequence[History],
    ) -> Tensor:
        """`pointer` [batch, steps] is where each step leaves it. The lists are by layer."""
        memory, lengths = encoder_out["states"], encoder_out["lengths"][:, None]
        pointer = pointer.minimum(lengths - 1)
        x = self._embed(steps, pointer, memory)
        visible = (torch.arange(memory.size(1), device=steps.device) < lengths)[:, None, None]
        at_step, at_pointer = (rotations(each, self.head_width) for each in (positions, pointer))
        for layer, source, history in zip(self.layers, sources, histories, strict=True):
            x = layer(x, at_step, at_pointer, source, visible, history)
        x = self.norm(x)
        insertions = positions - pointer
        flags = torch.stack([pointer == lengths - 1, insertions >= lengths + SPARE_INSERTIONS], -1)
        return torch.cat([x, flags.type_as(x)], -1)

    def _embed(self, steps: Tensor, pointer: Tensor, memory: Tensor) -> Tensor:
        is_move = steps >= self.piece_count
        step = torch.where(
            is_move[..., None],
            self.moves((steps - self.piece_count).clamp(min=0)),
            self.pieces(steps.masked_fill(is_move, EOS)),
        )
        row_starts = torch.arange(len(memory), device=steps.device)[:, None] * memory.size(1)
        flat = memory.flatten(0, 1)
        ahead = F.embedding(row_starts + pointer, flat)
        behind = F.embedding(row_starts + (pointer - 1).clamp(min=0), flat)
        return self.step_norm(step) + ahead + self.behind_pointer(behind * (pointer > 0)[..., None])

    def _piece_logits(self, states: Tensor) -> Tensor:
        return F.linear(self.insertion(states[..., :_AT_END]), self.pieces.weight).float()

    def _allowed_actions(self, states: Tensor) -> Tensor:
        """Log-probabilities [.., 3]. Every script can end, and only at the end of the source."""
        logits = self.action(states[..., :_AT_END]).float()
        forbidden = F.pad(states[..., _AT_END:] > 0, (1, 0))
        return logits.masked_fill(forbidden, -math.inf).log_softmax(-1)

    def keep_log_probs(self, states: Tensor) -> Tensor:
        return self._allowed_actions(states)[..., _KEEP]

    def output_layer(self, states: Tensor) -> Tensor:
        """Log-probabilities of all steps [.., pieces + 2]."""
        actions = self._allowed_actions(states)
        logits = self._piece_logits(states)
        logits[..., : len(SPECIALS)] = -math.inf
        steps = F.pad(logits.log_softmax(-1) + actions[..., _INSERT, None], (0, 2))
        at_end = states[..., _AT_END] > 0
        steps[..., DELETE] = actions[..., _DELETE]
        steps[..., KEEP] = actions[..., _KEEP].masked_fill(at_end, -math.inf)
        steps[..., EOS] = actions[..., _KEEP].masked_fill(~at_end, -math.inf)
        return steps

    def losses(self, states: Tensor, targets: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
        """The smoothed loss and the negative log-likelihood of each step, both [n]."""
        inserts = (targets < self.piece_count) & (targets != EOS)
        actions = inserts * _INSERT + (targets == DELETE % self.step_count) * _DELETE
        losses = _losses(self.action(states[:, :_AT_END]).float(), actions, smoothing)
        # The softmax over the vocabulary is the costly part, and runs at insertions only.
        of_pieces = _losses(self._piece_logits(states[inserts]), targets[inserts], smoothing)
        loss, nll = losses.index_add(1, inserts.nonzero()[:, 0], of_pieces)
        return loss, nll

    def reorder_incremental_state(self, incremental_state: Any, new_order: Tensor) -> None:
        for cache in incremental_state.get("caches", []):
            cache.update({name: value[new_order] for name, value in cache.items()})


def _append(cache: Cache, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor, None]:
    for name, new in (("keys", keys), ("values", values)):
        cache[name] = torch.cat([cache[name], new], 2) if name in cache else new
    return cache["keys"], cache["values"], None


def _losses(logits: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    log_probs = logits.log_softmax(-1)
    nll = F.nll_loss(log_probs, targets, reduction="none")
    return torch.stack([(1 - smoothing) * nll - smoothing * log_probs.mean(-1), nll])
