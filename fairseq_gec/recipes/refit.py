"""Fits the default rule of `assess` to labelled answers, for a model that exists already."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from fairseq_gec.assessment import labels
from fairseq_gec.config import CONF, compose_config, validated
from fairseq_gec.errors import InputError
from fairseq_gec.models.files import CALIBRATION
from fairseq_gec.models.folder import copy_folder
from fairseq_gec.models.names import path_of
from fairseq_gec.text.exercise_files import read_exercises


def fit_rule(
    models: Sequence[str], file: Path, trained_share: float, folder: Path
) -> dict[str, Any]:
    """Writes the calibration into `folder`, and returns its figures."""
    from fairseq_gec.assessment.assessor import Assessor
    from fairseq_gec.assessment.fitting import fit

    exercises = read_exercises(file)
    labels.check_enough(answer for each in exercises for answer in each.answers)
    prior = fmean(a.label == "error" for each in exercises for a in each.answers if a.label)
    _, unseen = labels.split(exercises, trained_share)
    calibration, figures = fit(Assessor.load(models), unseen, prior)
    folder.mkdir(parents=True, exist_ok=True)
    CALIBRATION.write(calibration, folder)
    return {
        "answers": calibration.answers,
        "prior": calibration.prior,
        "pass_below": calibration.pass_below,
        **figures,
    }


def describe(figures: dict[str, Any]) -> str:
    return (
        f"The rule of `assess` is fitted on {figures['answers']} answers. Cross-validated, its "
        f"balanced accuracy is {100 * figures['balanced_accuracy']:.1f}. The prior is "
        f"{figures['prior']}, and alternatives pass without review below {figures['pass_below']}."
    )


@dataclass
class _Config:
    model: Any  # a name, or a list of them
    labels: str
    output: str


class Refit:
    is_dry_run = False

    def __init__(self, overrides: Sequence[str]) -> None:
        self._config = validated(_Config, compose_config("refit", overrides, CONF / "refit"))
        self.output = Path(self._config.output)
        found = {path.name for path in self.output.glob("*")}
        if found and not {CALIBRATION.name} <= found <= {CALIBRATION.name, "model"}:
            raise InputError(
                f"{self.output} exists and is not a refit's folder: set another output."
            )

    def run(self) -> list[str]:
        model = self._config.model
        models = list(map(str, model if isinstance(model, list) else [model]))
        figures = fit_rule(models, Path(self._config.labels), 0.0, self.output)
        source, copy = path_of(models[0]), self.output / "model"
        if len(models) > 1 or not source.is_dir():
            return [describe(figures), f"Use it with calibration={self.output / CALIBRATION.name}"]
        if source.resolve() != copy.resolve():
            shutil.rmtree(copy, ignore_errors=True)
            copy_folder(source, copy, None)
        shutil.copyfile(self.output / CALIBRATION.name, copy / CALIBRATION.name)
        return [describe(figures), f"Use it with --model {copy}"]
