"""Any systems on one gold set: their scores, costs and significance, beside published results."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tabulate import tabulate

from fairseq_gec.benchmarks.systems import Run, run_apart, run_aspell, run_models
from fairseq_gec.errors import InputError
from fairseq_gec.models.names import is_transformers_model, path_of
from fairseq_gec.models.settings import Settings
from fairseq_gec.preprocess.confusion.speller import open_speller
from fairseq_gec.scoring.charts import LineChart
from fairseq_gec.scoring.html_report import Table, render_report
from fairseq_gec.scoring.published import results_on
from fairseq_gec.scoring.scorer import Scorer
from fairseq_gec.scoring.systems import System
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.progress import say

Records = list[dict[str, Any]]
ASPELL = "aspell"
FILES = ("quality.md", "quality.json", "quality.html")
_HEADERS = [
    "system",
    "P",
    "R",
    "F0.5",
    "95% interval",
    "p",
    "parameters",
    "disk MB",
    "sentences/s",
    "peak MB",
]


class Quality:
    def __init__(self, scorer: Scorer, gold_name: str, published: str | None) -> None:
        """`published` names the gold set in conf/published.yaml, if its hash does not."""
        self.scorer, self.gold_name = scorer, gold_name
        self.results = results_on(published, scorer.signature)

    def measure(
        self, names: Sequence[str], overrides: Sequence[str], folder: Path
    ) -> tuple[str, Records]:
        """The first name is the baseline. Writes FILES and the models' hypotheses."""
        settings = Settings.parse(overrides)
        files = {name: self.scorer.read(name) for name in names if _is_hypotheses(name)}
        models = {name: models_of(name) for name in names if name not in (*files, ASPELL)}
        runs = {name: Run(system.hypotheses) for name, system in files.items()}
        language, sources = self.scorer.language, [each.words for each in self.scorer.gold]
        names = list(dict.fromkeys([*names, *self._floor()]))
        for name in names:
            if name not in files:
                say(f"Running {name}")
                job = (run_models, models[name], settings) if name in models else (run_aspell,)
                runs[name] = run_apart(*job, language, sources)
        systems = [files.get(name) or System(name, runs[name].hypotheses) for name in names]
        return self._write(systems, [runs[name] for name in names], folder)

    def _floor(self) -> list[str]:
        try:
            open_speller(self.scorer.language.aspell, "normal")
        except InputError as error:
            say(f"Aspell, the floor, is left out. {error}")
            return []
        return [ASPELL]

    def _write(self, systems: list[System], runs: list[Run], folder: Path) -> tuple[str, Records]:
        scores = self.scorer.compare(systems)
        folder.mkdir(parents=True, exist_ok=True)
        rows: Records = []
        for number, (score, run) in enumerate(zip(scores, runs, strict=True), 1):
            costs = asdict(run)
            hypotheses = costs.pop("hypotheses")
            if run.sentences_per_second:
                write_lines(folder / f"system{number}.txt", hypotheses)
            rows.append(
                score.to_dict()
                | costs
                | self.scorer.breakdown(score).to_dict()
                | {"published": False}
            )
        records = rows + [asdict(result) | {"published": True} for result in self.results]
        main, by_type = self._tables(rows)
        title = f"Systems on {self.gold_name}"
        points = {
            row["hypothesis"]: {f"{speed:.1f} sentences/s": (speed, 100 * row["f05"])}
            for row in rows
            if (speed := row["sentences_per_second"])
        }
        charts = (
            [LineChart("Quality against speed", "sentences a second", "F0.5", points)]
            if points
            else []
        )
        page = render_report(title, self.scorer, systems, scores, charts, [main, by_type])
        notes = f"p is the paired bootstrap's, against {systems[0].name}. `{self.scorer.signature}`"
        contents = (
            [f"# {title}", _markdown(main), notes, f"## {by_type.title}", _markdown(by_type)],
            [json.dumps(records, ensure_ascii=False, indent=2)],
            [page],
        )
        for name, parts in zip(FILES, contents, strict=True):
            write_lines(folder / name, ["\n\n".join(parts)])
        return f"{_markdown(main)}\n\n{notes}", records

    def _tables(self, rows: Records) -> tuple[Table, Table]:
        cells = [list(_cells(row)) for row in rows]
        for result in self.results:
            measures = (
                _number(each, 100, 2) for each in (result.precision, result.recall, result.f05)
            )
            cells.append(
                [
                    f"{result.system} (published: {result.source})",
                    *measures,
                    "",
                    "",
                    _number(result.parameters, 1, 0),
                    "",
                    "",
                    "",
                ]
            )
        kinds = dict.fromkeys(
            k for row in rows for k, c in row["by_type"].items() if c["tp"] + c["fn"]
        )
        recalls = [
            [kind, *(_number(row["by_type"].get(kind, {}).get("recall"), 100, 1) for row in rows)]
            for kind in kinds
        ]
        names = [row["hypothesis"] for row in rows]
        return Table("Quality and cost", _HEADERS, cells), Table(
            "Recall by type", ["type", *names], recalls
        )


def _is_hypotheses(name: str) -> bool:
    path = path_of(name)
    return path.is_file() and not zipfile.is_zipfile(path)  # a checkpoint is a zip file


def models_of(name: str) -> list[str]:
    """A plus joins the members of an ensemble."""
    models = [name] if path_of(name).exists() else name.split("+")
    for model in models:
        if not (model and path_of(model).exists() or is_transformers_model(model)):
            raise InputError(f"{model or name} is neither a model nor a file of hypotheses.")
    return models


def _cells(row: dict[str, Any]) -> Iterator[str]:
    yield row["hypothesis"]
    yield from (_number(row[measure], 100, 2) for measure in ("precision", "recall", "f05"))
    yield " – ".join(_number(bound, 100, 1) for bound in row["intervals"]["f05"])
    yield _number(row["p_value"], 1, 3)
    yield _number(row["parameters"], 1, 0)
    yield _number(row["disk_bytes"], 1e-6, 1)
    yield _number(row["sentences_per_second"], 1, 1)
    yield _number(row["peak_memory_bytes"], 1e-6, 0)


def _number(value: float | None, scale: float, places: int) -> str:
    return "" if value is None else f"{scale * value:,.{places}f}"


def _markdown(table: Table) -> str:
    sides = ["left", *["right"] * (len(table.headers) - 1)] if table.rows else None
    return tabulate(table.rows, table.headers, "pipe", colalign=sides, disable_numparse=True)
