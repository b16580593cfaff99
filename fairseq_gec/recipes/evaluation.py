"""Scores each seed and their ensemble, and writes the model folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairseq_gec.decoding.corrector import Corrector
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.settings import CorrectConfig
from fairseq_gec.recipes.inputs import HELD_OUT
from fairseq_gec.recipes.progress import progress
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.report import ENSEMBLE, PAGE, gold_file, hypotheses_file
from fairseq_gec.scoring.charts import LineChart
from fairseq_gec.scoring.html_report import render_report
from fairseq_gec.scoring.scorer import Scorer
from fairseq_gec.scoring.systems import System
from fairseq_gec.text.edits import apply_to_words
from fairseq_gec.text.files import write_lines
from fairseq_gec.text.m2 import AnnotatedSentence, format_m2
from fairseq_gec.text.tokenizers import TokenizerConfig



def evaluate(
    recipe: Recipe,
    checkpoints: list[Path],
    sets: dict[str, list[AnnotatedSentence]],
    training_charts: list[LineChart],
    folder: Path,
) -> dict[str, Any]:
    # Scored as read back from the folder, whose weights have half precision.
    Ensemble.load(checkpoints).save(folder / "model")
    ensemble = Ensemble.load([folder / "model"])
    members = {f"seed {seed}": ensemble.member(i) for i, seed in enumerate(recipe.seeds)}
    if len(members) > 1:
        members[ENSEMBLE] = ensemble
    device = "cpu" if recipe.gpus == 0 else recipe.decode.device
    decode = replace(recipe.decode, threshold=0.0, device=device)
    scorers = {name: Scorer(gold, recipe.evaluation.metric, language=recipe.language) for name, gold in sets.items()}

    systems: dict[str, list[System]] = {name: [] for name in sets}
    thresholds = dict.fromkeys(members, recipe.decode.threshold)
    for member, models in progress(members.items(), "systems", len(members)):
        corrector = Corrector(models, CorrectConfig(decode, TokenizerConfig()))
        outputs = {name: _correct(corrector, gold) for name, gold in sets.items()}
        if recipe.evaluation.tune_threshold:
            curve = scorers[HELD_OUT].curve(System(member, [], at_threshold=outputs[HELD_OUT]))
            thresholds[member] = max(curve.items(), key=lambda point: point[1].f05)[0]
        for name, output in outputs.items():
            systems[name].append(System(member, output(thresholds[member]), at_threshold=output))
    # The last member is the whole folder, so the threshold is its own.
    stored = replace(decode, threshold=thresholds[member]).stored()
    replace(ensemble, decode=stored).save(folder / "model")

    tables = {}
    for name, scorer in scorers.items():
        write_lines(gold_file(folder, name), (line for s in scorer.gold for line in format_m2(s)))
        for system in systems[name]:
            write_lines(hypotheses_file(folder, name, system.name), system.hypotheses)
        scores = scorer.compare(systems[name])
        tables[name] = {s.name: s.to_dict() | {"threshold": thresholds[s.name]} for s in scores}
    # The page is about the last set: the user's own, where there is one.
    title = f"{recipe.model['arch']} on {recipe.evaluation.m2 or name}"
    write_lines(
        folder / PAGE, [render_report(title, scorer, systems[name], scores, training_charts)]
    )
    parameters = sum(weight.numel() for weight in ensemble.models[0].parameters())
    return {"scores": tables, "parameters": parameters}


def _correct(
    corrector: Corrector, gold: Sequence[AnnotatedSentence]
) -> Callable[[float], list[str]]:
    """Decode once. The result gives the corrected sentences at any threshold."""
    corrections = corrector.correct([" ".join(each.words) for each in gold], tokenized=True)
    return lambda threshold: [
        " ".join(apply_to_words(c.words, (e for e in c.word_edits if e.confidence >= threshold)))
        for c in corrections
    ]
