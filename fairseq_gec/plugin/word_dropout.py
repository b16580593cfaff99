"""Source word dropout, which makes a model trust the context more and the copy less."""

import torch
from torch import Tensor

from fairseq_gec.network.padding import pad, unpad
from fairseq_gec.text.vocabulary import EOS, UNK, Vocabulary


def drop_words(tokens: Tensor, vocabulary: Vocabulary, rate: float) -> Tensor:
    """Replace every piece of a random share of the words in [batch, length] by <unk>."""
    rows = []
    for sentence, draws in zip(unpad(tokens), torch.rand(tokens.shape).tolist(), strict=True):
        words = zip(vocabulary.group(sentence), draws, strict=False)
        rows.append([*(UNK if draw < rate else p for word, draw in words for p in word), EOS])
    return pad(rows, tokens.device)
