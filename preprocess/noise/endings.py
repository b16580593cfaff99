"""Forms that a learner would build: the right slot, with the ending of another paradigm."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from os.path import commonprefix
from random import Random
from typing import ClassVar

from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import Paradigm, paradigms_of
from fairseq_gec.preprocess.noise import Corrupt, Materials, check_rate, word_by_word
from fairseq_gec.text.tokens import CACHED_WORDS

_SAMPLE = 5000  # words of the gold targets, which show the usual endings
_ENDINGS, _LONGEST_ENDING, _SHORTEST_STEM = 4, 3, 3


@dataclass
class EndingNoise:
    needs: ClassVar = "morphology"
    rate: float

    def __post_init__(self) -> None:
        check_rate("endings.rate", self.rate)

    def prepare(self, materials: Materials) -> Corrupt:
        morphology = morphology_of(materials.language)
        assert morphology, "a mix leaves out the sources whose needs the language does not meet"
        paradigms, folded = paradigms_of(morphology, CACHED_WORDS), materials.language.folded
        words = Counter(word for _, target in materials.gold for word in target.lower().split())
        seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for word, _ in words.most_common(_SAMPLE):
            for paradigm in paradigms.of(word)[: morphology.knows(word)]:
                stem = _stem_length(paradigm)
                for slot, (form, *_) in paradigm.forms.items():
                    if stem >= _SHORTEST_STEM and len(form) - stem <= _LONGEST_ENDING:
                        seen[paradigm.role, slot][folded(form[stem:])] += 1
        usual = {key: [end for end, _ in ends.most_common(_ENDINGS)] for key, ends in seen.items()}

        def rebuild(word: str, rng: Random) -> str | None:
            if not (morphology.knows(word) and (found := paradigms.of(word))):
                return None
            endings = usual.get((found[0].role, rng.choice(sorted(found[0].own))), [])
            stem = _stem_length(found[0])
            if not endings or stem < max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING):
                return None
            return word[:stem] + rng.choice(endings)

        return word_by_word(self.rate, rebuild)


def _stem_length(paradigm: Paradigm) -> int:
    return len(commonprefix([forms[0] for forms in paradigm.forms.values()]))
