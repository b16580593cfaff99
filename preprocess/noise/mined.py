"""Errors that real writers made: the gold training edits, run backwards."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from fairseq_gec.preprocess.noise import Corrupt, Materials
from fairseq_gec.preprocess.pairs import Pair
from fairseq_gec.text.alignment import word_edits

Phrase = tuple[str, ...]
_END = ""  # follows the last token, so that a stray token can stand there too
_FREQUENT = 10  # a stray token before a rarer word is taken to fit anywhere


@dataclass
class MinedNoise:
    boost: float
    max_tokens: int
    max_rate: float
    smoothing: float

    def prepare(self, materials: Materials) -> Corrupt:
        errors = self._rates(materials.gold)
        first_words = {right[0] for right in errors if len(right) > 1}

        def draw(right: Phrase, rng: Random) -> Phrase | None:
            if right in errors:
                rate, wrongs, counts = errors[right]
                if rng.random() < rate:
                    return rng.choices(wrongs, counts)[0]
            return None

        def corrupt(words: list[str], rng: Random) -> list[str]:
            noisy: list[str] = []
            words, i = [*words, _END], 0
            while i < len(words):
                noisy += draw((), rng) or ()
                longest = self.max_tokens if words[i] in first_words else 1
                for length in range(min(longest, len(words) - i), 0, -1):
                    if (wrong := draw(tuple(words[i : i + length]), rng)) is not None:
                        break
                noisy += [words[i]] if wrong is None else wrong
                i += length
            return [word for word in noisy if word != _END]

        return corrupt

    def _rates(self, gold: list[Pair]) -> dict[Phrase, tuple[float, list[Phrase], list[int]]]:
        """For each right phrase: how often it goes wrong, into what, and how often into each."""
        pairs = [(source.split(), [*target.split(), _END]) for source, target in gold]
        frequencies = Counter(
            tuple(target[i : i + length])
            for _, target in pairs
            for length in range(self.max_tokens + 1)
            for i in range(len(target) - length + 1)
        )
        errors: dict[Phrase, Counter[Phrase]] = defaultdict(Counter)
        for source, target in pairs:
            for right, wrong in self._patterns(source, target, frequencies):
                errors[right][wrong] += 1
        return {
            right: (
                min(
                    self.max_rate,
                    self.boost * wrongs.total() / (frequencies[right] + self.smoothing),
                ),
                list(wrongs),
                list(wrongs.values()),
            )
            for right, wrongs in errors.items()
        }

    def _patterns(
        self, source: list[str], target: list[str], frequencies: Counter[Phrase]
    ) -> Iterator[tuple[Phrase, Phrase]]:
        for edit in word_edits(target[:-1], source):
            right, wrong = tuple(target[edit.start : edit.end]), tuple(edit.replacement.split())
            if max(len(right), len(wrong)) > self.max_tokens:
                continue
            following = (target[edit.end],)
            if not right and frequencies[following] >= _FREQUENT:
                right, wrong = following, wrong + following
            yield right, wrong
