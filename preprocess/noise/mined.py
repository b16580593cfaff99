"""Errors that real writers made: the gold training edits, run backwards."""

from dataclasses import dataclass
from random import Random

from fairseq_gec.errors import InputError
from fairseq_gec.preprocess.confusion.patterns import END, MAX_TOKENS
from fairseq_gec.preprocess.confusion.sets import ConfusionSets
from fairseq_gec.preprocess.noise import Corrupt, Materials, check_rate


@dataclass
class MinedNoise:
    boost: float
    max_tokens: int
    max_rate: float
    smoothing: float
    spread: float = 0.0

    def __post_init__(self) -> None:
        check_rate("mined.max_rate", self.max_rate)
        if not 1 <= self.max_tokens <= MAX_TOKENS:
            raise InputError(f"noise.mined.max_tokens must be from 1 to {MAX_TOKENS}.")
        if min(self.boost, self.smoothing, self.spread) < 0:
            raise InputError("noise.mined.boost, smoothing and spread cannot be negative.")

    def prepare(self, materials: Materials) -> Corrupt:
        patterns = materials.patterns
        errors = ConfusionSets(row for row in patterns.rows() if self._is_short_error(*row[:2]))
        rates = {
            right: min(
                self.max_rate,
                self.boost
                * errors.counts(right).total()
                / (patterns.counts(right).total() + self.smoothing or 1),
            )
            for right in errors
        }
        openings = {tuple(right.split()[:2]) for right in rates if " " in right}
        stray_rate = rates.get("", 0.0)

        def corrupt(words: list[str], rng: Random) -> list[str]:
            noisy: list[str] = []
            words, i, random = [*words, END], 0, rng.random
            haste = rng.gammavariate(self.spread**-2, self.spread**2) if self.spread else 1.0
            while i < len(words):
                if random() < stray_rate * haste:
                    noisy.append(errors.draw("", rng) or "")
                length = self.max_tokens if tuple(words[i : i + 2]) in openings else 1
                while length:
                    right = " ".join(words[i : i + length]) if length > 1 else words[i]
                    if right in rates and random() < rates[right] * haste:
                        noisy.append(errors.draw(right, rng) or "")
                        break
                    length -= 1
                else:
                    noisy.append(words[i])
                i += length or 1
            return " ".join(noisy).removesuffix(END).split()

        return corrupt

    def _is_short_error(self, right: str, wrong: str) -> bool:
        rights, wrongs = right.split(), wrong.split()
        is_stray = len(rights) == 1 and wrongs[-1:] == rights  # then `right` is only its place
        return right != wrong and max(len(rights), len(wrongs) - is_stray) <= self.max_tokens
