"""The words of a batch of pieces, and the vectors of their features."""

from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fairseq_gec.decoding.batches import unpad
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.languages.word_features import WordFeatures
from fairseq_gec.text.tokens import CACHED_READINGS, CACHED_WORDS
from fairseq_gec.text.vocabulary import PAD

EMBEDDING_SPREAD = 0.1


class Words(NamedTuple):
    """A sentence's EOS counts as its last word."""

    vectors: Tensor  # [words, width], sentence after sentence
    sizes: Tensor  # [words], in pieces
    counts: list[int]  # of the words in each sentence
    of_pieces: Tensor  # [batch, length]: the word of each piece; padding has that of EOS


class WordFeatureEmbedding(nn.Module):
    """Works from the piece ids alone, which is all that `fairseq-interactive` passes on."""

    def __init__(self, lexicon: Lexicon, width: int, lemma_buckets: int) -> None:
        super().__init__()
        self._vocabulary = lexicon.source
        self._features = WordFeatures(lexicon.language, lemma_buckets)
        # Training spends memory to save time, where `correct` must stay small.
        self._training_features = WordFeatures(lexicon.language, lemma_buckets, CACHED_WORDS)
        self._spell = lru_cache(CACHED_READINGS)(lambda ids: "".join(lexicon.source.decode(ids)))
        self.table = nn.EmbeddingBag(len(self._features), width, mode="sum")
        nn.init.normal_(self.table.weight, std=EMBEDDING_SPREAD / 3)

    def forward(self, tokens: Tensor) -> Words:
        bags: list[list[int]] = []
        sizes, counts = [], []
        of_sentence = (self._training_features if self.training else self._features).of_sentence
        for sentence in unpad(tokens):
            words = self._vocabulary.group(sentence)
            bags += [*of_sentence([self._spell(word) for word in words]), []]
            sizes += [*map(len, words), 1]
            counts.append(len(words) + 1)
        features = tokens.new_tensor(list(chain.from_iterable(bags)))
        offsets = tokens.new_tensor([0, *accumulate(map(len, bags[:-1]))])
        piece_counts = tokens.new_tensor(sizes)
        pieces = tokens.ne(PAD).flatten().cumsum(0).view_as(tokens) - 1
        of_pieces = torch.repeat_interleave(piece_counts)[pieces]
        return Words(self.table(features, offsets), piece_counts, counts, of_pieces)
