"""Runs a model on one batch of sources, pass by pass, with a key-value cache."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch.nn.functional as F
from torch import Tensor

from fairseq_gec.decoding.cache import KeyValues, Pass
from fairseq_gec.text.vocabulary import PAD


class Runner:
    caches: list[KeyValues]  # one for each layer of the decoder
    _sources: list[Any]  # and the keys and values of the sources

    def clear(self, slots: int, positions: int) -> None:
        self.caches = [KeyValues(slots, positions) for _ in self._sources]


class EditsRunner(Runner):
    def __init__(self, model: Any, tokens: Tensor) -> None:
        self._decoder = model.decoder
        self._encoded = model.encoder(tokens, None)
        self._sources = self._decoder.source_keys_and_values(self._encoded["states"])
        self.clear(*tokens.shape)

    def states(self, step: Pass) -> Tensor:
        """[real steps, state]."""
        rows = step.sources
        states = self._decoder.states(
            step.steps % self._decoder.step_count,
            step.positions,
            step.pointers[:, None] + (step.steps < 0).cumsum(1),
            {name: value[rows] for name, value in self._encoded.items()},
            [(keys[rows], values[rows]) for keys, values in self._sources],
            [partial(cache.extend, step) for cache in self.caches],
        )
        return states[step.is_real]


class _Packing:
    """Matrix products take the real steps alone, as [steps, width]; attention takes rows."""

    def __init__(self, is_real: Tensor) -> None:
        self._real = is_real.flatten().nonzero()[:, 0]
        self._shape, self._is_full = is_real.shape, len(self._real) == is_real.numel()
        self._places = is_real.flatten().cumsum(0) - 1

    def pack(self, rows: Tensor) -> Tensor:
        return rows.flatten(0, 1) if self._is_full else rows.flatten(0, 1)[self._real]

    def heads(self, packed: Tensor, count: int) -> Tensor:
        """[rows, heads, width, head_width]."""
        rows = packed if self._is_full else packed.index_select(0, self._places)
        return rows.view(*self._shape, count, -1).transpose(1, 2)


class TextRunner(Runner):
    """fairseq's Transformer, whose own incremental decoding takes one step a row."""

    def __init__(self, model: Any, tokens: Tensor) -> None:
        self._decoder, encoder = model.decoder, model.encoder
        is_real = tokens.ne(PAD)
        packing, self._visible = _Packing(is_real), is_real[:, None, None]
        x = packing.pack(encoder.forward_embedding(tokens)[0])
        for layer in encoder.layers:
            attend = partial(_self_attention, layer.self_attn, packing, self._sees_source)
            x = _block(layer, layer.self_attn_layer_norm, attend, x)
            x = _block(layer, layer.final_layer_norm, partial(_feed_forward, layer), x)
        x = _optional(encoder.layer_norm, x)
        self._sources = [
            _keys_and_values(layer.encoder_attn, packing, x) for layer in self._decoder.layers
        ]
        self.clear(*tokens.shape)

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

    def states(self, step: Pass) -> Tensor:
        """[real steps, state]."""
        decoder, packing, rows = self._decoder, _Packing(step.is_real), step.sources
        x = decoder.embed_scale * decoder.embed_tokens(packing.pack(step.steps))
        x = _optional(decoder.project_in_dim, x)
        if decoder.embed_positions is not None:
            positions = packing.pack(step.positions)
            prefix = positions.new_full((1, int(positions.max()) + 1), PAD + 1)
            x = x + decoder.embed_positions(prefix)[0, positions]
        x = _optional(decoder.layernorm_embedding, x)
        visible = self._visible[rows]
        for layer, cache, source in zip(decoder.layers, self.caches, self._sources, strict=True):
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


def _keys_and_values(attention: Any, packing: _Packing, x: Tensor) -> list[Tensor]:
    return [packing.heads(f(x), attention.num_heads) for f in (attention.k_proj, attention.v_proj)]


def _self_attention(attention: Any, packing: _Packing, sees: Any, x: Tensor) -> Tensor:
    keys, values, visible = sees(*_keys_and_values(attention, packing, x))
    return _attention(attention, packing, keys, values, visible, x)


def _attention(
    attention: Any, packing: _Packing, keys: Tensor, values: Tensor, visible: Tensor, x: Tensor
) -> Tensor:
    queries = packing.heads(attention.q_proj(x), attention.num_heads)
    mixed = F.scaled_dot_product_attention(queries, keys, values, visible)
    return attention.out_proj(packing.pack(mixed.transpose(1, 2)).flatten(1))
