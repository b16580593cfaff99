"""The encoder of the edits form: pieces plus word features, a convolution, then layers."""

from functools import lru_cache
from itertools import accumulate, chain
from typing import Any

import torch
import torch.nn.functional as F
from fairseq.models import FairseqEncoder
from torch import Tensor, nn

from fairseq_gec.decoding.batches import pad, unpad
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.languages.word_features import WordFeatures
from fairseq_gec.plugin.edits_config import EditsConfig
from fairseq_gec.plugin.layers import EncoderLayer, rotations
from fairseq_gec.text.tokens import CACHED_READINGS
from fairseq_gec.text.vocabulary import PAD

EncoderOut = dict[str, Tensor]  # "states" [batch, length, width] and "lengths" [batch]
EMBEDDING_SPREAD = 0.1


class WordFeatureEmbedding(nn.Module):
    """Works from the piece ids alone, which is all that `fairseq-interactive` passes on."""

    def __init__(self, lexicon: Lexicon, width: int) -> None:
        super().__init__()
        self._vocabulary = lexicon.source
        self._features = WordFeatures(lexicon.language)
        self._spell = lru_cache(CACHED_READINGS)(lambda ids: "".join(lexicon.source.decode(ids)))
        self.table = nn.EmbeddingBag(len(self._features), width, mode="sum")
        nn.init.normal_(self.table.weight, std=EMBEDDING_SPREAD / 3)

    def forward(self, tokens: Tensor) -> Tensor:
        bags: list[list[int]] = [[]]  # EOS and padding point at this empty one
        rows = []
        for sentence in unpad(tokens):
            words = self._vocabulary.group(sentence)
            rows.append([*(i for i, word in enumerate(words, len(bags)) for _ in word), 0])
            bags += self._features.of_sentence([self._spell(word) for word in words])
        features = tokens.new_tensor(list(chain.from_iterable(bags)))
        offsets = tokens.new_tensor([0, *accumulate(map(len, bags[:-1]))])
        of_pieces = pad(rows, tokens.device, 0)
        of_pieces = F.pad(of_pieces, (0, tokens.size(1) - of_pieces.size(1)))
        return F.embedding(of_pieces, self.table(features, offsets))


class EditsEncoder(FairseqEncoder):
    def __init__(self, cfg: EditsConfig, dictionary: Any, lexicon: Lexicon) -> None:
        super().__init__(dictionary)
        width, heads = cfg.encoder_embed_dim, cfg.encoder_attention_heads
        self.head_width = width // heads
        self.pieces = nn.Embedding(len(lexicon.source), width)
        nn.init.normal_(self.pieces.weight, std=EMBEDDING_SPREAD)
        self.word_features = None if cfg.no_word_features else WordFeatureEmbedding(lexicon, width)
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
        x = self.pieces(src_tokens)
        if self.word_features:
            x = x + self.word_features(src_tokens)
        x = self.dropout(self.input_norm(x)) * is_real[..., None]
        padded = F.pad(x, (0, 0, 1, 1))
        x = x + F.gelu(self.convolution(torch.cat([padded[:, :-2], x, padded[:, 2:]], -1)))
        rotation = rotations(torch.arange(x.size(1), device=x.device)[None], self.head_width)
        for layer in self.layers:
            x = layer(x, rotation, is_real[:, None, None])
        return {"states": self.norm(x), "lengths": is_real.sum(1)}

    def reorder_encoder_out(self, encoder_out: EncoderOut, new_order: Tensor) -> EncoderOut:
        return {name: value[new_order] for name, value in encoder_out.items()}
