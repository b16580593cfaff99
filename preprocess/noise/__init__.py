"""Sources of synthetic errors. Each is a dataclass here and a file in conf/noise."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Protocol

from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.confusions import Confusions
from fairseq_gec.preprocess.pairs import Pair

Corrupt = Callable[[list[str], Random], list[str]]


@dataclass
class Materials:
    """What noise is made from."""

    language: Language
    confusions: Confusions
    gold: list[Pair]


class Noise(Protocol):
    def prepare(self, materials: Materials) -> Corrupt:
        """A function from a sentence's tokens to a noisy copy of them."""


def match_case(new: str, old: str) -> str:
    if len(old) > 1 and old.isupper():
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() else new
