"""The encoders of the edits form: pieces plus word features, a convolution, then layers."""

from itertools import accumulate
from typing import Any

import torch
import torch.nn.functional as F
from fairseq.models import FairseqEncoder
from torch import Tensor, nn

from fairseq_gec.decoding.batches import pad
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.plugin.edits_config import EditsConfig
from fairseq_gec.plugin.layers import EncoderLayer, rotations
from fairseq_gec.plugin.word_embedding import EMBEDDING_SPREAD, WordFeatureEmbedding
from fairseq_gec.text.vocabulary import PAD

EncoderOut = dict[str, Tensor]  # "states" [batch, length, width] and "lengths" [batch]
_PLACES = 4  # a piece knows how many follow it in its word, up to one less than this


class EditsEncoder(FairseqEncoder):
    """Its layers run over pieces."""

    def __init__(self, cfg: EditsConfig, dictionary: Any, lexicon: Lexicon) -> None:
        super().__init__(dictionary)
        width, heads = cfg.encoder_embed_dim, cfg.encoder_attention_heads
        self.head_width = width // heads
        self.pieces = nn.Embedding(len(lexicon.source), width)
        nn.init.normal_(self.pieces.weight, std=EMBEDDING_SPREAD)
        self.word_features: Any = None
        if not cfg.no_word_features:
            self.word_features = WordFeatureEmbedding(lexicon, width, cfg.lemma_buckets)
        self.input_norm = nn.LayerNorm(width)
        self.convolution = nn.Linear(3 * width, width)
        self.dropout = nn.Dropout(cfg.dropout)
        self.layers = nn.ModuleList(
            EncoderLayer(width, cfg.encoder_ffn_embed_dim, heads, cfg.dropout)
            for _ in range(cfg.encoder_layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, src_tokens: Tensor, src_lengths: Tensor, **_: Any) -> EncoderOut:
        """`src_tokens` [batch, length] end in EOS and are padded on the right."""
        is_real = src_tokens.ne(PAD)
        return {"states": self._states(src_tokens, is_real), "lengths": is_real.sum(1)}

    def _states(self, tokens: Tensor, is_real: Tensor) -> Tensor:
        x = self.pieces(tokens)
        if self.word_features:
            words = self.word_features(tokens)
            x = x + F.embedding(words.of_pieces, words.vectors)
        return self._in_context(x, is_real, is_real[:, None, None])

    def _in_context(self, x: Tensor, is_real: Tensor, visible: Tensor) -> Tensor:
        x = self.dropout(self.input_norm(x)) * is_real[..., None]
        padded = F.pad(x, (0, 0, 1, 1))
        x = x + F.gelu(self.convolution(torch.cat([padded[:, :-2], x, padded[:, 2:]], -1)))
        rotation = rotations(torch.arange(x.size(1), device=x.device)[None], self.head_width)
        for layer in self.layers:
            x = layer(x, rotation, visible)
        return self.norm(x)

    def reorder_encoder_out(self, encoder_out: EncoderOut, new_order: Tensor) -> EncoderOut:
        return {name: value[new_order] for name, value in encoder_out.items()}


class WordEncoder(EditsEncoder):
    """Its layers run over words, which are half as many. Each piece gets its word's state."""

    def __init__(self, cfg: EditsConfig, dictionary: Any, lexicon: Lexicon) -> None:
        super().__init__(cfg, dictionary, lexicon)
        self.places = nn.Embedding(_PLACES, cfg.encoder_embed_dim)
        nn.init.normal_(self.places.weight, std=EMBEDDING_SPREAD)
        self.piece_norm = nn.LayerNorm(cfg.encoder_embed_dim)

    def _states(self, tokens: Tensor, is_real: Tensor) -> Tensor:
        words, pieces = self.word_features(tokens), self.pieces(tokens)
        starts = words.sizes.cumsum(0) - words.sizes
        x = words.vectors + F.embedding_bag(tokens[is_real], self.pieces.weight, starts, mode="sum")

        grid = _two_in_a_row(words.counts, tokens.device)
        is_word = grid >= 0
        sentence = (~is_word).cumsum(1) * is_word - (~is_word).long()
        visible = (sentence[:, None] == sentence[..., None])[:, None]
        x = self._in_context(F.embedding(grid.clamp(min=0), x), is_word, visible)
        cells = grid.flatten().argsort()[-len(starts) :]

        numbers = is_real.flatten().cumsum(0).view_as(tokens)
        following = (starts + words.sizes)[words.of_pieces] - numbers
        pieces = self.piece_norm(pieces + self.places(following.clamp(max=_PLACES - 1)))
        return F.embedding(cells[words.of_pieces], x.flatten(0, 1)) + pieces


def _two_in_a_row(counts: list[int], device: torch.device) -> Tensor:
    """The words' numbers, with -1 between two sentences and as padding.

    The longest sentence shares a row with the shortest, and so on, which leaves little padding.
    """
    ends = accumulate(counts)
    spans = sorted((range(end - n, end) for n, end in zip(counts, ends, strict=True)), key=len)
    spans = [range(0)] * (len(spans) % 2) + spans
    return pad([[*spans[-1 - i], -1, *spans[i]] for i in range(len(spans) // 2)], device, -1)
