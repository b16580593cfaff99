"""Fits the default rule of `assess` to labelled answers, for a model that exists already."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from fairseq_gec.assessment import labels
from fairseq_gec.config import CONF, compose_config, validated
from fairseq_gec.errors import InputError
from fairseq_gec.models.files import CALIBRATION
from fairseq_gec.models.folder import copy_folder
from fairseq_gec.models.names import path_of, paths_of
from fairseq_gec.preprocess.downloads import local_path
from fairseq_gec.text.exercise_files import read_exercises
from fairseq_gec.text.exercises import Exercise


def fit_rule(
    models: Sequence[str],
    file: Path,
    trained_share: float,
    folder: Path,
    also: Sequence[_Labels] = (),
) -> dict[str, Any]:
    """Writes the calibration into `folder`, and returns its figures."""
    from fairseq_gec.assessment.assessor import Assessor
    from fairseq_gec.assessment.fitting import fit

    exercises = read_exercises(file)
    labels.check_enough(answer for each in exercises for answer in each.answers)
    prior = fmean(a.label == "error" for each in exercises for a in each.answers if a.label)
    _, unseen = labels.split(exercises, trained_share)
    others = [
        (Assessor.load(each.model), labels.split(_read(each.labels), each.trained_share)[1])
        for each in also
    ]
    calibration, figures = fit((Assessor.load(models), unseen), prior, others)
    folder.mkdir(parents=True, exist_ok=True)
    CALIBRATION.write(calibration, folder)
    return {
        "answers": calibration.answers,
        "prior": calibration.prior,
        "pass_below": calibration.pass_below,
        "fail_above": calibration.fail_above,
        **figures,
    }


def describe(figures: dict[str, Any]) -> str:
    return (
        f"The rule of `assess` is fitted on {figures['answers']} answers. Cross-validated, its "
        f"balanced accuracy is {100 * figures['balanced_accuracy']:.1f}. The prior is "
        f"{figures['prior']}. No review is needed below {figures['pass_below']} "
        f"or above {figures['fail_above']}."
    )


def _read(name: str) -> list[Exercise]:
    return read_exercises(Path(local_path(name)))


@dataclass
class _Labels:
    model: Any  # a name, or a list of them
    labels: str
    trained_share: float = 0.0


@dataclass
class _Config(_Labels):
    output: str = ""
    cores: int | None = None
    gpus: int | None = None
    dry_run: bool = False
    also: list[_Labels] = field(default_factory=list)


class Refit:
    def __init__(self, overrides: Sequence[str]) -> None:
        self._config = validated(_Config, compose_config("refit", overrides, CONF / "refit"))
        self.output = Path(self._config.output)
        self.is_dry_run = self._config.dry_run
        if self._config.gpus == 0:
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
        if self._config.cores:
            os.environ["OMP_NUM_THREADS"] = str(self._config.cores)
        found = {path.name for path in self.output.glob("*")}
        if found and not {CALIBRATION.name} <= found <= {CALIBRATION.name, "model"}:
            raise InputError(
                f"{self.output} exists and is not a refit's folder: set another output."
            )

    def commands(self) -> list[str]:
        return []

    def run(self) -> list[str]:
        model = self._config.model
        models = list(map(str, model if isinstance(model, list) else [model]))
        config, file = self._config, Path(local_path(self._config.labels))
        figures = fit_rule(models, file, config.trained_share, self.output, config.also)
        source, copy = path_of(models[0]), self.output / "model"
        if len(models) > 1 or len(paths_of(models[0])) > 1 or not source.is_dir():
            return [describe(figures), f"Use it with calibration={self.output / CALIBRATION.name}"]
        if source.resolve() != copy.resolve():
            shutil.rmtree(copy, ignore_errors=True)
            copy_folder(source, copy, None)
        shutil.copyfile(self.output / CALIBRATION.name, copy / CALIBRATION.name)
        return [describe(figures), f"Use it with --model {copy}"]
