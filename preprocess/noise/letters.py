"""Misspellings of the gold edits, carried over to any word that has the same letters."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from fairseq_gec.languages.morphology import morphology_of
from fairseq_gec.preprocess.confusion.patterns import word_errors
from fairseq_gec.preprocess.confusion.sets import ConfusionSets, Row
from fairseq_gec.preprocess.noise import Corrupt, Materials, check_rate, word_by_word
from fairseq_gec.text.alignment import differences

_MOST_LETTERS = 2  # that one slip changes; it also holds the letter on either side
_SHORTEST_WORD = 4


@dataclass
class LetterNoise:
    rate: float

    def __post_init__(self) -> None:
        check_rate("letters.rate", self.rate)

    def prepare(self, materials: Materials) -> Corrupt:
        slips = ConfusionSets(_slips(materials))
        totals = {letters: slips.counts(letters).total() for letters in slips}

        def misspell(word: str, rng: Random) -> str | None:
            edged = f"^{word}$"
            spans = [
                (start, end)
                for start in range(len(edged))
                for end in range(start + 2, min(start + 2 + _MOST_LETTERS, len(edged)) + 1)
                if edged[start:end] in totals
            ]
            if not spans or len(word) < _SHORTEST_WORD:
                return None
            start, end = rng.choices(spans, [totals[edged[a:b]] for a, b in spans])[0]
            return f"{edged[:start]}{slips.draw(edged[start:end], rng)}{edged[end:]}"[1:-1]

        return word_by_word(self.rate, misspell)


def _slips(materials: Materials) -> Iterator[Row]:
    morphology = morphology_of(materials.language)
    for right, wrong, _ in word_errors(materials.patterns):
        found = differences(right, wrong)
        if (
            len(right) < _SHORTEST_WORD
            or len(found) > 1
            or (morphology and morphology.knows(wrong))
        ):
            continue
        start, end, wrong_start, wrong_end = found[0]
        if max(end - start, wrong_end - wrong_start) <= _MOST_LETTERS:
            # Once for each word: a slip that many words show is one that carries over.
            yield f"^{right}$"[start : end + 2], f"^{wrong}$"[wrong_start : wrong_end + 2], 1
