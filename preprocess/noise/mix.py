"""Sources of noise from their config, stacked in its order."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from fairseq_gec.config import instantiate
from fairseq_gec.errors import InputError
from fairseq_gec.languages.language import Language
from fairseq_gec.preprocess.noise import Corrupt, Materials, Noise
from fairseq_gec.text.alignment import differences


def load_sources(config: Mapping[str, Any], language: Language) -> dict[str, Noise]:
    """A source that `needs` what the language lacks is left out, unless it is the only one."""
    sources = {name: instantiate(f"noise.{name}", values) for name, values in config.items()}
    lacking = {
        name: need
        for name, source in sources.items()
        if (need := getattr(source, "needs", None)) and not getattr(language, need)
    }
    if lacking and len(lacking) == len(sources):
        name, need = lacking.popitem()
        raise InputError(f"noise={name} needs language.{need}.")
    return {name: source for name, source in sources.items() if name not in lacking}


def stack(sources: Iterable[Noise], materials: Materials) -> Corrupt:
    """Each source corrupts what the one before it wrote."""
    steps = [source.prepare(materials) for source in sources]

    def corrupt(words: list[str], rng: Random) -> list[str]:
        for step in steps:
            words = (step(words, rng) or words) if words else words  # a sentence never vanishes
        return words

    return corrupt


def thinned(corrupt: Corrupt, share: float) -> Corrupt:
    """The same kinds of errors, but fewer. Errors side by side stay or go together."""

    def corrupt_less(words: list[str], rng: Random) -> list[str]:
        noisy, kept = corrupt(words, rng), list(words)
        for start, end, noisy_start, noisy_end in reversed(differences(words, noisy)):
            if rng.random() < share:
                kept[start:end] = noisy[noisy_start:noisy_end]
        return kept or words

    return corrupt_less
