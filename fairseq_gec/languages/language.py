"""The facts of one language. conf/language has a file for each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import read_yaml
from fairseq_gec.text.records import as_record

LANGUAGE_FILE = "language.yaml"
_KNOWN_LANGUAGES = Path(__file__).parents[1] / "conf" / "language"


@dataclass
class Language:
    """Without an alphabet, every letter belongs to the language."""

    code: str = "und"
    alphabet: str = ""
    vowels: str = ""
    aspell: str | None = None  # the name of the Aspell dictionary
    morphology: str | None = None  # the name of the pymorphy3 dictionary
    grammemes: list[str] = field(default_factory=list)  # those that are word features
    feature_set: int = 1  # 2 adds agreement and more; a model keeps the set that it learned
    abbreviations: list[str] = field(default_factory=list)  # a full stop after these goes on
    more_words: list[str] = field(default_factory=list)  # common ones that pymorphy3 lacks
    negation: str | None = None  # a particle that is written apart from verbs
    euphony: list[str] = field(default_factory=list)  # words that alternate by sound, as "у в"
    lookalikes: dict[str, str] = field(default_factory=dict)  # foreign letter: our letter
    fold: dict[str, str] = field(default_factory=dict)  # a letter: the one that may stand for it
    translators: list[str] = field(default_factory=list)  # into a pivot language, and back
    patterns: str | None = None  # error patterns beside those of the gold: a bundled name or a file
    noise_rates: dict[str, float] = field(default_factory=dict)  # in place of those in conf/noise

    def __post_init__(self) -> None:
        if any(len(letter) != 1 for letter in self.lookalikes):
            raise ValueError("each of `lookalikes` must be one letter")

    @classmethod
    def load(cls, name: str) -> Language:
        """By code, or by the path of a YAML file."""
        for path in (_KNOWN_LANGUAGES / f"{name}.yaml", Path(name)):
            if path.is_file():
                return as_record(cls, read_yaml(path), path)
        known = ", ".join(sorted(path.stem for path in _KNOWN_LANGUAGES.glob("*.yaml")))
        raise InputError(f"Unknown language {name!r}: give {known} or a YAML file.")

    @classmethod
    def bundled(cls) -> list[Language]:
        return [cls.load(path.stem) for path in sorted(_KNOWN_LANGUAGES.glob("*.yaml"))]

    @classmethod
    def guess(cls, words: Iterable[str]) -> Language:
        """The known language that spells the most words, if it spells half of them."""
        counts = Counter(word for word in words if word.isalpha())

        def spelt(language: Language) -> int:
            return sum(count for word, count in counts.items() if language.is_own_word(word))

        best = max(cls.bundled(), key=spelt)
        return best if 2 * spelt(best) > counts.total() else cls()

    def folded(self, text: str) -> str:
        for letter, plainer in self.fold.items():
            text = text.replace(letter, plainer)
        return text

    def has_own_letter(self, word: str) -> bool:
        if not self.alphabet:
            return any(letter.isalpha() for letter in word)
        return any(map(self.alphabet.__contains__, word.lower()))

    def is_own_word(self, word: str) -> bool:
        """Whether the word has only our letters, apart from apostrophes and hyphens."""
        letters = word.lower().replace("'", "").replace("-", "")
        return letters.isalpha() and not (self.alphabet and letters.strip(self.alphabet))
