"""Other forms of the same lemma, weighted toward the changes that the gold edits show."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import ClassVar

from fairseq_gec.languages.morphology import Change, morphology_of
from fairseq_gec.preprocess.confusion.patterns import word_errors
from fairseq_gec.preprocess.noise import Corrupt, Materials, check_rate, word_by_word


@dataclass
class MorphologyNoise:
    needs: ClassVar = "morphology"
    rate: float
    falloff: float
    gold_weight: float = 0.0

    def __post_init__(self) -> None:
        check_rate("morphology.rate", self.rate)

    def prepare(self, materials: Materials) -> Corrupt:
        morphology = morphology_of(materials.language)
        assert morphology, "a mix leaves out the sources whose needs the language does not meet"
        seen: Counter[Change] = Counter()
        for right, wrong, count in word_errors(materials.patterns) if self.gold_weight else ():
            if right[0] == wrong[0] and (change := morphology.other_forms(right).get(wrong)):
                seen[change] += count

        @lru_cache(100_000)
        def choices(word: str) -> tuple[list[str], list[float]]:
            forms = morphology.other_forms(word)
            weights = (
                self.falloff ** max(len(change.gained), 1) + self.gold_weight * seen[change]
                for change in forms.values()
            )
            return list(forms), list(accumulate(weights))

        def inflect(word: str, rng: Random) -> str | None:
            forms, totals = choices(word)
            return rng.choices(forms, cum_weights=totals)[0] if forms and totals[-1] > 0 else None

        return word_by_word(self.rate, inflect)
