"""Puts what a run made where its user looks for it. The stages keep their own copies."""

import os
import shutil
from pathlib import Path

from fairseq_gec.assessment.calibration import CALIBRATION_FILE
from fairseq_gec.languages.spelling_model import SPELLING_FILE
from fairseq_gec.recipes.data_stages import DataStages
from fairseq_gec.recipes.report import PAGE
from fairseq_gec.recipes.stages import Stage

_CONFIGS = ("model.json", "config.json")  # of our folders, and of transformers'


def publish_model(evaluation: Path, rule: Path | None, results: Path) -> None:
    model = results / "model"
    model.mkdir(exist_ok=True)
    for pattern in (*_CONFIGS, CALIBRATION_FILE, SPELLING_FILE, "weights-*.safetensors"):
        for path in list(model.glob(pattern)):
            path.unlink()
    if rule:
        shutil.copyfile(rule / CALIBRATION_FILE, model / CALIBRATION_FILE)
    # Without its config, which comes last, a half-copied folder does not load.
    for path in sorted((evaluation / "model").iterdir(), key=lambda path: path.name in _CONFIGS):
        shutil.copyfile(path, model / path.name)
    shutil.copyfile(evaluation / PAGE, results / PAGE)


def publish_corpora(data: DataStages, corpora: dict[str, Stage], results: Path) -> list[str]:
    """Links, since a corpus may fill much of the disk. Returns a line about each."""
    lines = []
    for name, sets in data.confusion_files().items():
        lines.append(f"{_link(results / f'{name}.tsv', sets)}: confusion sets")
    for name, stage in corpora.items():
        lines.append(f"{_link(results / name, stage.folder)}: {stage.record()['pairs']} pairs")
    return lines


def _link(link: Path, target: Path) -> Path:
    if link.exists() and not link.is_symlink():  # the user's own file
        return target
    link.unlink(missing_ok=True)
    link.symlink_to(os.path.relpath(target, link.parent))
    return link
