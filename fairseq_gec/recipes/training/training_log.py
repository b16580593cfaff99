"""What a trainer prints: progress while it runs, and curves afterwards."""

import json
import os
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from fairseq_gec.errors import InputError
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.scoring.charts import LineChart, Point
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.progress import progress

LOG_FILE = "train.log"
_LOSS_POINTS = 60
EXCEPTION = re.compile(r"\b\w*(Error|Exception): .*")


def _statistics(line: str) -> dict[str, Any]:
    _, found, rest = line.partition('{"epoch"')
    try:
        return dict(json.loads(found + rest))
    except ValueError:
        return {}


class TrainingLog(ExitStack):
    """Keeps a training's lines, and shows its progress."""

    def __init__(self, folder: Path, updates: int | None = None, later_updates: int = 0) -> None:
        """`later_updates` count towards the time left."""
        super().__init__()
        self.path, self.cause = folder / LOG_FILE, ""
        self._file = self.enter_context(self.path.open("a", buffering=1, encoding="utf-8"))
        self._updates, self._later_updates = updates, later_updates
        self._shown: dict[str, Any] = {}
        self._bar: Any = None

    def write(self, line: str) -> None:
        self._file.write(line)
        if not self.cause and (error := EXCEPTION.search(line)):
            self.cause = error[0].strip()
        stats = _statistics(line)
        if "valid_f05" in stats:
            self._shown["F0.5"] = stats["valid_f05"]
        if "num_updates" not in stats:
            return
        done, self._shown["loss"] = int(stats["num_updates"]), stats["loss"]
        if self._bar is None:
            total = stats.get("of_updates", self._updates)
            self._bar = self.enter_context(
                progress(None, "updates", total, initial=done, smoothing=0)
            )
        bar = self._bar
        if self._later_updates and done > bar.initial:
            pace = bar.format_dict["elapsed"] / (done - bar.initial)
            left = bar.total - done + self._later_updates
            self._shown["all training left"] = bar.format_interval(pace * left)
        bar.set_postfix(self._shown, refresh=False)
        bar.update(done - bar.n)


def run_logged(name: str, command: list[str], recipe: Recipe, log: TrainingLog) -> None:
    """Run a trainer in the run's folder."""
    environment = {**os.environ, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
    if recipe.cores:
        environment["OMP_NUM_THREADS"] = str(recipe.cores)
    # glibc would hand every large tensor back to the system, and fault it in again.
    environment.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**31))
    environment.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
    with subprocess.Popen(
        command,
        cwd=recipe.output,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                log.write(line)
            process.wait()  # before its standard input closes
        except BaseException:
            process.terminate()  # torchrun passes this on to its workers
            raise
    if process.returncode:
        raise InputError(
            f"{name} failed ({log.cause or f'status {process.returncode}'}); see {log.path}."
        )


def training_charts(folders: dict[str, list[Path]]) -> list[LineChart]:
    """One line for each seed, whose folders are those of its phases in order."""
    charts = []
    for title, prefix, key in (("Training loss", "", "loss"), ("Validation F0.5", "valid_", "f05")):
        lines = {name: _curve(phases, prefix, key) for name, phases in folders.items()}
        if all(lines.values()):
            charts.append(LineChart(title, "updates", "F0.5" if prefix else "bits a step", lines))
    return charts


def _curve(phases: list[Path], prefix: str, key: str) -> dict[str, Point]:
    values: dict[int, float] = {}
    for folder in phases:
        earlier = max(values, default=0)
        for stats in map(_statistics, read_lines(folder / LOG_FILE)):
            if prefix + key in stats:
                values[earlier + int(stats[f"{prefix}num_updates"])] = float(stats[prefix + key])
    points, width = sorted(values.items()), max(1, len(values) // _LOSS_POINTS)
    windows = [points[i : i + width] for i in range(0, len(points), width)]
    means = [(window[-1][0], sum(value for _, value in window) / len(window)) for window in windows]
    return {f"update {update}: {value:.2f}": (update, value) for update, value in means}
