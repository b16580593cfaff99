"""What `fairseq-train` prints: progress while it runs, and curves afterwards."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from fairseq_gec.recipes.progress import progress
from fairseq_gec.scoring.charts import LineChart, Point
from fairseq_gec.text.files import read_lines

LOG_FILE = "train.log"
_LOSS_POINTS = 60


def _statistics(line: str) -> dict[str, Any]:
    _, found, rest = line.partition('{"epoch"')
    try:
        return dict(json.loads(found + rest))
    except ValueError:
        return {}


def follow(lines: Iterable[str], folder: Path, updates: int, later_updates: int) -> str:
    """Keep the log and show progress. `later_updates` count towards the time left.

    Returns the last line, which names the cause of a failure.
    """
    line, shown, bar = "", {}, None
    with ExitStack() as stack:
        log = stack.enter_context((folder / LOG_FILE).open("a", buffering=1, encoding="utf-8"))
        for line in lines:
            log.write(line)
            stats = _statistics(line)
            if "valid_f05" in stats:
                shown["F0.5"] = stats["valid_f05"]
            if "num_updates" not in stats:
                continue
            done, shown["loss"] = int(stats["num_updates"]), stats["loss"]
            if bar is None:
                bar = progress(None, "updates", updates, initial=done, smoothing=0)
                stack.enter_context(bar)
            if later_updates and done > bar.initial:
                pace = bar.format_dict["elapsed"] / (done - bar.initial)
                left = updates - done + later_updates
                shown["all training left"] = bar.format_interval(pace * left)
            bar.set_postfix(shown, refresh=False)
            bar.update(done - bar.n)
    return line.strip()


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
