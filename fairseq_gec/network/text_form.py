"""Passes of fairseq's Transformer, whose own incremental decoding takes one step a row."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from fairseq_gec.network.cache import KeyValues, Pass
from fairseq_gec.network.padding import Packing, as_tensors, source_batch
from fairseq_gec.text.vocabulary import PAD


class TextPasses:
    forms: np.ndarray | None = None

    @torch.inference_mode()
    def __init__(self, model: Any, sources: Sequence[Sequence[int]]) -> None:
        self._model, self._decoder, encoder = model, model.decoder, model.encoder
        self._device = next(model.parameters()).device
        tokens = source_batch(sources, self._device)["src_tokens"]
        is_real = tokens.ne(PAD)
        packing, self._visible = Packing(is_real), is_real[:, None, None]
        x = packing.pack(encoder.forward_embedding(tokens)[0])
        for layer in encoder.layers:
            attend = partial(_self_attention, layer.self_attn, packing, self._sees_source)
            x = _block(layer, layer.self_attn_layer_norm, attend, x)
            x = _block(layer, layer.final_layer_norm, partial(_feed_forward, layer), x)
        x = _optional(encoder.layer_norm, x)
        self._sources = [
            _keys_and_values(layer.encoder_attn, packing, x) for layer in self._decoder.layers
        ]
        self._caches = [KeyValues(*tokens.shape) for _ in self._sources]

    @staticmethod
    def can_run(model: Any) -> bool:
        """Models with rare options of fairseq's are left to fairseq's search."""
        extras = ("attn_ln", "ffn_layernorm", "c_attn", "w_resid")
        return all(
            layer.encoder_attn is not None
            and not layer.cross_self_attention
            and all(getattr(layer, extra, None) is None for extra in extras)
            for layer in model.decoder.layers
        )

    def _sees_source(self, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return keys, values, self._visible

    @torch.inference_mode()
    def check(self, *arrays: np.ndarray) -> np.ndarray:
        sources, slots, steps, positions, is_real = as_tensors(arrays, self._device)
        packing = Packing(is_real)
        before, guesses = (packing.pack(steps.gather(1, positions + n)) for n in (0, 1))
        # Padding is stored too, so it must not share a position with a real step.
        step = Pass(slots, positions[:, :1] + torch.arange(is_real.size(1), device=self._device))
        self._log_probs = self._model.log_probs(self._states(before, sources, step, packing))
        return self._log_probs.gather(1, guesses[:, None])[:, 0].cpu().numpy()

    def log_probs(self, guesses: np.ndarray) -> np.ndarray:
        return self._log_probs[guesses].cpu().numpy()

    @torch.inference_mode()
    def fork(self, slots: Sequence[int]) -> None:
        for cache in self._caches:
            cache.fork(torch.tensor(slots, device=self._device))

    def _states(self, steps: Tensor, rows: Tensor, step: Pass, packing: Packing) -> Tensor:
        decoder = self._decoder
        x = decoder.embed_scale * decoder.embed_tokens(steps)
        x = _optional(decoder.project_in_dim, x)
        if decoder.embed_positions is not None:
            positions = packing.pack(step.positions)
            prefix = positions.new_full((1, int(positions.max()) + 1), PAD + 1)
            x = x + decoder.embed_positions(prefix)[0, positions]
        x = _optional(decoder.layernorm_embedding, x)
        visible = self._visible[rows]
        for layer, cache, source in zip(decoder.layers, self._caches, self._sources, strict=True):
            history = partial(
                _self_attention, layer.self_attn, packing, partial(cache.extend, step)
            )
            x = _block(layer, layer.self_attn_layer_norm, history, x)
            keys, values = (each.index_select(0, rows) for each in source)
            attend = partial(_attention, layer.encoder_attn, packing, keys, values, visible)
            x = _block(layer, layer.encoder_attn_layer_norm, attend, x)
            x = _block(layer, layer.final_layer_norm, partial(_feed_forward, layer), x)
        return _optional(decoder.project_out_dim, _optional(decoder.layer_norm, x))


def _optional(module: Any, x: Tensor) -> Tensor:
    return x if module is None else module(x)


def _block(layer: Any, norm: Any, function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    return x + function(norm(x)) if layer.normalize_before else norm(x + function(x))


def _feed_forward(layer: Any, x: Tensor) -> Tensor:
    return layer.fc2(layer.activation_fn(layer.fc1(x)))


def _heads(attention: Any, packing: Packing, x: Tensor) -> Tensor:
    """[rows, heads, width, head_width]."""
    return packing.spread(x).unflatten(-1, (attention.num_heads, -1)).transpose(1, 2)


def _keys_and_values(attention: Any, packing: Packing, x: Tensor) -> list[Tensor]:
    return [_heads(attention, packing, f(x)) for f in (attention.k_proj, attention.v_proj)]


def _self_attention(attention: Any, packing: Packing, sees: Any, x: Tensor) -> Tensor:
    keys, values, visible = sees(*_keys_and_values(attention, packing, x))
    return _attention(attention, packing, keys, values, visible, x)


def _attention(
    attention: Any, packing: Packing, keys: Tensor, values: Tensor, visible: Tensor, x: Tensor
) -> Tensor:
    queries = _heads(attention, packing, attention.q_proj(x))
    mixed = F.scaled_dot_product_attention(queries, keys, values, visible)
    return attention.out_proj(packing.pack(mixed.transpose(1, 2)).flatten(1))
