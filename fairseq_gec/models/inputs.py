"""What the network of the edits form reads: pieces, their words, and the words' features."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from fairseq_gec.languages.word_features import WordFeatures
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.text.tokens import CACHED_READINGS, plain
from fairseq_gec.text.vocabulary import EOS, PAD


class Inputs(NamedTuple):
    """Arrays or tensors. A sentence's EOS counts as its last word, and has no features."""

    tokens: Any  # [batch, length], padded on the right
    words: Any  # [batch, length]: the word of each piece; padding has the first
    following: Any  # [batch, length]: how many pieces follow in the same word
    word_counts: Any  # [batch]
    features: Any  # [batch, words, features], each 0 or 1
    lemmas: Any  # [batch, words]: one more than the lemma's bucket, or 0


class InputMaker:
    """Works from the piece ids alone, which is all that `fairseq-interactive` passes on."""

    def __init__(
        self, vocabularies: Vocabularies, lemma_buckets: int, cached_words: int = CACHED_READINGS
    ) -> None:
        self._vocabulary = source = vocabularies.source
        self.features = WordFeatures(vocabularies.language, lemma_buckets, cached_words)
        self._spell = lru_cache(cached_words)(lambda ids: plain("".join(source.decode(ids))))

    def __call__(self, sources: Sequence[Sequence[int]]) -> Inputs:
        """`sources` come without EOS."""
        pieces, sizes, counts, bits, lemmas = [], [], [], [], []
        for source in sources:
            words = self._vocabulary.group(source)
            own_bits, own_lemmas = self.features.of_sentence(list(map(self._spell, words)))
            pieces += [*source, EOS]
            sizes += [*map(len, words), 1]
            counts.append(len(words) + 1)
            bits += [*own_bits, 0]
            lemmas += [*own_lemmas, 0]
        is_piece, is_word = _is_real([len(each) + 1 for each in sources]), _is_real(counts)
        width = len(self.features.names)
        packed = np.frombuffer(b"".join([n.to_bytes(width // 8 + 1, "little") for n in bits]), "u1")
        return Inputs(
            _padded(np.array(pieces, np.int64), is_piece, PAD),
            _padded(np.repeat(is_word.nonzero()[1], sizes), is_piece),
            _padded(np.repeat(np.cumsum(sizes), sizes) - np.arange(1, len(pieces) + 1), is_piece),
            np.array(counts, np.int64),
            np.unpackbits(_padded(packed.reshape(len(bits), -1), is_word), -1, width, "little"),
            _padded(np.array(lemmas, np.int64), is_word),
        )


def _is_real(lengths: list[int]) -> np.ndarray:
    return np.arange(max(lengths)) < np.array(lengths)[:, None]


def _padded(values: np.ndarray, is_real: np.ndarray, filler: int = 0) -> np.ndarray:
    padded = np.full(is_real.shape + values.shape[1:], filler, values.dtype)
    padded[is_real] = values
    return padded
