"""A training corpus: gold pairs and freshly noised text, dealt out to shards in blocks.

A block has a seed of its own, so its noise does not depend on which process makes it.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, count, repeat
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.noise import Corrupt, Materials, Noise, check_rate
from fairseq_gec.preprocess.noise.mix import stack, thinned
from fairseq_gec.preprocess.pairs import Pair, read_pairs
from fairseq_gec.preprocess.workers import batched

_BLOCK_LINES = 5000
_GOLDEN_RATIO = 0.618


@dataclass
class CorpusConfig:
    """`text`, `noised_gold` and `gold` are passes over each, summed over all the shards."""

    shards: int
    text: float
    noised_gold: float
    gold: float
    max_pieces: int
    seed: int
    kept_errors: float = 1.0

    def __post_init__(self) -> None:
        if self.shards < 1 or min(self.text, self.noised_gold, self.gold, self.seed) < 0:
            raise InputError("A corpus needs at least one shard, and no negative passes or seed.")
        check_rate("corpus.kept_errors", self.kept_errors)

    def is_noised(self) -> bool:
        return bool(self.text or self.noised_gold)


class Block(NamedTuple):
    shard: int
    seed: str | None  # gold pairs have none, and get no noise
    lines: bytes


@dataclass
class Corpus:
    config: CorpusConfig
    language: Language
    noise: Sequence[Noise]
    text: Path
    text_lines: int
    gold: Path

    def blocks(self, shard: int) -> Iterator[Block]:
        config, gold = self.config, self.gold.read_bytes().splitlines(keepends=True)
        targets = [line.partition(b"\t")[2] for line in gold]
        for lines in batched(deal(gold, len(gold), config.gold, config, shard), _BLOCK_LINES):
            yield Block(shard, None, b"".join(lines))
        with self.text.open("rb") as text:
            clean = chain(
                deal(text, self.text_lines, config.text, config, shard),
                deal(targets, len(gold), config.noised_gold, config, shard),
            )
            for number, lines in enumerate(batched(clean, _BLOCK_LINES)):
                yield Block(shard, f"{config.seed} {shard} {number}", b"".join(lines))

    def worker(self) -> Callable[[Block], list[Pair]]:
        return self.pairs

    def pairs(self, block: Block) -> list[Pair]:
        lines = block.lines.decode().split("\n")[:-1]
        if block.seed is None:
            return [line.partition("\t")[::2] for line in lines]
        corrupt, rng = self._corrupt, Random(block.seed)
        return [(" ".join(corrupt(line.split(), rng)), line) for line in lines]

    @cached_property
    def _corrupt(self) -> Corrupt:
        corrupt = stack(self.noise, Materials(self.language, partial(read_pairs, self.gold)))
        return (
            corrupt if self.config.kept_errors == 1 else thinned(corrupt, self.config.kept_errors)
        )


def deal[Item](
    items: Iterable[Item], size: int, passes: float, corpus: CorpusConfig, shard: int
) -> Iterator[Item]:
    """One shard's hand, when `passes` times the shuffled items are dealt out to all of them."""
    if size == 0 or passes == 0:
        return
    first, last = (round(passes * size * n / corpus.shards) for n in (shard, shard + 1))
    # Steps of this length visit every place once and scatter neighbours, without a table.
    step = next(n for n in count(round(_GOLDEN_RATIO * size)) if math.gcd(n, size) == 1)
    offset = Random(corpus.seed).randrange(size)
    for number, batch in enumerate(batched(items, _BLOCK_LINES)):
        places = ((number * _BLOCK_LINES + np.arange(len(batch))) * step + offset) % size
        copies = (last - 1 - places) // size - (first - 1 - places) // size
        for i in copies.nonzero()[0].tolist():
            yield from repeat(batch[i], int(copies[i]))
