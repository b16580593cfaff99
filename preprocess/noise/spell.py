"""Token noise from Aspell's confusion sets, then character noise (Náplava and Straka 2019)."""

from dataclasses import dataclass
from random import Random

from fairseq_gec.errors import InputError
from fairseq_gec.preprocess.confusion.sets import ConfusionSets, read_words
from fairseq_gec.preprocess.confusion.speller import AspellSets
from fairseq_gec.preprocess.noise import Corrupt, Materials
from fairseq_gec.text.tokens import is_punctuation, match_case

_PUNCTUATION = (",", ".", ":", ";", "-", "—", "!", "?")


@dataclass
class Errors:
    """A sentence's share of errors is drawn from a normal distribution."""

    mean: float
    deviation: float
    operations: dict[str, float]

    def __post_init__(self) -> None:
        weights = self.operations.values()
        if min([self.deviation, *weights]) < 0 or not sum(weights):
            raise InputError("Spell noise needs an operation, and no negative weight or deviation.")

    def draw(self, length: int, rng: Random) -> list[tuple[int, str]]:
        """Positions and operations, from the right so that one does not shift the next."""
        count = min(max(round(rng.gauss(self.mean, self.deviation) * length), 0), length)
        if not count:
            return []
        operations = rng.choices(list(self.operations), list(self.operations.values()), k=count)
        positions = sorted(rng.sample(range(length), count), reverse=True)
        return list(zip(positions, operations, strict=True))


@dataclass
class SpellNoise:
    tokens: Errors
    characters: Errors
    aspell_mode: str
    aspell_words: int
    suggestions: int
    path: str | None = None

    @property
    def needs(self) -> str | None:
        return None if self.path else "aspell"

    def __post_init__(self) -> None:
        known = {"replace", "insert", "delete", "swap", "recase"}
        if unknown := {*self.tokens.operations, *self.characters.operations} - known:
            raise InputError(f"Spell noise has no operation {min(unknown)!r}.")

    def prepare(self, materials: Materials) -> Corrupt:
        language = materials.language
        confusions: ConfusionSets = (
            read_words(self.path)
            if self.path
            else AspellSets(language, self.aspell_mode, self.suggestions)
        )
        vocabulary = list(confusions) or materials.vocabulary or _PUNCTUATION
        alphabet = language.alphabet or "".join(sorted(set("".join(vocabulary))))

        def replacement(token: str, rng: Random) -> str:
            if is_punctuation(token):
                return rng.choice([mark for mark in _PUNCTUATION if mark != token])
            return match_case(confusions.draw(token.lower(), rng) or token, token)

        def corrupt(words: list[str], rng: Random) -> list[str]:
            words = list(words)
            for i, operation in self.tokens.draw(len(words), rng):
                if operation == "replace":
                    words[i] = replacement(words[i], rng)
                elif operation == "insert":
                    words.insert(i + 1, rng.choice(vocabulary))
                else:
                    _rearrange(words, i, operation)
            text = " ".join(words)
            errors = self.characters.draw(len(text), rng)
            characters = list(text) if errors else [text]
            for i, operation in errors:
                letter = characters[i].lower()
                # Digits and foreign words are skipped: a model could only guess at them.
                if letter != " " and letter not in alphabet:
                    continue
                if operation == "replace":
                    new = rng.choice(alphabet.replace(letter, "") or letter)
                    characters[i] = match_case(new, characters[i])
                elif operation == "insert":
                    characters.insert(i + 1, rng.choice(alphabet))
                else:
                    _rearrange(characters, i, operation)
            return "".join(characters).split()

        return corrupt


def _rearrange(items: list[str], i: int, operation: str) -> None:
    if operation == "recase":
        items[i] = items[i].capitalize() if items[i].islower() else items[i].lower()
    elif len(items) > 1 and operation == "delete":
        del items[i]
    elif len(items) > 1:
        i = min(i, len(items) - 2)  # the last item swaps with the one before it
        items[i], items[i + 1] = items[i + 1], items[i]
