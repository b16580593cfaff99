"""Writes the memory-mapped datasets that `fairseq-preprocess` would, without importing fairseq."""

import struct
from array import array
from collections.abc import Iterable
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.text.tokens import CACHED_WORDS
from fairseq_gec.text.vocabulary import EOS, Vocabulary

SIDES = ("src", "tgt")
_MAGIC = b"MMIDIDX\x00\x00"
_INDEX_VERSION = 1
_UINT16, _UINT32 = ("H", 8), ("I", 9)  # the codes of Python's array, and of fairseq


class Encoded(NamedTuple):
    """A batch of pairs. Each list has the source side and the target side."""

    pieces: list[bytes]
    sizes: list[array[int]]
    too_long: int


class Binarizer:
    def __init__(self, vocabulary: Vocabulary, max_pieces: int) -> None:
        code, self._fairseq_code = _UINT16 if len(vocabulary) < 2**16 else _UINT32
        self._width, self._max_pieces = array(code).itemsize, max_pieces
        self._end = array(code, [EOS]).tobytes()
        # No piece spans two words, and looking a word up is far quicker than segmenting it.
        self._word = lru_cache(CACHED_WORDS)(lambda w: array(code, vocabulary.encode(w)).tobytes())

    def encode(self, pairs: Iterable[Pair]) -> Encoded:
        word, end, longest = self._word, self._end, self._max_pieces * self._width
        rows = [
            (b"".join(map(word, source.split())) + end, b"".join(map(word, target.split())) + end)
            for source, target in pairs
        ]
        kept = [row for row in rows if len(row[0]) <= longest and len(row[1]) <= longest]
        sides = [[row[side] for row in kept] for side in range(len(SIDES))]
        sizes = [array("i", [len(row) // self._width for row in side]) for side in sides]
        return Encoded(list(map(b"".join, sides)), sizes, len(rows) - len(kept))

    def write(self, folder: Path, split: str, batches: Iterable[Encoded]) -> tuple[int, int]:
        """Returns how many pairs were written, and how many were left out as too long."""
        stems = [f"{split}.{'-'.join(SIDES)}.{side}" for side in SIDES]
        sizes, too_long = [array("i") for _ in SIDES], 0
        with ExitStack() as stack:
            files = [stack.enter_context((folder / f"{stem}.bin").open("wb")) for stem in stems]
            for batch in batches:
                too_long += batch.too_long
                for side, file in enumerate(files):
                    file.write(batch.pieces[side])
                    sizes[side] += batch.sizes[side]
        for stem, lengths in zip(stems, sizes, strict=True):
            offsets = np.cumsum(lengths, dtype=np.int64)
            offsets -= np.frombuffer(lengths, dtype=np.int32)
            offsets *= self._width
            header = _MAGIC + struct.pack("<QBQ", _INDEX_VERSION, self._fairseq_code, len(lengths))
            with (folder / f"{stem}.idx").open("wb") as index:
                index.writelines([header, lengths, offsets.data])
        return len(sizes[0]), too_long
