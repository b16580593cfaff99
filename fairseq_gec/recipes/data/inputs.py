"""Reads and checks all that a recipe needs, before any long work starts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from fairseq_gec.assessment import labels
from fairseq_gec.assessment.rerankers import load_reranker
from fairseq_gec.errors import InputError
from fairseq_gec.hub import load_pretrained
from fairseq_gec.preprocess.confusion.round_trip_sets import read_round_trips
from fairseq_gec.preprocess.confusion.round_trips import translator_names
from fairseq_gec.preprocess.downloads import local_path
from fairseq_gec.preprocess.gold import ua_gec
from fairseq_gec.preprocess.gold.reading import hold_out, read_gold, read_more_gold, tokenized_gold
from fairseq_gec.preprocess.noise import Materials
from fairseq_gec.preprocess.noise.round_trip import RoundTripNoise
from fairseq_gec.preprocess.pairs import GoldSentence, Pair, pairs_of
from fairseq_gec.recipes.adaptation import with_replay
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.text.exercise_files import read_exercises
from fairseq_gec.text.exercises import as_pairs
from fairseq_gec.text.files import read_lines, suffix_of
from fairseq_gec.text.m2 import AnnotatedSentence, read_m2
from fairseq_gec.text.tokenizers import build_tokenizer

HELD_OUT = "held-out"


@dataclass
class Inputs:
    train: list[GoldSentence]
    held_out: list[GoldSentence]
    evaluation_sets: dict[str, list[AnnotatedSentence]]
    excluded: list[str]  # sentences that must not be in the text
    spelling: list[Pair]


def with_downloads(recipe: Recipe) -> Recipe:
    """The recipe with files in place of the names of public data."""
    text, gold, evaluation = recipe.text, recipe.gold, recipe.evaluation
    evaluation = replace(evaluation, m2=evaluation.m2 and local_path(evaluation.m2))
    more, exclude = (list(map(local_path, names)) for names in (gold.more, text.exclude))
    gold = replace(gold, path=gold.path and local_path(gold.path), more=more)
    text = replace(text, path=text.path and local_path(text.path), exclude=exclude)
    text = replace(text, more=list(map(local_path, text.more)))
    return replace(recipe, text=text, gold=gold, evaluation=evaluation)


def read_inputs(recipe: Recipe) -> Inputs:
    language, gold = recipe.language, recipe.gold
    for path in recipe.text.files():
        next(read_lines(path), None)
    _check_noise(recipe)
    if recipe.evaluation.oracle:
        load_reranker(recipe.evaluation.oracle)
    tokenizer = build_tokenizer(recipe.tokenizer, language.code, language.abbreviations)

    sentences = read_gold(gold, language, tokenizer)
    if not sentences and (recipe.train or not recipe.text.path):
        raise InputError(f"Set gold.path=..., the gold data for {language.code!r}.")
    train, held_out = (
        hold_out(sentences, gold.held_out, gold.most_held_out) if sentences else ([], [])
    )
    train += read_more_gold(gold.more, gold.tokenized, tokenizer)
    if recipe.assessment.labels:
        labelled = read_exercises(Path(recipe.assessment.labels))
        labels.check_enough(answer for each in labelled for answer in each.answers)
        trained, _ = labels.split(labelled, recipe.assessment.trained_share)
        train += tokenized_gold(as_pairs(trained), tokenizer)
    if recipe.adapts and train:
        train = with_replay(train, recipe, tokenizer, held_out)

    sets = {HELD_OUT: _annotated(held_out)} if held_out else {}
    if recipe.evaluation.m2:
        sets["m2"] = read_m2(Path(recipe.evaluation.m2))
    elif recipe.evaluation.unlp_valid:
        sets["unlp-valid"] = _annotated(ua_gec.read_unlp_valid(gold.ua_gec))
    if recipe.train and recipe.evaluation.tune_threshold and not held_out:
        raise InputError("evaluation.tune_threshold needs a gold.held_out above 0.")
    if recipe.train and not sets:
        raise InputError("Nothing to score on: set gold.held_out or evaluation.m2.")
    excluded = list(_texts(list(chain(*sets.values()))))
    excluded += (text for name in recipe.text.exclude for text in _read_texts(Path(name)))
    return Inputs(
        train,
        held_out,
        sets,
        excluded,
        pairs_of(read_more_gold(gold.spelling, gold.tokenized, tokenizer)),
    )


def _check_noise(recipe: Recipe) -> None:
    for noise in recipe.noise_sources().values():
        if not isinstance(noise, RoundTripNoise) or noise.path:
            noise.prepare(Materials(recipe.language))
        elif noise.translations:
            next(read_round_trips([Path(noise.translations)]), None)
        else:
            for name in translator_names(recipe.language):
                load_pretrained("AutoTokenizer", name)


def _annotated(sentences: list[GoldSentence]) -> list[AnnotatedSentence]:
    from fairseq_gec.scoring.errant import annotate  # slow, and a corpus without gold needs none

    return [annotate(each.source.split(), map(str.split, each.references)) for each in sentences]


def _texts(sentences: list[AnnotatedSentence]) -> Iterator[str]:
    return (" ".join(words) for each in sentences for words in (each.words, *each.references()))


def _read_texts(path: Path) -> Iterator[str]:
    if suffix_of(path) == ".m2":
        return _texts(read_m2(path))
    return (cell for line in read_lines(path) for cell in line.split("\t"))
