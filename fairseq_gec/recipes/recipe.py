"""A recipe's settings and their types. conf/run.yaml explains each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from fairseq_gec.backends.loading import read_group
from fairseq_gec.baseline.population import SearchConfig
from fairseq_gec.config import CONF, compose_config, config_errors, validated
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.models.names import path_of
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.preprocess.clean import TextConfig
from fairseq_gec.preprocess.corpus import CorpusConfig
from fairseq_gec.preprocess.gold.reading import GoldConfig
from fairseq_gec.preprocess.noise import Noise
from fairseq_gec.preprocess.noise.mix import load_sources
from fairseq_gec.preprocess.subwords import SubwordsConfig
from fairseq_gec.text.files import read_yaml
from fairseq_gec.text.tokenizers import TokenizerConfig

REFIT = "refit"


@dataclass
class Phase:
    corpus: CorpusConfig
    updates: int | None
    checkpoint_every: int
    keep: str
    options: dict[str, Any]
    tokens_per_update: int | None = None  # for fairseq
    sentences_per_update: int | None = None  # for a baseline

    def __post_init__(self) -> None:
        if self.keep not in ("best", "last"):
            raise InputError("A phase keeps its best or its last checkpoint.")
        sizes = self.tokens_per_update, self.sentences_per_update, self.checkpoint_every
        if (self.updates or 0) < 0 or any(size is not None and size < 1 for size in sizes):
            raise InputError("updates, their size and checkpoint_every must be positive.")

    def teacher(self) -> Path | None:
        name = self.options.get("teacher")
        return path_of(name).absolute() if name else None


@dataclass
class BaselineConfig:
    model: str
    prefix: str
    max_length: int
    dropout: float
    folds: bool
    sentences_per_device: int
    processes: int | None
    sizes: dict[str, Any] | None
    search: SearchConfig | None

    def __post_init__(self) -> None:
        if min(self.max_length, self.sentences_per_device, self.processes or 1) < 1:
            raise InputError("A baseline's max_length, batch and processes must be positive.")


@dataclass
class EvaluationConfig:
    m2: str | None
    unlp_valid: bool
    tune_threshold: bool
    metric: str = "errant"
    oracle: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.metric not in ("errant", "m2"):
            raise InputError("evaluation.metric must be errant or m2.")


@dataclass
class LabelsConfig:
    labels: str | None = None
    trained_share: float = 0.0


@dataclass
class Recipe:
    output: str
    seeds: list[int]
    gpus: int | None
    tokens_per_device: int
    cores: int | None
    dry_run: bool
    language: Language
    tokenizer: TokenizerConfig
    text: TextConfig
    gold: GoldConfig
    noise: dict[str, Any]
    subwords: SubwordsConfig
    model: dict[str, Any]
    pretrain: Phase
    finetune: Phase
    decode: DecodeConfig
    evaluation: EvaluationConfig
    train: bool = True
    start: str | None = None
    adaptation: bool = False
    partner: str | None = None
    spelling_words: int = 0
    assessment: LabelsConfig = field(default_factory=LabelsConfig)
    baseline: BaselineConfig | None = None

    def __post_init__(self) -> None:
        if not self.seeds or len(set(self.seeds)) < len(self.seeds):
            raise InputError("seeds must be a list of different numbers, such as [1,2,3].")
        if not self.phases():
            raise InputError("pretrain.updates and finetune.updates cannot both be 0.")
        if (self.gpus or 0) < 0 or self.tokens_per_device < 1 or (self.cores or 1) < 1:
            raise InputError("gpus, cores and tokens_per_device cannot be negative.")
        if self.spelling_words < 0 or (self.spelling_words and self.baseline):
            raise InputError("spelling_words must be 0 or more, and 0 for a baseline.")
        if (self.start or self.partner) and self.baseline:
            raise InputError(
                "A baseline starts from baseline.model, and takes no `start` or `partner`."
            )

    @property
    def adapts(self) -> bool:
        return self.adaptation and self.start is not None

    def phases(self) -> dict[str, Phase]:
        both = {"pretrain": self.pretrain, "finetune": self.finetune}
        return {name: phase for name, phase in both.items() if phase.updates != 0}

    def model_name(self) -> str:
        return self.baseline.model if self.baseline else str(self.model["arch"])

    def noise_sources(self) -> dict[str, Noise]:
        """In the order in which they apply. None, if no phase has noise."""
        is_noised = any(phase.corpus.is_noised() for phase in self.phases().values())
        return load_sources(self.noise, self.language) if is_noised else {}

    def count_gpus(self) -> int:
        if self.gpus == 0:
            return 0
        from fairseq_gec.network.hardware import usable_gpus  # slow, and a corpus needs no torch

        visible = usable_gpus()
        if self.gpus is not None and self.gpus > visible and not self.dry_run:
            raise InputError(f"gpus={self.gpus}, but torch sees {visible} that it can use.")
        return visible if self.gpus is None else self.gpus


def names_in(group: str) -> list[str]:
    return sorted(path.stem for path in (CONF / group).glob("*.yaml"))


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    """A recipe of conf/recipe by name, or a whole config by path, such as a run's config.yaml."""
    if name in names_in("recipe"):
        config = compose_config("run", [f"recipe={name}", *overrides])
    elif name.endswith(".yaml") and Path(name).is_file():
        read_yaml(Path(name))  # Hydra would not say where it is broken
        config = compose_config(Path(name).name, overrides, Path(name).parent)
    else:
        known = ", ".join([*names_in("recipe"), *names_in("table"), REFIT])
        raise InputError(f"Unknown recipe {name}: choose {known} or a .yaml file.")
    with config_errors():
        if config.get("dry_run") and "text" in config and OmegaConf.is_missing(config.text, "path"):
            config.text.path = "TEXT"  # the commands do not depend on it
        recipe = validated(Recipe, config)
    if recipe.adaptation and recipe.start and not name.endswith(".yaml"):
        stored = read_group([recipe.start])[0].decode
        keys = {each.lstrip("+~").partition("=")[0] for each in overrides}
        kept = {
            k: value for k, value in stored.items() if keys.isdisjoint(("decode", f"decode.{k}"))
        }
        recipe.decode = replace(recipe.decode, **kept)
    return recipe
