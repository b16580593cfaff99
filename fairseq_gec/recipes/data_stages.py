"""The stages from gold data and raw text to binarized shards."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fairseq_gec.preprocess.clean import clean_sentences
from fairseq_gec.preprocess.confusions import ask_aspell, frequent_words, write_confusions
from fairseq_gec.preprocess.noise.spell import SpellNoise
from fairseq_gec.preprocess.pairs import read_pairs, write_pairs
from fairseq_gec.preprocess.shards import CorpusConfig, Ingredients, write_shard
from fairseq_gec.preprocess.subwords import train_subwords
from fairseq_gec.recipes.inputs import Inputs
from fairseq_gec.recipes.progress import in_parallel, progress, say
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.text.files import read_lines, write_lines
from fairseq_gec.text.vocabulary import SUBWORDS_FILE

_TRAIN, _VALID, _TEXT, _CONFUSIONS = "train.tsv", "valid.tsv", "text.txt", "confusions.tsv"
_WORDS_PER_JOB = 2000


class DataStages:
    def __init__(self, plan: Plan, recipe: Recipe, inputs: Callable[[], Inputs]) -> None:
        self._plan, self._recipe, self._inputs = plan, recipe, inputs
        self._cores = recipe.cores or os.cpu_count() or 1
        language, text, gold = recipe.language, recipe.text, recipe.gold
        tokenizer = [recipe.tokenizer.name, recipe.tokenizer.model and Path(recipe.tokenizer.model)]

        settings = [gold.ua_gec, gold.tokenized, gold.sentences, gold.held_out]
        self.gold = plan.add("gold", [*settings, gold.files(), tokenizer, language], self._gold)

        files = [(path, text.weight(path)) for path in text.files()]
        limits = replace(text, path=None, weights={})
        excluded = [
            recipe.evaluation.m2 and Path(recipe.evaluation.m2),
            recipe.evaluation.unlp_valid,
        ]
        self.text = plan.add("text", [self.gold, files, limits, excluded], self._text)

        self.confusions: Stage | None = None
        spell = next((n for n in recipe.noise_sources() if isinstance(n, SpellNoise)), None)
        if spell:
            asked = [spell.aspell_mode, spell.aspell_words, spell.suggestions]
            build = partial(self._confusions, spell)
            self.confusions = plan.add("confusions", [self.text, *asked], build)

        self.subwords = plan.add("subwords", [self.text, recipe.subwords], self._subwords)

    def add_corpus(self, phase: str, corpus: CorpusConfig) -> Stage:
        inputs = [self.subwords, self.confusions, self._recipe.noise, corpus]
        return self._plan.add(f"{phase}-corpus", inputs, partial(self._corpus, corpus))

    def _gold(self, folder: Path) -> dict[str, Any]:
        train, held_out = self._inputs().train, self._inputs().held_out
        write_pairs(folder / _TRAIN, train)
        write_pairs(folder / _VALID, held_out or train)
        return {"train_sentences": len(train), "held_out_sentences": len(held_out)}

    def _text(self, folder: Path) -> dict[str, Any]:
        recipe, inputs = self._recipe, self._inputs()
        excluded = (
            " ".join(words)
            for sentence in chain(*inputs.evaluation_sets.values())
            for words in (sentence.words, *sentence.references())
        )
        sentences = clean_sentences(recipe.text, recipe.language, inputs.tokenizer, excluded)
        counted = progress(sentences, "sentences", recipe.text.sentences)
        write_lines(folder / _TEXT, counted)
        return {"lines": sum(1 for _ in read_lines(folder / _TEXT))}

    def _clean_sample(self, count: int | None = None) -> Iterator[str]:
        """The gold targets, and about `count` lines from all over the text."""
        stride = max(1, self.text.record()["lines"] // count) if count else 1
        yield from (target for _, target in read_pairs(self.gold.folder / _TRAIN))
        yield from islice(read_lines(self.text.folder / _TEXT), 0, None, stride)

    def _confusions(self, spell: SpellNoise, folder: Path) -> dict[str, Any]:
        language = self._recipe.language
        words = frequent_words(self._clean_sample(), language, spell.aspell_words)
        jobs = [words[i : i + _WORDS_PER_JOB] for i in range(0, len(words), _WORDS_PER_JOB)]
        ask = partial(ask_aspell, language=language, mode=spell.aspell_mode, size=spell.suggestions)
        parts = in_parallel(ask, jobs, self._cores, "batches")
        write_confusions(folder / _CONFUSIONS, {k: v for part in parts for k, v in part.items()})
        return {"words": len(words)}

    def _subwords(self, folder: Path) -> None:
        config = self._recipe.subwords
        # Gold sources hold the signs that only errors have, such as a hyphen for a dash.
        sources = (source for source, _ in read_pairs(self.gold.folder / _TRAIN))
        sentences = chain(sources, self._clean_sample(config.sentences))
        train_subwords(folder / SUBWORDS_FILE, sentences, config.size)

    def _corpus(self, corpus: CorpusConfig, folder: Path) -> dict[str, Any]:
        ingredients = Ingredients(
            self._recipe.language,
            self._recipe.noise_sources(),
            text=self.text.folder / _TEXT,
            train=self.gold.folder / _TRAIN,
            valid=self.gold.folder / _VALID,
            confusions=self.confusions.folder / _CONFUSIONS if self.confusions else None,
            subwords=self.subwords.folder / SUBWORDS_FILE,
        )
        write = partial(
            write_shard,
            parent=folder,
            ingredients=ingredients,
            corpus=corpus,
            text_size=self.text.record()["lines"],
        )
        counts = in_parallel(write, range(corpus.shards), self._cores, "shards")
        pairs, too_long = map(sum, zip(*counts, strict=True))
        if too_long:
            say(f"Left out {too_long} pairs of more than {corpus.max_pieces} pieces.")
        return {"pairs": pairs, "too_long": too_long}
