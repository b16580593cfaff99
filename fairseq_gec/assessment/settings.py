"""The settings of assessment. conf/assess.yaml explains each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fairseq_gec.config import compose_config, overrides_under, validated
from fairseq_gec.errors import InputError
from fairseq_gec.languages.explanations.messages import check_message_language
from fairseq_gec.models.settings import Settings

RULES = ("contrast", "top3", "all", "reranked")


@dataclass
class AssessConfig:
    rule: str
    calibration: str | None
    prior: float | None
    error_above: float | None
    pass_below: float | None
    fail_above: float | None
    reranker: dict[str, Any]
    explain: str

    def __post_init__(self) -> None:
        check_message_language(self.explain)
        if self.rule not in RULES:
            raise InputError(f"Unknown rule {self.rule}: choose {', '.join(RULES)}.")
        if self.prior is not None and not 0 < self.prior < 1:
            raise InputError("prior must lie between 0 and 1.")
        if not all(
            0 <= (p or 0) <= 1 for p in (self.error_above, self.pass_below, self.fail_above)
        ):
            raise InputError("error_above, pass_below and fail_above must be from 0 to 1.")


def parse_overrides(overrides: Sequence[str]) -> tuple[AssessConfig, Settings]:
    """Our own settings, and those of the models."""
    of_models = overrides_under(overrides, "decode", "tokenizer", "pretrained")
    own = [each for each in overrides if each not in of_models]
    return validated(AssessConfig, compose_config("assess", own)), Settings.parse(of_models)
