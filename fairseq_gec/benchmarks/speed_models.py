"""The speed benchmark's sentences and models, which are trained once, into a cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import read_group
from fairseq_gec.benchmarks.widening import widen
from fairseq_gec.errors import InputError
from fairseq_gec.preprocess.downloads import cache_folder
from fairseq_gec.recipes.data.inputs import HELD_OUT, read_inputs
from fairseq_gec.recipes.pipeline import Pipeline
from fairseq_gec.recipes.recipe import load_recipe
from fairseq_gec.text.m2 import AnnotatedSentence

_MEMBERS = 3


@dataclass
class Models:
    ensemble: Ensemble
    twin: Ensemble  # has the same logits, and may be far quicker to run

    @classmethod
    def given(cls, names: Sequence[str]) -> Models:
        ensemble = Ensemble.build(read_group(names))
        if ensemble.models[0].form != "text":
            raise InputError("CTranslate2 runs only models of the text form.")
        return cls(ensemble, ensemble)

    @classmethod
    def trained(cls, overrides: Sequence[str], widening: int) -> Models:
        output = f"output={cache_folder() / 'speed_models'}"
        pipeline = Pipeline(load_recipe("speed_models", [output, *overrides]))
        pipeline.run()
        [stages] = pipeline.system.stages.values()
        checkpoints = sorted(
            stages[-1].folder.glob("checkpoint_*_*.pt"), key=_updates, reverse=True
        )
        narrow = Ensemble.build(read_group(checkpoints[:_MEMBERS]))
        return cls(widen(narrow, widening), narrow)


def _updates(checkpoint: Path) -> int:
    return int(checkpoint.stem.rpartition("_")[2])


def held_out_sentences(overrides: Sequence[str]) -> list[AnnotatedSentence]:
    """Neither those models nor the bundled one were trained on them."""
    return read_inputs(load_recipe("speed_models", overrides)).evaluation_sets[HELD_OUT]
