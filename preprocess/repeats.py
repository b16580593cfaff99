"""Finds repeated sentences, in eight bytes for each."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

import numpy as np
import regex
from numpy.typing import NDArray

from fairseq_gec.text.tokens import CACHED_WORDS, plain

_NOT_LETTERS = regex.compile(r"\P{L}+")


@lru_cache(CACHED_WORDS)
def _letters(token: str) -> bytes:
    return _NOT_LETTERS.sub("", plain(token).lower()).encode()


def fingerprint(tokens: Iterable[str]) -> int:
    """The same for sentences that differ only in case, punctuation, digits and spaces."""
    return int.from_bytes(blake2b(b"".join(map(_letters, tokens)), digest_size=8).digest())


class Seen:
    """A set of fingerprints, kept as sorted arrays that double in size."""

    def __init__(self) -> None:
        self._runs: list[NDArray[np.uint64]] = []

    def add(self, fingerprints: list[int]) -> list[bool]:
        """Whether each one is new."""
        new, places = np.unique(np.array(fingerprints, dtype=np.uint64), return_index=True)
        for run in self._runs:
            is_new = run.take(run.searchsorted(new), mode="clip") != new
            new, places = new[is_new], places[is_new]
        while self._runs and len(self._runs[-1]) <= 2 * len(new):
            new = np.concatenate([self._runs.pop(), new])
            new.sort()
        if len(new):
            self._runs.append(new)
        return list(np.isin(np.arange(len(fingerprints)), places).tolist())
