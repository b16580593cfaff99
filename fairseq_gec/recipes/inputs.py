"""Reads and checks all that a recipe needs, before any long work starts."""

from dataclasses import dataclass
from pathlib import Path

from fairseq_gec.errors import InputError
from fairseq_gec.preprocess import ua_gec
from fairseq_gec.preprocess.gold import GoldSentence, hold_out, read_gold_files
from fairseq_gec.preprocess.noise import Materials
from fairseq_gec.preprocess.noise.spell import SpellNoise
from fairseq_gec.preprocess.speller import open_speller
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.scoring.errant import annotate
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.m2 import AnnotatedSentence, read_m2
from fairseq_gec.text.tokenizers import Tokenizer, build_tokenizer

HELD_OUT = "held-out"


@dataclass
class Inputs:
    tokenizer: Tokenizer
    train: list[GoldSentence]
    held_out: list[GoldSentence]
    evaluation_sets: dict[str, list[AnnotatedSentence]]


def read_inputs(recipe: Recipe) -> Inputs:
    language = recipe.language
    for path in recipe.text.files():
        next(read_lines(path), None)
    for noise in recipe.noise_sources():
        if isinstance(noise, SpellNoise):
            open_speller(language.aspell, noise.aspell_mode)
        noise.prepare(Materials(language, {}, []))
    tokenizer = build_tokenizer(recipe.tokenizer, language.code, language.abbreviations)

    if recipe.gold.files():
        gold = read_gold_files(recipe.gold, tokenizer)
    else:
        gold = ua_gec.read_train(recipe.gold.ua_gec)
    train, held_out = hold_out(gold[: recipe.gold.sentences], recipe.gold.held_out)
    if recipe.evaluation.tune_threshold and not held_out:
        raise InputError("evaluation.tune_threshold needs a gold.held_out above 0.")

    sets = {HELD_OUT: _annotated(held_out)} if held_out else {}
    if recipe.evaluation.m2:
        sets["m2"] = read_m2(Path(recipe.evaluation.m2))
    elif recipe.evaluation.unlp_valid:
        sets["unlp-valid"] = _annotated(ua_gec.read_unlp_valid(recipe.gold.ua_gec))
    if not sets:
        raise InputError("Nothing to score on: set gold.held_out or evaluation.m2.")
    return Inputs(tokenizer, train, held_out, sets)


def _annotated(sentences: list[GoldSentence]) -> list[AnnotatedSentence]:
    return [annotate(each.source.split(), map(str.split, each.references)) for each in sentences]
