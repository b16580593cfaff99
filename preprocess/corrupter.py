"""Noise for a user's own lines: one pair for each, with the clean side's characters kept."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from random import Random
from typing import Any

from fairseq_gec.config import compose_config, validated
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.gold.reading import GoldConfig, read_gold, read_more_gold
from fairseq_gec.preprocess.noise import Materials
from fairseq_gec.preprocess.noise.mix import load_sources, stack
from fairseq_gec.preprocess.pairs import Pair, pairs_of
from fairseq_gec.preprocess.workers import batched, map_in_order
from fairseq_gec.text.tokenizers import Tokenizer, TokenizerConfig, build_tokenizer
from fairseq_gec.text.tokens import CACHED_WORDS, plain

_BLOCK_LINES = 2000


@dataclass
class CorruptConfig:
    seed: int
    cores: int | None
    language: Language
    tokenizer: TokenizerConfig
    gold: GoldConfig
    noise: dict[str, Any]

    def __post_init__(self) -> None:
        if self.cores is not None and self.cores < 1:
            raise InputError("cores must be at least 1.")

    @classmethod
    def load(cls, language: str, overrides: Sequence[str] = ()) -> CorruptConfig:
        config = compose_config("corrupt", [f"language={language}", *overrides])
        return validated(cls, config)

    def build_tokenizer(self) -> Tokenizer:
        return build_tokenizer(self.tokenizer, self.language.code, self.language.abbreviations)

    def gold_pairs(self) -> list[Pair]:
        tokenizer = self.build_tokenizer()
        sentences = read_gold(self.gold, self.language, tokenizer)
        return pairs_of(
            [*sentences, *read_more_gold(self.gold.more, self.gold.tokenized, tokenizer)]
        )


def corrupt_lines(
    lines: Iterable[str], config: CorruptConfig, tokenized: bool = False
) -> Iterator[list[Pair]]:
    """Blocks of (noisy, clean), which do not depend on the number of cores."""
    blocks = batched(lines, _BLOCK_LINES)
    first = next(blocks, [])
    make_worker = partial(_Corrupter, config, tokenized, first)
    return map_in_order(make_worker, enumerate(chain([first], blocks)), config.cores)


class _Corrupter:
    def __init__(self, config: CorruptConfig, tokenized: bool, sample: list[str]) -> None:
        self._seed, self._tokenizer = config.seed, None if tokenized else config.build_tokenizer()
        self._plain = lru_cache(CACHED_WORDS)(lambda word: plain(word) or word)
        words = dict.fromkeys(plain(" ".join(self._clean(sample))).lower().split())
        vocabulary = list(filter(config.language.is_own_word, words))
        materials = Materials(config.language, config.gold_pairs, vocabulary)
        self._corrupt = stack(load_sources(config.noise, config.language).values(), materials)

    def __call__(self, block: tuple[int, list[str]]) -> list[Pair]:
        number, lines = block
        rng = Random(f"{self._seed} {number}")
        return [(self._noisy(clean.split(), rng), clean) for clean in self._clean(lines)]

    def _clean(self, lines: list[str]) -> list[str]:
        if self._tokenizer is None:
            return [" ".join(line.split()) for line in lines]
        return list(map(" ".join, self._tokenizer.spaced(lines)))

    def _noisy(self, typed: list[str], rng: Random) -> str:
        words = list(map(self._plain, typed))
        noisy = self._corrupt(words, rng)
        if words == typed:
            return " ".join(noisy)
        # A word that got no error keeps its apostrophe and marks, or they would look like one.
        restored = list(noisy)
        for word, original in zip(words, typed, strict=True):
            if word in noisy:
                i = noisy.index(word)
                restored[i], noisy = original, [*noisy[:i], "", *noisy[i + 1 :]]
        return " ".join(restored)
