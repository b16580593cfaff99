"""Writes the memory-mapped datasets that `fairseq-preprocess` would, without importing fairseq."""

import struct
from array import array
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.text.vocabulary import EOS, Vocabulary

SIDES = ("src", "tgt")
_MAGIC = b"MMIDIDX\x00\x00"
_INDEX_VERSION = 1
_UINT16, _UINT32 = ("H", 8), ("I", 9)  # the codes of Python's array, and of fairseq


def binarize(
    folder: Path, split: str, pairs: Iterable[Pair], vocabulary: Vocabulary, max_pieces: int
) -> tuple[int, int]:
    """Returns how many pairs were written, and how many were left out as too long."""
    type_code, fairseq_code = _UINT16 if len(vocabulary) < 2**16 else _UINT32
    pieces = [array(type_code) for _ in SIDES]
    sizes = [array("i") for _ in SIDES]
    too_long = 0
    for pair in pairs:
        encoded = [[*vocabulary.encode(text), EOS] for text in pair]
        if max(map(len, encoded)) > max_pieces:
            too_long += 1
            continue
        for side, ids in enumerate(encoded):
            pieces[side].extend(ids)
            sizes[side].append(len(ids))
    for name, of_side, lengths in zip(SIDES, pieces, sizes, strict=True):
        stem = f"{split}.{'-'.join(SIDES)}.{name}"
        offsets = (np.cumsum(lengths, dtype=np.int64) - np.array(lengths)) * of_side.itemsize
        header = _MAGIC + struct.pack("<QBQ", _INDEX_VERSION, fairseq_code, len(lengths))
        (folder / f"{stem}.bin").write_bytes(of_side.tobytes())
        (folder / f"{stem}.idx").write_bytes(header + lengths.tobytes() + offsets.tobytes())
    return len(sizes[0]), too_long
