"""Right words wrongly written: together, apart, or with a wrong capital."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import ClassVar

from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import paradigms_of
from fairseq_gec.preprocess.noise import Corrupt, Materials, check_rate
from fairseq_gec.text.tokens import CACHED_WORDS

_LONGEST_PARTICLE = 4


@dataclass
class WritingNoise:
    needs: ClassVar = "morphology"
    joins: float
    capitals: float

    def __post_init__(self) -> None:
        check_rate("writing.joins", self.joins)
        check_rate("writing.capitals", self.capitals)

    def prepare(self, materials: Materials) -> Corrupt:
        morphology, negation = morphology_of(materials.language), materials.language.negation
        assert morphology, "a mix leaves out the sources whose needs the language does not meet"
        knows, is_function_word = (
            morphology.knows,
            paradigms_of(morphology, CACHED_WORDS).is_function_word,
        )

        @lru_cache(CACHED_WORDS)
        def taken_apart(word: str) -> list[str]:
            if "-" in word.strip("-"):
                return [word.replace("-", " "), word.replace("-", "")]
            readings = morphology.readings(word) if knows(word) else ()
            is_uninflected = any(r.part_of_speech in ("ADVB", "CONJ", "PREP") for r in readings)
            return [
                f"{word[:i]} {word[i:]}"
                for i in range(1, min(len(word) - 1, _LONGEST_PARTICLE + 1))
                if (is_uninflected or word[:i].lower() == negation)
                and knows(word[i:])
                and (len(word) - i > 2 or is_function_word(word[i:]))
                and knows(word[:i])
                and is_function_word(word[:i])
            ]

        def corrupt(words: list[str], rng: Random) -> list[str]:
            noisy: list[str] = []
            for word in words:
                draw, last = rng.random(), noisy[-1] if noisy else ""
                if not word[0].isalpha():
                    noisy.append(word)
                elif (
                    draw < self.joins
                    and last.isalpha()
                    and word.islower()
                    and knows(last + word)
                    or draw < self.joins / 4
                    and last.lower() == negation
                    and word.islower()
                ):
                    noisy[-1] += word
                elif draw < self.joins and (options := taken_apart(word)):
                    noisy += rng.choice(options).split()
                elif 1 - draw < self.capitals and word.istitle() and last.islower() and knows(word):
                    noisy.append(word.lower())
                else:
                    noisy.append(word)
            return noisy

        return corrupt
