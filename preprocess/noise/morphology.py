"""Other forms of the same lemma."""

from dataclasses import dataclass
from random import Random

from fairseq_gec.errors import InputError
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.preprocess.noise import Corrupt, Materials, match_case


@dataclass
class MorphologyNoise:
    rate: float
    falloff: float

    def prepare(self, materials: Materials) -> Corrupt:
        morphology = morphology_of(materials.language)
        if morphology is None:
            raise InputError("Morphological noise needs language.morphology.")

        def inflect(word: str, rng: Random) -> str:
            forms = morphology.other_forms(word.lower())
            if not forms:
                return word
            weights = [self.falloff ** max(distance, 1) for distance in forms.values()]
            return match_case(rng.choices(list(forms), weights)[0], word)

        def corrupt(words: list[str], rng: Random) -> list[str]:
            return [inflect(word, rng) if rng.random() < self.rate else word for word in words]

        return corrupt
