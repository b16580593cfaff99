"""What a transformers folder keeps beside its weights: how its model reads, and decodes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fairseq_gec.languages.language import Language
from fairseq_gec.models.files import READING
from fairseq_gec.models.settings import check_stored
from fairseq_gec.text.tokens import detokenize


@dataclass
class Reading:
    """The defaults are for a model that was trained elsewhere."""

    language: Language = field(default_factory=Language)
    prefix: str = ""
    max_length: int = 128
    tokenized: bool = False
    folds: bool = False  # whether it reads and writes е for ё
    decode: dict[str, Any] = field(default_factory=dict)

    def target(self, sentence: str) -> str:
        """A tokenised sentence as the model writes it."""
        folded = self.language.folded(sentence) if self.folds else sentence
        return folded if self.tokenized else detokenize(folded)

    def source(self, sentence: str) -> str:
        return self.prefix + self.target(sentence)

    @classmethod
    def read(cls, folder: Path) -> Reading:
        reading = READING.find(cls, folder) or cls()
        check_stored(reading.decode, folder / READING.name)
        return reading
