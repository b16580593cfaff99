"""A table: one recipe for each row, run in one folder so that the rows share their stages."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tabulate import tabulate

from fairseq_gec.config import CONF, compose_config, overrides_under, validated
from fairseq_gec.errors import InputError
from fairseq_gec.recipes.launcher import Launcher
from fairseq_gec.recipes.pipeline import Pipeline
from fairseq_gec.recipes.recipe import Recipe, load_recipe
from fairseq_gec.recipes.reports.report import ENSEMBLE, MEAN, gold_file, hypotheses_file
from fairseq_gec.scoring.published import results_on
from fairseq_gec.scoring.scorer import Score, Scorer
from fairseq_gec.scoring.significance import p_value
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.progress import say


@dataclass
class Row:
    overrides: list[str] = field(default_factory=list)
    recipe: str | None = None  # in place of the table's
    system: str | None = None  # in place of the table's
    note: str = ""


@dataclass
class TableConfig:
    title: str
    output: str
    recipe: str
    rows: dict[str, Row]
    overrides: list[str] = field(default_factory=list)
    inputs: dict[str, Any] = field(default_factory=dict)  # what the rows' overrides refer to
    only: list[int] = field(default_factory=list)  # numbers of the rows to run; empty: all
    system: str = ENSEMBLE  # or mean, or oracle
    published: str | None = None  # the gold set in conf/published.yaml that has the rows
    recall_by_tag: bool = False


class Table:
    def __init__(
        self, name: str, overrides: Sequence[str], launcher: Launcher | None = None
    ) -> None:
        """The overrides that are not the table's own go to every row. A row's own win."""
        own = overrides_under(overrides, "output=", "only=", "inputs.")
        values = [f"++{each}" if each.startswith("only=") else each for each in own]
        self._config = config = validated(TableConfig, compose_config(name, values, CONF / "table"))
        shared = [*config.overrides, *(each for each in overrides if each not in own)]
        if not set(config.only) <= set(range(1, len(config.rows) + 1)):
            raise InputError(f"only must list numbers of rows, from 1 to {len(config.rows)}.")
        self.output, self._name = Path(config.output), name
        self._pipelines = {
            label: Pipeline(
                self._recipe(row, shared), self.output / name / f"row{number}", launcher
            )
            for number, (label, row) in enumerate(config.rows.items(), 1)
            if number in (config.only or [number])
        }
        self.is_dry_run = any(each.is_dry_run for each in self._pipelines.values())

    def _recipe(self, row: Row, shared: list[str]) -> Recipe:
        name, own = row.recipe or self._config.recipe, [*row.overrides, f"output={self.output}"]
        # What is set for a model or a source of noise concerns the rows that have it.
        optional = overrides_under(shared, "noise.", "model.", "baseline.")
        recipe = load_recipe(name, [*(each for each in shared if each not in optional), *own])
        parts = [
            "baseline." if recipe.baseline else "model.",
            *(f"noise.{n}" for n in recipe.noise),
        ]
        lacking = [each for each in optional if not overrides_under([each], *parts)]
        if lacking == optional:
            return recipe
        return load_recipe(name, [*(each for each in shared if each not in lacking), *own])

    def commands(self) -> list[str]:
        return list(dict.fromkeys(c for each in self._pipelines.values() for c in each.commands()))

    def run(self) -> list[str]:
        rows: dict[str, Any] = {}
        firsts: dict[str, Score] = {}  # by signature: rows on other gold files do not compare
        for label, pipeline in self._pipelines.items():
            say(f"Row: {label}")
            pipeline.run()
            rows[label] = self._measure(label, pipeline, firsts)
        lines = list(self._markdown(rows))
        write_lines(
            self.output / f"{self._name}.json", [json.dumps(rows, ensure_ascii=False, indent=2)]
        )
        write_lines(self.output / f"{self._name}.md", lines)
        return lines

    def _measure(self, label: str, pipeline: Pipeline, firsts: dict[str, Score]) -> dict[str, Any]:
        row = self._config.rows[label]
        system = row.system or self._config.system
        name, systems = list(pipeline.report()["scores"].items())[-1]
        published = {result.system: result.f05 for result in results_on(self._config.published)}
        measured = {**systems[system], "published_f05": published.get(label), "note": row.note}
        if system == MEAN:
            return measured
        folder, recipe = pipeline.evaluation.folder, pipeline.recipe
        scorer = Scorer(gold_file(folder, name), recipe.evaluation.metric, language=recipe.language)
        score = scorer.score(hypotheses_file(folder, name, systems[system]["hypothesis"]))
        first = firsts.setdefault(score.signature, score)
        measured["p_value"] = (
            None if first is score else p_value(first.judgements, score.judgements)
        )
        return measured | (scorer.breakdown(score).to_dict() if self._config.recall_by_tag else {})

    def _markdown(self, rows: dict[str, Any]) -> Iterator[str]:
        cells = [_cells(label, row) for label, row in rows.items()]
        used = [key for key in cells[0] if any(row[key] for row in cells)]
        table = tabulate(
            [[row[key] for key in used] for row in cells], used, "github", disable_numparse=True
        )
        yield from (f"# {self._config.title}", "", table, "")
        yield "p is the paired bootstrap's, against the first row that has the same gold."
        if self._config.recall_by_tag:
            by_tag = [row.get("by_gold_tag", {}) for row in rows.values()]
            recalls = [
                [tag, *(100 * each[tag]["recall"] if tag in each else None for each in by_tag)]
                for tag in dict.fromkeys(tag for each in by_tag for tag in each)
            ]
            yield from ("", tabulate(recalls, ["recall by gold tag", *rows], "github", ".1f"))


def _cells(label: str, row: dict[str, Any]) -> dict[str, str]:
    measures = {"P": row["precision"], "R": row["recall"], "F0.5": row["f05"]}
    interval = row.get("intervals", {}).get("f05", ())
    return {
        "system": label,
        **{name: f"{100 * value:.2f}" for name, value in measures.items()},
        "95% interval": " – ".join(f"{100 * bound:.1f}" for bound in interval),
        "p": f"{row['p_value']:.3f}" if row.get("p_value") else "",
        "published F0.5": f"{100 * row['published_f05']:.2f}" if row["published_f05"] else "",
        "note": row["note"],
    }
