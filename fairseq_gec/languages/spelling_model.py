"""The counts and the weights by which spellings compete."""

import math
from dataclasses import dataclass, field

Features = dict[str, float]
Options = dict[str, Features]  # what was written comes first, and then its rivals
Suggestion = tuple[str, float]  # with its probability


@dataclass
class SpellingModel:
    # Words and pairs of words, folded and in lower case, with their counts in clean text.
    words: dict[str, int] = field(default_factory=dict)
    pairs: dict[str, int] = field(default_factory=dict)
    slips: dict[str, int] = field(default_factory=dict)  # how many misspellings show each
    weights: Features = field(default_factory=dict)

    def count(self, phrase: str) -> int:
        return (self.pairs if " " in phrase else self.words).get(phrase, 0)

    def choose(self, options: Options) -> Suggestion | None:
        """None, if what was written is the likeliest."""
        scores = {
            option: sum(self.weights.get(name, 0.0) * value for name, value in features.items())
            for option, features in options.items()
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or best == next(iter(options)):
            return None
        return best, 1 / sum(math.exp(score - scores[best]) for score in scores.values())
