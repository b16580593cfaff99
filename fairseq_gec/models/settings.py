"""The settings of decoding. Their defaults are in conf/decode."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from fairseq_gec.errors import InputError
from fairseq_gec.text.files import read_yaml
from fairseq_gec.text.records import as_record
from fairseq_gec.text.tokenizers import TokenizerConfig

_DEFAULTS = Path(__file__).parents[1] / "conf" / "decode" / "draft.yaml"
MAX_BEAM, MAX_PASSES = 100, 10
_STORED_WITH_MODEL = (
    "beam",
    "threshold",
    "word_threshold",
    "form_threshold",
    "lexicons",
    "known_words_only",
    "dictionary_repairs",
    "max_edit_words",
    "drop_repetitions",
    "passes",
)


@dataclass
class DecodeConfig:
    beam: int
    threshold: float
    known_words_only: bool
    dictionary_repairs: bool
    max_edit_words: int | None
    batch_pieces: int
    precision: str
    device: str
    word_threshold: float = 0.0
    form_threshold: float = 0.6
    lexicons: list[str] = field(default_factory=list)
    passes: int = 1
    drop_repetitions: bool = True
    average_weights: bool = False
    encoder: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.beam <= MAX_BEAM:
            raise InputError(f"decode.beam must be from 1 to {MAX_BEAM}.")
        for key in ("threshold", "word_threshold", "form_threshold"):
            if not 0 <= getattr(self, key) <= 1:
                raise InputError(f"decode.{key} must be from 0 to 1.")
        if self.precision not in ("auto", "fp32", "bf16", "fp16", "int8"):
            raise InputError("decode.precision must be auto, fp32, bf16, fp16 or int8.")
        if not 1 <= self.passes <= MAX_PASSES:
            raise InputError(f"decode.passes must be from 1 to {MAX_PASSES}.")
        if self.device not in ("auto", "cpu", "cuda"):
            raise InputError("decode.device must be auto, cpu or cuda.")

    def stored(self) -> dict[str, Any]:
        """What a model folder keeps: all that decides the result, and nothing of the hardware."""
        return {key: getattr(self, key) for key in _STORED_WITH_MODEL}


@dataclass
class PretrainedConfig:
    """How a Hugging Face model reads. A value that is None comes from its folder, if it says."""

    language: str | None = None
    prefix: str | None = None
    max_length: int | None = None


@dataclass
class _Sections:
    decode: DecodeConfig
    tokenizer: TokenizerConfig = field(default_factory=TokenizerConfig)
    pretrained: PretrainedConfig = field(default_factory=PretrainedConfig)


@dataclass
class Settings(_Sections):
    """The user's overrides win over a model's stored settings, and those over the defaults."""

    chosen: Collection[str] = _STORED_WITH_MODEL  # the keys of `decode` that the user set

    @classmethod
    def parse(cls, overrides: Sequence[str] = ()) -> Settings:
        if not overrides:  # Hydra takes longer to start than a model does
            return cls(_defaults(), chosen=())
        from fairseq_gec.config import compose_config, validated

        keys = [override.lstrip("+~").partition("=")[0] for override in overrides]
        settings = cls(**vars(validated(_Sections, compose_config("correct", overrides))))
        chosen = [key.removeprefix("decode.") for key in keys]
        return settings if "decode" in keys else replace(settings, chosen=chosen)

    def decoding(self, stored: dict[str, Any]) -> DecodeConfig:
        return replace(self.decode, **{k: v for k, v in stored.items() if k not in self.chosen})


@cache
def _defaults() -> DecodeConfig:
    return as_record(DecodeConfig, read_yaml(_DEFAULTS), _DEFAULTS)


def check_stored(stored: dict[str, Any], path: Path) -> None:
    if unknown := stored.keys() - set(_STORED_WITH_MODEL):
        raise InputError(f"{path} has an unknown key: decode.{min(unknown)}.")
    as_record(DecodeConfig, vars(_defaults()) | stored, path)
