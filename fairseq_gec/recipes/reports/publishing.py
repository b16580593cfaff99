"""Puts what a run made where its user looks for it. The stages keep their own copies."""

import os
import shutil
from pathlib import Path

from fairseq_gec.models.folder import copy_folder
from fairseq_gec.recipes.data.data_stages import DataStages
from fairseq_gec.recipes.reports.report import PAGE
from fairseq_gec.recipes.stages import Stage


def publish_model(evaluation: Path, rule: Path | None, results: Path) -> None:
    copy_folder(evaluation / "model", results / "model", rule)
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
