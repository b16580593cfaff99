"""Words to piece ids and back, with the ids of fairseq's dictionaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import regex
from sentencepiece import SentencePieceProcessor

from fairseq_gec.text.files import read_lines
from fairseq_gec.text.output import write_lines

SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")
BOS, PAD, EOS, UNK = range(len(SPECIALS))
WORD_START = "▁"
_CONTINUES = "@@"
_BYTE_PIECES = regex.compile(r"(?:<0x([0-9A-F]{2})>)+")


@dataclass(frozen=True)
class Vocabulary:
    """The symbols of a fairseq dictionary: SentencePiece pieces, `@@` pieces or whole words."""

    symbols: tuple[str, ...]
    subword_model: bytes | None = None

    @classmethod
    def from_subwords(cls, path: Path) -> Vocabulary:
        return cls.from_subword_model(path.read_bytes())

    @classmethod
    def from_subword_model(cls, model: bytes) -> Vocabulary:
        """Every piece of a SentencePiece model, so that no text is ever unknown."""
        processor = SentencePieceProcessor(model_proto=model)
        pieces = processor.id_to_piece(list(range(len(processor))))
        return cls((*SPECIALS, *(piece for piece in pieces if piece not in SPECIALS)), model)

    @classmethod
    def from_files(cls, dictionary: Path, subwords: Path) -> Vocabulary:
        symbols = (line.rsplit(" ", 1)[0] for line in read_lines(dictionary))
        return cls((*SPECIALS, *symbols), subwords.read_bytes())

    def write_dictionary(self, path: Path) -> None:
        """In fairseq's format. It does not use the counts."""
        write_lines(path, (f"{symbol} 1" for symbol in self.symbols[len(SPECIALS) :]))

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {symbol: i for i, symbol in enumerate(self.symbols) if i >= len(SPECIALS)}

    @cached_property
    def signs(self) -> frozenset[int]:
        """The pieces that have neither letters nor digits."""
        return frozenset(i for symbol, i in self.ids.items() if not any(map(str.isalnum, symbol)))

    @cached_property
    def _marks_starts(self) -> bool:
        return any(symbol.startswith(WORD_START) for symbol in self.symbols)

    @cached_property
    def _processor(self) -> SentencePieceProcessor:
        return SentencePieceProcessor(model_proto=self.subword_model)

    @cached_property
    def _processor_ids(self) -> list[int]:
        pieces = self._processor.id_to_piece(list(range(len(self._processor))))
        return [self.ids.get(piece, UNK) for piece in pieces]

    @cached_property
    def can_encode(self) -> bool:
        """False for pieces whose subword model we do not have."""
        has_pieces = self._marks_starts or any(s.endswith(_CONTINUES) for s in self.symbols)
        return self.subword_model is not None or not has_pieces

    def encode(self, text: str) -> list[int]:
        """The ids of tokenised text, without EOS."""
        if self.subword_model is None:
            return [self.ids.get(word, UNK) for word in text.split()]
        ids = self._processor_ids
        return [ids[i] for i in self._processor.encode(text.replace(WORD_START, "_"))]

    @cached_property
    def _edges(self) -> tuple[frozenset[int], frozenset[int]]:
        """The pieces that end a word, and those that start one, whatever is beside them."""
        numbered = list(enumerate(self.symbols))
        if self._marks_starts:
            starts = (i for i, symbol in numbered if symbol.startswith(WORD_START))
            return frozenset((BOS, EOS)), frozenset((EOS, UNK, *starts))
        return frozenset(i for i, s in numbered if not s.endswith(_CONTINUES)), frozenset([EOS])

    def is_boundary(self, previous: int, following: int) -> bool:
        """Whether one word ends and another begins between two pieces."""
        return previous in self._edges[0] or following in self._edges[1]

    def group(self, ids: Sequence[int]) -> list[tuple[int, ...]]:
        """The pieces of each word."""
        (ends, starts), pieces = self._edges, tuple(ids)
        cuts = [i for i in range(1, len(ids)) if ids[i] in starts or ids[i - 1] in ends]
        return [pieces[a:b] for a, b in pairwise([0, *cuts, len(ids)]) if b]

    def decode(self, ids: Sequence[int]) -> list[str]:
        """The words that pieces spell."""
        symbols = [self.symbols[i] for i in ids if i not in (BOS, PAD, EOS)]
        if self._marks_starts:
            return decode_bytes("".join(symbols)).replace(WORD_START, " ").split()
        return (" ".join(symbols) + " ").replace(f"{_CONTINUES} ", "").split()


def decode_bytes(text: str) -> str:
    """Turn SentencePiece's `<0xE6>` pieces back into characters."""
    return _BYTE_PIECES.sub(
        lambda match: bytes.fromhex("".join(match.captures(1))).decode(errors="replace"), text
    )
