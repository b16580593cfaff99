"""Scores each seed and their ensemble, and writes the model folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fairseq_gec.decoding.corrector import Corrector
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.settings import CorrectConfig
from fairseq_gec.recipes.inputs import HELD_OUT
from fairseq_gec.recipes.progress import progress
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.scoring.errant import score
from fairseq_gec.text.edits import Edit, apply_to_words
from fairseq_gec.text.files import write_lines
from fairseq_gec.text.m2 import AnnotatedSentence, format_m2
from fairseq_gec.text.tokenizers import TokenizerConfig

ENSEMBLE = "ensemble"
_THRESHOLDS = [step / 20 for step in range(19)]


def evaluate(
    recipe: Recipe, checkpoints: list[Path], sets: dict[str, list[AnnotatedSentence]], folder: Path
) -> dict[str, Any]:
    # Scored as read back from the folder, whose weights have half precision.
    Ensemble.load(checkpoints).save(folder / "model")
    ensemble = Ensemble.load([folder / "model"])
    systems = {f"seed {seed}": ensemble.member(i) for i, seed in enumerate(recipe.seeds)}
    if len(systems) > 1:
        systems[ENSEMBLE] = ensemble
    decode = replace(recipe.decode, threshold=0.0)
    if recipe.gpus == 0:
        decode = replace(decode, device="cpu")

    scores: dict[str, dict[str, Any]] = {name: {} for name in sets}
    threshold = recipe.decode.threshold
    for system, models in progress(systems.items(), "systems", len(systems)):
        corrector = Corrector(models, CorrectConfig(decode, TokenizerConfig()))
        edits = {name: _propose(corrector, gold) for name, gold in sets.items()}
        if recipe.evaluation.tune_threshold:
            threshold = _best_threshold(sets[HELD_OUT], edits[HELD_OUT])
        for name, gold in sets.items():
            hypotheses = _apply(gold, edits[name], threshold)
            write_lines(folder / f"{name}.{system.replace(' ', '')}.txt", map(" ".join, hypotheses))
            scores[name][system] = {**score(gold, hypotheses).to_dict(), "threshold": threshold}

    for name, gold in sets.items():
        write_lines(folder / f"{name}.m2", (line for each in gold for line in format_m2(each)))
    # The last system is the whole folder, so the threshold is its own.
    replace(ensemble, decode=replace(decode, threshold=threshold).stored()).save(folder / "model")
    parameters = sum(weight.numel() for weight in ensemble.models[0].parameters())
    return {"scores": scores, "parameters": parameters}


def _propose(corrector: Corrector, gold: list[AnnotatedSentence]) -> list[list[Edit]]:
    corrections = corrector.correct([" ".join(each.words) for each in gold], tokenized=True)
    return [correction.word_edits for correction in corrections]


def _apply(
    gold: list[AnnotatedSentence], edits: list[list[Edit]], threshold: float
) -> list[list[str]]:
    return [
        apply_to_words(sentence.words, (edit for edit in proposed if edit.confidence >= threshold))
        for sentence, proposed in zip(gold, edits, strict=True)
    ]


def _best_threshold(gold: list[AnnotatedSentence], edits: list[list[Edit]]) -> float:
    return max(_THRESHOLDS, key=lambda each: score(gold, _apply(gold, edits, each)).f05)
