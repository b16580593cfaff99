"""The encoder of the edits form: pieces plus word features, a convolution, then layers."""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_gec.languages.expectation import CLASSES
from fairseq_gec.models.inputs import Inputs
from fairseq_gec.network.layers import EncoderLayer, hiding, rows_of
from fairseq_gec.network.padding import Packing
from fairseq_gec.network.rotation import Rotation
from fairseq_gec.text.vocabulary import PAD

EMBEDDING_SPREAD = 0.1
_PLACES = 4  # a piece knows how many follow it in its word, up to one less than this


class WordEmbedding(nn.Module):
    """The sum of the vectors of a word's features and of its lemma."""

    def __init__(self, features: int, lemma_buckets: int, width: int) -> None:
        super().__init__()
        self._features = features
        self.table = nn.Embedding(features + lemma_buckets, width)
        nn.init.normal_(self.table.weight, std=EMBEDDING_SPREAD / 3)

    def forward(self, features: Tensor, lemmas: Tensor) -> Tensor:
        of_lemmas = self.table(self._features + lemmas - 1) * (lemmas > 0)[..., None]
        return features.type_as(of_lemmas) @ self.table.weight[: self._features] + of_lemmas


class Encoder(nn.Module):
    """Its layers run over pieces, or over words, which are half as many."""

    def __init__(self, cfg: Any, piece_count: int, features: int, **of_mixin: Any) -> None:
        """`cfg` has the options of the architecture."""
        super().__init__(**of_mixin)
        width, heads = cfg.encoder_embed_dim, cfg.encoder_attention_heads
        self.head_width, self._is_over_words = width // heads, cfg.encoder_unit == "word"
        self.pieces = nn.Embedding(piece_count, width)
        nn.init.normal_(self.pieces.weight, std=EMBEDDING_SPREAD)
        self.word_features = (
            None if cfg.no_word_features else WordEmbedding(features, cfg.lemma_buckets, width)
        )
        self.input_norm = nn.LayerNorm(width)
        self.convolution = nn.Linear(3 * width, width)
        self.dropout = nn.Dropout(cfg.dropout)
        self.layers = nn.ModuleList(
            EncoderLayer(width, cfg.encoder_ffn_embed_dim, heads, cfg.dropout)
            for _ in range(cfg.encoder_layers)
        )
        self.norm = nn.LayerNorm(width)
        if self._is_over_words:
            self.places = nn.Embedding(_PLACES, width)
            nn.init.normal_(self.places.weight, std=EMBEDDING_SPREAD)
            self.piece_norm = nn.LayerNorm(width)
        self.forms = (
            nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, len(CLASSES)))
            if cfg.predict_forms
            else None
        )

    def encode(self, inputs: Sequence[Tensor], read: Tensor | None = None) -> list[Tensor]:
        """A state for each piece, [batch, length, width].

        The halves of `read` are added to the words' vectors, below and above the layers.
        With `forms`, also the probabilities of what belongs in each word's place, [batch, words,
        classes]. A dictionary spells a form far better than a small decoder can.
        """
        inputs = Inputs(*inputs)
        pieces, is_piece = self.pieces(inputs.tokens), inputs.tokens != PAD
        if self.word_features is None:
            return [self._in_context(pieces, is_piece)]
        words = self.word_features(inputs.features, inputs.lemmas)
        rows = torch.arange(pieces.size(0), device=pieces.device)
        if not self._is_over_words:
            return [self._in_context(pieces + rows_of(words, rows, inputs.words), is_piece)]
        numbers = torch.arange(words.size(1), device=words.device)
        has_piece = (inputs.words[:, None] == numbers[:, None]) & is_piece[:, None]
        words = words + has_piece.type_as(pieces) @ pieces
        is_word = numbers < inputs.word_counts[:, None]
        if read is None:
            words = self._in_context(words, is_word)
        else:
            below, above = read.chunk(2, -1)
            words = self._in_context(words + below, is_word) + above
        pieces = self.piece_norm(pieces + self.places(inputs.following.clamp(max=_PLACES - 1)))
        states = rows_of(words, rows, inputs.words) + pieces
        return [states, self.forms(words).float().softmax(-1)] if self.forms else [states]

    def _in_context(self, x: Tensor, is_real: Tensor) -> Tensor:
        x, packing = self.dropout(self.input_norm(x)) * is_real[..., None], Packing(is_real)
        edge = torch.zeros_like(x[:, :1])
        beside = [torch.cat([edge, x[:, :-1]], 1), x, torch.cat([x[:, 1:], edge], 1)]
        beside = [packing.pack(each)[:, None] for each in beside]
        x = beside[1] + F.gelu(self.convolution(torch.cat(beside, -1)))
        positions = torch.arange(is_real.size(1), device=x.device).expand_as(is_real)
        rotation = Rotation(packing.pack(positions)[:, None], self.head_width)
        hidden = hiding(is_real[:, None])
        for layer in self.layers:
            x = layer(x, rotation, hidden, packing)
        return packing.spread(self.norm(x).squeeze(1))
