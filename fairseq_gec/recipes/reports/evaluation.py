"""Scores each seed and their ensemble, and writes the model folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairseq_gec.assessment.rerankers import Candidate, load_reranker
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.models.settings import Settings
from fairseq_gec.recipes.data.inputs import HELD_OUT
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.reports.report import (
    ORACLE,
    PAGE,
    SIGNIFICANT,
    START,
    gold_file,
    hypotheses_file,
)
from fairseq_gec.recipes.training.system import System
from fairseq_gec.recipes.training.training_log import training_charts
from fairseq_gec.scoring.html_report import render_report
from fairseq_gec.scoring.scorer import Scorer
from fairseq_gec.scoring.systems import System as Output
from fairseq_gec.text.edits import apply_to_words
from fairseq_gec.text.m2 import AnnotatedSentence, format_m2
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.progress import progress

Gold = Sequence[AnnotatedSentence]
_FEWEST_ERRORS = 200  # in the held-out slice
_ORACLE_HYPOTHESES = 7


def evaluate(recipe: Recipe, system: System, sets: dict[str, Any], folder: Path) -> dict[str, Any]:
    device = "cpu" if recipe.gpus == 0 else recipe.decode.device
    decode = replace(recipe.decode, threshold=0.0, device=device)
    members = system.export(folder / "model", decode)
    metric, language = recipe.evaluation.metric, recipe.language
    scorers = {name: Scorer(gold, metric, language=language) for name, gold in sets.items()}

    outputs: dict[str, list[Output]] = {name: [] for name in sets}
    thresholds = dict.fromkeys(members, recipe.decode.threshold)
    if recipe.adaptation and recipe.start:  # first, so that the others are tested against it
        settings = replace(Settings.parse(), decode=replace(recipe.decode, device=device))
        start = SentenceCorrector.load(recipe.start, settings)
        for name, gold in sets.items():
            outputs[name].append(Output(START, at_any_threshold(start, gold)(0.0)))
        thresholds[START] = recipe.decode.threshold
    for member, corrector in progress(members.items(), "systems", len(members)):
        corrected = {name: at_any_threshold(corrector, gold) for name, gold in sets.items()}
        if recipe.evaluation.tune_threshold:
            thresholds[member] = _tuned(recipe, scorers[HELD_OUT], corrected[HELD_OUT])
        for name, at in corrected.items():
            outputs[name].append(Output(member, at(thresholds[member]), at_threshold=at))
    system.store(folder / "model", {m: replace(decode, threshold=thresholds[m]) for m in members})
    last, first_member = list(sets)[-1], next(iter(members.values()))
    if recipe.evaluation.oracle:
        reranked = _rerank(first_member, sets[last], recipe.evaluation.oracle)
        outputs[last].append(Output(ORACLE, reranked))

    tables = {}
    for name, scorer in scorers.items():
        write_lines(gold_file(folder, name), (line for s in scorer.gold for line in format_m2(s)))
        for output in outputs[name]:
            write_lines(hypotheses_file(folder, name, output.name), output.hypotheses)
        scores = scorer.compare(outputs[name])
        tables[name] = {
            s.name: s.to_dict() | {"threshold": thresholds.get(s.name, 0.0)} for s in scores
        }
    # The page is about the last set: the user's own, where there is one.
    title = f"{recipe.model_name()} on {recipe.evaluation.m2 or last}"
    phases = {f"seed {seed}": [s.folder for s in stages] for seed, stages in system.stages.items()}
    page = render_report(title, scorers[last], outputs[last], scores, training_charts(phases))
    write_lines(folder / PAGE, [page])
    return {"scores": tables, "parameters": first_member.backends[0].parameters}


def _tuned(recipe: Recipe, scorer: Scorer, at: Callable[[float], list[str]]) -> float:
    """A trained model's own threshold moves only on enough evidence."""
    curve, own = scorer.curve(Output("", [], at_threshold=at)), recipe.decode.threshold
    best = max(curve, key=lambda threshold: curve[threshold].f05)
    if not recipe.adapts:
        return best
    kept, moved = scorer.compare([Output("", at(each)) for each in (own, best)])
    is_enough = kept.tp + kept.fn >= _FEWEST_ERRORS and moved.f05 > kept.f05
    return best if is_enough and (moved.p_value or 1) < SIGNIFICANT else own


def at_any_threshold(corrector: SentenceCorrector, gold: Gold) -> Callable[[float], list[str]]:
    """Decode once. The result gives the corrected sentences at any threshold."""
    sources = [each.words for each in gold]
    found = list(zip(sources, corrector.best(sources), strict=True))
    return lambda threshold: [
        " ".join(apply_to_words(words, (edit for edit in edits if edit.confidence >= threshold)))
        for words, edits in found
    ]


def _rerank(corrector: SentenceCorrector, gold: Gold, reranker: dict[str, Any]) -> list[str]:
    """Choose among the hypotheses with the help of a reference, which no real use has."""
    lists = corrector.nbest([each.words for each in gold], _ORACLE_HYPOTHESES)
    candidates = [
        [Candidate.of(each.words, edits, each.references()[0]) for _, edits in options]
        for each, options in zip(gold, lists, strict=True)
    ]
    orders = load_reranker(reranker).orders(candidates)
    return [each[order[0]].hypothesis for each, order in zip(candidates, orders, strict=True)]
