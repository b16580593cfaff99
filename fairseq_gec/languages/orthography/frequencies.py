"""How common words are, for so many words that only their hashes are kept."""

import base64
import math
import zlib
from bisect import bisect_left
from collections.abc import Mapping

import numpy as np

_STEPS = 12  # to a factor of e


def pack_frequencies(counts: Mapping[str, float]) -> str:
    """Base64 of the sorted CRC-32 hashes, and then of a byte for each word's count."""
    by_hash = {zlib.crc32(word.encode()): count for word, count in sorted(counts.items())}
    hashes = sorted(by_hash)
    levels = bytes(min(round(_STEPS * math.log1p(by_hash[each])), 255) for each in hashes)
    return base64.b64encode(np.array(hashes, "<u4").tobytes() + levels).decode()


class Frequencies:
    def __init__(self, packed: str) -> None:
        data = base64.b64decode(packed, validate=True)
        size, rest = divmod(len(data), 5)
        if rest:
            raise ValueError("the frequencies are cut short")
        self._hashes = np.frombuffer(data, "<u4", size).astype(np.uint32).data
        self._levels = data[4 * size :]

    def log_count(self, word: str) -> float:
        """Of one more than the count."""
        i = bisect_left(self._hashes, key := zlib.crc32(word.encode()))
        return self._levels[i] / _STEPS if i < len(self._levels) and self._hashes[i] == key else 0.0
