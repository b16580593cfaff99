"""A run's report: each seed, their mean and the ensemble."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from fairseq_gec.recipes.data.inputs import HELD_OUT
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.training.system import ENSEMBLE

_MEASURES = ("precision", "recall", "f05")
MEAN, ORACLE, START = "mean", "oracle", "start"
SIGNIFICANT = 0.05
PAGE = "report.html"


def gold_file(folder: Path, gold: str) -> Path:
    return folder / f"{gold}.m2"


def hypotheses_file(folder: Path, gold: str, system: str) -> Path:
    return folder / f"{gold}.{system.replace(' ', '')}.txt"


def with_means(scores: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Put the seeds' mean before the ensemble, which for one seed is that seed."""
    tables = {}
    for name, systems in scores.items():
        seeds = {
            system: row
            for system, row in systems.items()
            if system not in (ENSEMBLE, ORACLE, START)
        }
        means = {measure: mean(row[measure] for row in seeds.values()) for measure in _MEASURES}
        start = {START: systems[START]} if START in systems else {}
        tables[name] = {**start, **seeds, MEAN: means, ENSEMBLE: [*seeds.values()][0], **systems}
    return tables


def markdown(report: dict[str, Any], recipe: Recipe) -> Iterator[str]:
    uses = {
        "checkpoints": recipe.finetune.keep == "best",
        "thresholds": recipe.evaluation.tune_threshold,
    }
    used = " and ".join(name for name, is_used in uses.items() if is_used)
    titles = {
        HELD_OUT: "Held out of the gold training data"
        + f" (also used to select {used})" * bool(used),
        "m2": str(recipe.evaluation.m2),
        "unlp-valid": f"UNLP valid, {recipe.gold.ua_gec} (gold edits made by alignment)",
    }
    yield f"# {recipe.model_name()}, {report['parameters']:,} parameters a model"
    for name, systems in report["scores"].items():
        yield from ("", f"## {titles[name]}", "")
        yield "| system   |      P |      R |   F0.5 | threshold |"
        yield "|----------|-------:|-------:|-------:|----------:|"
        for system, row in systems.items():
            cells = " | ".join(f"{100 * row[measure]:6.2f}" for measure in _MEASURES)
            yield f"| {system:8} | {cells} | {row.get('threshold', ''):9} |"
        if START in systems:
            yield from ("", _against_start(systems[START], systems[ENSEMBLE]))
        if ORACLE in systems:
            yield from ("", "The oracle re-ranks with the references, which no real use has.")
        yield from ("", f"`{systems[ENSEMBLE]['signature']}`")


def _against_start(start: dict[str, Any], result: dict[str, Any]) -> str:
    def described(row: dict[str, Any]) -> str:
        low, high = row["intervals"]["f05"]
        return f"{100 * row['f05']:.1f} (95% interval {100 * low:.1f} to {100 * high:.1f})"

    verdict = "is no better than the start, as far as these sentences show"
    if result["p_value"] < SIGNIFICANT and result["f05"] != start["f05"]:
        verdict = f"is {'better' if result['f05'] > start['f05'] else 'WORSE'} than the start"
    figures = f"F0.5 {described(result)} against {described(start)}, p = {result['p_value']:.2f}"
    return f"**The result {verdict}:** {figures}."
