"""What a transformers folder keeps beside its weights: how its model reads, and decodes."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.tokens import detokenize

FORMAT_VERSION = 1
_FILE = "gec.json"


@dataclass
class Reading:
    """The defaults are for a model that was trained elsewhere."""

    language: Language = field(default_factory=Language)
    prefix: str = ""
    max_length: int = 128
    tokenized: bool = False
    folds: bool = False  # whether it reads and writes е for ё
    decode: dict[str, Any] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION

    def target(self, sentence: str) -> str:
        """A tokenised sentence as the model writes it."""
        folded = self.language.folded(sentence) if self.folds else sentence
        return folded if self.tokenized else detokenize(folded)

    def source(self, sentence: str) -> str:
        return self.prefix + self.target(sentence)

    def write(self, folder: Path) -> None:
        write_lines(folder / _FILE, [json.dumps(asdict(self), ensure_ascii=False, indent=2)])

    @classmethod
    def read(cls, folder: Path) -> "Reading":
        if not (folder / _FILE).is_file():
            return cls()
        try:
            values = json.loads((folder / _FILE).read_bytes())
            is_newer = values["format_version"] > FORMAT_VERSION
            # Built directly: OmegaConf would resolve a ${...} that the file holds.
            reading = (
                None if is_newer else cls(**values | {"language": Language(**values["language"])})
            )
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder / _FILE} is damaged: {error}.") from error
        if reading is None:
            raise InputError(f"{folder} was written by a newer release of fairseq-gec.")
        return reading
