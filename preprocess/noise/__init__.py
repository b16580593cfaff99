"""Sources of synthetic errors. Each is a dataclass here and a file in conf/noise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Protocol

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.confusion.patterns import all_patterns
from fairseq_gec.preprocess.confusion.sets import ConfusionSets
from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.text.tokens import match_case

Corrupt = Callable[[list[str], Random], list[str]]


@dataclass
class Materials:
    """What noise is made from."""

    language: Language
    read_gold: Callable[[], Sequence[Pair]] = tuple
    vocabulary: Sequence[str] = ()  # words of the text, for sources that have none of their own

    @cached_property
    def gold(self) -> Sequence[Pair]:
        return self.read_gold()

    @cached_property
    def patterns(self) -> ConfusionSets:
        return all_patterns(self.language, self.gold)


class Noise(Protocol):
    def prepare(self, materials: Materials) -> Corrupt:
        """A function from a sentence's tokens to a noisy copy of them."""


def check_rate(name: str, rate: float) -> None:
    if not 0 <= rate <= 1:
        raise InputError(f"noise.{name} must be a share, from 0 to 1.")


def word_by_word(rate: float, replace: Callable[[str, Random], str | None]) -> Corrupt:
    """Offer a share of the words, in lower case, to `replace`."""

    def replaced(word: str, rng: Random) -> list[str]:
        new = replace(word.lower(), rng)
        return [word] if new is None else match_case(new, word).split()

    def corrupt(words: list[str], rng: Random) -> list[str]:
        noisy, random = [], rng.random
        for word in words:
            if random() < rate:
                noisy += replaced(word, rng)
            else:
                noisy.append(word)
        return noisy

    return corrupt
