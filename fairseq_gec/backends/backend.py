"""What correction asks of a model, or of models that average their probabilities."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from fairseq_gec.languages.language import Language
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import CACHED_READINGS

Words = Sequence[str]
Meaning = Callable[[int, list[Edit]], Hashable]  # of edits to a chunk, by the chunk's number


class Chunk(NamedTuple):
    """What a model corrects in one go."""

    words: Words
    pieces: list[int]
    word_starts: list[int]  # in the pieces, and last their number


class Scored(NamedTuple):
    score: float
    edits: list[Edit]


class Best(NamedTuple):
    edits: list[Edit]
    expected: np.ndarray | None = None  # [words, classes], if the model predicts forms


class Backend(ABC):
    is_single_threaded = False  # so that batches should run side by side

    def __init__(
        self,
        language: Language,
        config: DecodeConfig,
        parameters: int,
        unknown: int,
        max_pieces: int,
    ) -> None:
        """`unknown` is the piece for what the model cannot read."""
        self.language, self.config, self.parameters = language, config, parameters
        self.unknown, self.max_pieces = unknown, max_pieces
        self.pieces = lru_cache(CACHED_READINGS)(
            lambda word: self._encode(word)[:max_pieces] or [unknown]
        )

    def likelihoods(self, pairs: Sequence[tuple[Words, Words]]) -> list[list[float]]:
        """For each source and target, the log-probability of each target word and of the end."""
        targets: dict[tuple[str, ...], dict[tuple[str, ...], list[float]]] = {}
        for source, target in pairs:
            targets.setdefault(tuple(source), {})[tuple(target)] = []
        pieces = {each: self._target_pieces(each) for group in targets.values() for each in group}
        by_piece = self._likelihoods(
            [list(chain(*map(self.pieces, source))) for source in targets],
            [[list(chain(*pieces[each])) for each in group] for group in targets.values()],
        )
        for group, of_group in zip(targets.values(), by_piece, strict=True):
            for target, scores in zip(group, of_group, strict=True):
                starts = [0, *accumulate(map(len, pieces[target])), len(scores)]
                group[target] = [sum(scores[start:end]) for start, end in pairwise(starts)]
        return [targets[tuple(source)][tuple(target)] for source, target in pairs]

    def _target_pieces(self, words: Words) -> list[list[int]]:
        return list(map(self.pieces, words))

    @abstractmethod
    def best(self, chunks: list[Chunk]) -> list[Best]:
        """For each chunk's words."""

    @abstractmethod
    def nbest(self, chunks: list[Chunk], count: int, meaning: Meaning) -> list[list[Scored]]:
        """Best first. Those of one meaning need be listed only once."""

    @abstractmethod
    def _encode(self, word: str) -> list[int]: ...

    @abstractmethod
    def _likelihoods(
        self, sources: list[list[int]], targets: list[list[list[int]]]
    ) -> list[list[list[float]]]:
        """For each target of each source, the log-probabilities of its pieces and of its end."""
