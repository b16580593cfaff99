"""What the encoder should expect in the place of each source word, from a training pair."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from fairseq_gec.languages.expectation import CLASSES, KEPT, UNINFLECTED
from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.languages.paradigms import paradigms_of
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.text.alignment import differences
from fairseq_gec.text.tokens import CACHED_WORDS, plain

Sources = Sequence[Sequence[int]]
LEAST_CHANCE = 1e-13


def form_loss(forms: Tensor, labels: Tensor) -> Tensor:
    """A right word often fills several slots, and any of them counts."""
    chances = (forms * labels).sum(-1).clamp(min=LEAST_CHANCE)
    return -(chances.log() * labels.any(-1)).sum()


class FormLabels:
    def __init__(self, vocabularies: Vocabularies) -> None:
        morphology = morphology_of(vocabularies.language)
        assert morphology
        self._morphology, self._paradigms = morphology, paradigms_of(morphology, CACHED_WORDS)
        self._vocabulary = vocabulary = vocabularies.source
        self._spell = lru_cache(CACHED_WORDS)(
            lambda ids: vocabularies.language.folded(plain("".join(vocabulary.decode(ids))).lower())
        )
        self._classes = lru_cache(CACHED_WORDS)(self._classes_of)

    def __call__(self, sources: Sources, targets: Sources, words: int) -> np.ndarray:
        """The right classes, [batch, words, classes]. A word with none is not learnt from."""
        labels = np.zeros((len(sources), words, len(CLASSES)), bool)
        for row, *pair in zip(labels, sources, targets, strict=True):
            old, new = (list(map(self._spell, self._vocabulary.group(each))) for each in pair)
            row[: len(old), KEPT] = True
            for start, end, new_start, new_end in differences(old, new):
                for i in range(start, end):
                    row[i, KEPT] = False
                    row[i, self._classes(old[i], tuple(new[new_start:new_end]))] = True
        return labels

    def _classes_of(self, word: str, replacement: tuple[str, ...]) -> list[int]:
        similarity = Levenshtein.normalized_similarity
        found = process.extractOne(word, replacement, scorer=similarity, score_cutoff=0.3)
        if found is None or not self._morphology.knows(meant := found[0]):
            return []
        if meant == word:
            return [KEPT]
        slots = [CLASSES.index(slot) for slot in self._paradigms.slots(meant)]
        if not self._morphology.knows(word):
            return slots or [UNINFLECTED]
        old, new = ({r.lemma for r in self._morphology.readings(each)} for each in (word, meant))
        return slots if old & new else []
