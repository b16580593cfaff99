"""The counts and the weights by which spellings compete."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from fairseq_gec.languages.language import Language
from fairseq_gec.languages.orthography.frequencies import Frequencies

Features = dict[str, float]
Options = dict[str, Features]  # what was written comes first, and then its rivals
Chances = dict[str, float]  # the probability of each option
Suggestion = tuple[str, float]


@dataclass
class SpellingModel:
    # Words and pairs of words, folded and in lower case, with their counts in clean text.
    words: dict[str, int] = field(default_factory=dict)
    pairs: dict[str, int] = field(default_factory=dict)
    slips: dict[str, int] = field(default_factory=dict)  # how many misspellings show each
    weights: Features = field(default_factory=dict)
    frequencies: str = ""  # in modern text, packed
    endings: list[str] = field(default_factory=list)  # the commonest
    fixes: dict[str, str] = field(default_factory=dict)  # of the gold's words that no slip explains
    names: list[str] = field(default_factory=list)  # lemmas that clean text has with a capital

    def __post_init__(self) -> None:
        if any(min(each.values(), default=0) < 0 for each in (self.words, self.pairs, self.slips)):
            raise ValueError("a count is negative")
        self.modern = Frequencies(self.frequencies).log_count

    def count(self, phrase: str) -> int:
        return (self.pairs if " " in phrase else self.words).get(phrase, 0)

    def commonness(self, language: Language) -> Callable[[str], float]:
        """To choose among the rival forms of a slot."""
        return lambda word: (
            self.modern(folded := language.folded(word)) + math.log1p(self.count(folded))
        )

    def chances(self, options: Options) -> Chances:
        weight = self.weights.get
        return softmax(
            {
                option: sum([weight(name, 0.0) * value for name, value in features.items()])
                for option, features in options.items()
            }
        )


def softmax(scores: dict[str, float]) -> Chances:
    top = max(scores.values(), default=0.0)
    odds = {option: math.exp(score - top) for option, score in scores.items()}
    total = sum(odds.values())
    return {option: each / total for option, each in odds.items()}


def best_rival(chances: Chances) -> Suggestion | None:
    """None, if what was written is the likeliest."""
    best = max(chances, key=chances.__getitem__, default=None)
    return None if best is None or best == next(iter(chances)) else (best, chances[best])
