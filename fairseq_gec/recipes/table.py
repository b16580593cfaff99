"""A table: one recipe for each row, run in one folder so that the rows share their stages."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tabulate import tabulate

from fairseq_gec.config import CONF, compose_config, validated
from fairseq_gec.errors import InputError
from fairseq_gec.recipes.pipeline import Pipeline
from fairseq_gec.recipes.progress import say
from fairseq_gec.recipes.recipe import load_recipe
from fairseq_gec.recipes.report import ENSEMBLE, MEAN, gold_file, hypotheses_file
from fairseq_gec.scoring.scorer import Score, Scorer
from fairseq_gec.scoring.significance import p_value
from fairseq_gec.text.files import write_lines

_OWN_KEY = re.compile(r"[+~]*(output|only|inputs)\b")


@dataclass
class Row:
    overrides: list[str] = field(default_factory=list)
    recipe: str | None = None  # in place of the table's
    system: str = ENSEMBLE  # or the mean of the seeds
    published: float | None = None  # F0.5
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
    recall_by_tag: bool = False


class Table:
    def __init__(self, name: str, overrides: Sequence[str]) -> None:
        """The overrides that are not the table's own go to every row. A row's own win."""
        own = [override for override in overrides if _OWN_KEY.match(override)]
        own = [f"++{each}" if each.startswith("only=") else each for each in own]
        self._config = config = validated(TableConfig, compose_config(name, own, CONF / "table"))
        shared = [*config.overrides, *(each for each in overrides if not _OWN_KEY.match(each))]
        if not set(config.only) <= set(range(1, len(config.rows) + 1)):
            raise InputError(f"only must list numbers of rows, from 1 to {len(config.rows)}.")
        self.output = Path(config.output)
        self._pipelines = {
            label: Pipeline(
                load_recipe(
                    row.recipe or config.recipe, [*shared, *row.overrides, f"output={self.output}"]
                ),
                self.output / f"row{number}",
            )
            for number, (label, row) in enumerate(config.rows.items(), 1)
            if number in (config.only or [number])
        }
        self.is_dry_run = any(each.is_dry_run for each in self._pipelines.values())

    def commands(self) -> list[str]:
        return list(dict.fromkeys(c for each in self._pipelines.values() for c in each.commands()))

    def run(self) -> list[str]:
        rows: dict[str, Any] = {}
        firsts: dict[str, Score] = {}  # by signature: rows on other gold files do not compare
        for label, pipeline in self._pipelines.items():
            say(f"Row: {label}")
            pipeline.run()
            rows[label] = self._measure(self._config.rows[label], pipeline, firsts)
        lines = list(self._markdown(rows))
        write_lines(self.output / "table.json", [json.dumps(rows, ensure_ascii=False, indent=2)])
        write_lines(self.output / "table.md", lines)
        return lines

    def _measure(self, row: Row, pipeline: Pipeline, firsts: dict[str, Score]) -> dict[str, Any]:
        name, systems = list(pipeline.report()["scores"].items())[-1]
        measured = {**systems[row.system], "published_f05": row.published, "note": row.note}
        if row.system == MEAN:
            return measured
        folder, recipe = pipeline.evaluation.folder, pipeline.recipe
        scorer = Scorer(gold_file(folder, name), recipe.evaluation.metric, language=recipe.language)
        score = scorer.score(hypotheses_file(folder, name, systems[row.system]["hypothesis"]))
        first = firsts.setdefault(score.signature, score)
        measured["p_value"] = (
            None if first is score else p_value(first.judgements, score.judgements)
        )
        return measured | (scorer.breakdown(score).to_dict() if self._config.recall_by_tag else {})

    def _markdown(self, rows: dict[str, Any]) -> Iterator[str]:
        cells = [
            {
                "system": label,
                **{
                    a: 100 * row[b]
                    for a, b in (("P", "precision"), ("R", "recall"), ("F0.5", "f05"))
                },
                "95% interval": " – ".join(
                    f"{100 * x:.1f}" for x in row.get("intervals", {}).get("f05", ())
                ),
                "p": row.get("p_value"),
                "published F0.5": row["published_f05"],
                "note": row["note"],
            }
            for label, row in rows.items()
        ]
        used = [key for key in cells[0] if any(row[key] not in (None, "") for row in cells)]
        formats = [".3f" if key == "p" else ".2f" for key in used]
        table = [[row[key] for key in used] for row in cells]
        yield from (f"# {self._config.title}", "", tabulate(table, used, "github", formats), "")
        yield "p is the paired bootstrap's, against the first row that has the same gold."
        if self._config.recall_by_tag:
            by_tag = [row.get("by_gold_tag", {}) for row in rows.values()]
            table = [
                [tag, *(100 * each[tag]["recall"] if tag in each else None for each in by_tag)]
                for tag in dict.fromkeys(tag for each in by_tag for tag in each)
            ]
            yield from ("", tabulate(table, ["recall by gold tag", *rows], "github", ".1f"))
