"""Sources of noise from their config, stacked in its order."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from random import Random
from typing import Any

from fairseq_gec.config import validated
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.noise import Corrupt, Materials, Noise


def load_sources(config: Mapping[str, Any], language: Language) -> dict[str, Noise]:
    """A source that `needs` what the language lacks is left out, unless it is the only one."""
    sources = {name: _load(name, values) for name, values in config.items()}
    lacking = {
        name: need
        for name, source in sources.items()
        if (need := getattr(source, "needs", None)) and not getattr(language, need)
    }
    if lacking and len(lacking) == len(sources):
        name, need = lacking.popitem()
        raise InputError(f"noise={name} needs language.{need}.")
    return {name: source for name, source in sources.items() if name not in lacking}


def _load(name: str, values: Any) -> Noise:
    if not isinstance(values, dict) or "_target_" not in values:
        raise InputError(f"noise.{name} is not a source of noise: it has no _target_.")
    module, _, attribute = str(values["_target_"]).rpartition(".")
    try:
        source: type[Noise] = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import {values['_target_']} for noise.{name}.") from error
    return validated(source, {key: value for key, value in values.items() if key != "_target_"})


def stack(sources: Iterable[Noise], materials: Materials) -> Corrupt:
    """Each source corrupts what the one before it wrote."""
    steps = [source.prepare(materials) for source in sources]

    def corrupt(words: list[str], rng: Random) -> list[str]:
        for step in steps:
            words = (step(words, rng) or words) if words else words  # a sentence never vanishes
        return words

    return corrupt
