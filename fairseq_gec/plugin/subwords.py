"""Lets fairseq's commands read and print words without a `--bpe` option."""

from fairseq_gec.text.tokens import plain
from fairseq_gec.text.vocabulary import WORD_START, Vocabulary, decode_bytes


class Subwords:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def encode(self, text: str) -> str:
        return " ".join(self._vocabulary.symbols[i] for i in self._vocabulary.encode(plain(text)))

    def decode(self, pieces: str) -> str:
        # --post-process may have joined the pieces already, but it leaves the bytes.
        if WORD_START in pieces:
            pieces = pieces.replace(" ", "").replace(WORD_START, " ")
        return decode_bytes(pieces).strip()
