"""The stages from gold data and raw text to a noisy corpus."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fairseq_gec.errors import InputError
from fairseq_gec.models.files import SPELLING, SUBWORDS_FILE
from fairseq_gec.preprocess.clean import clean_sentences
from fairseq_gec.preprocess.confusion.patterns import mine, patterns_file
from fairseq_gec.preprocess.confusion.sets import write_confusions
from fairseq_gec.preprocess.corpus import Corpus, CorpusConfig
from fairseq_gec.preprocess.pairs import pairs_of, read_pairs, write_pairs
from fairseq_gec.preprocess.shards import Shards
from fairseq_gec.preprocess.subwords import train_subwords
from fairseq_gec.preprocess.workers import map_in_order
from fairseq_gec.recipes.data.confusion_stages import ConfusionStages
from fairseq_gec.recipes.data.inputs import Inputs
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.text.files import read_lines
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.progress import progress, say

PAIRS_FILE = "pairs.tsv"
_TEXT, _PATTERNS = "text.txt", "patterns.tsv"


class DataStages:
    def __init__(
        self, plan: Plan, recipe: Recipe, inputs: Callable[[], Inputs], subwords: Stage | None
    ) -> None:
        """`subwords` is a stage that has them already."""
        self._plan, self._recipe, self._inputs = plan, recipe, inputs
        self._given_subwords = subwords
        language, text, gold = recipe.language, recipe.text, recipe.gold
        tokenizer = [recipe.tokenizer.name, recipe.tokenizer.model and Path(recipe.tokenizer.model)]
        tokenizer += [language.code, *language.abbreviations]

        settings = [gold.ua_gec, gold.tokenized, gold.sentences, gold.held_out]
        settings += filter(None, (gold.most_held_out, recipe.adapts))
        files: list[Any] = [gold.files(), list(map(Path, gold.more))]
        if recipe.assessment.labels and recipe.assessment.trained_share:
            files.append([Path(recipe.assessment.labels), recipe.assessment.trained_share])
        self.gold = plan.add("gold", [*settings, files, tokenizer], self._gold)
        self.train, self.valid = (self.gold.folder / f"{name}.tsv" for name in ("train", "valid"))

        weighted = [(path, text.weight(path)) for path in text.files()]
        limits = [replace(text, path=None, weights={}, exclude=[], more=[]), language.alphabet]
        excluded = [Path(name) for name in (recipe.evaluation.m2, *text.exclude) if name]
        inputs_of_text = [self.gold, weighted, limits, excluded, recipe.evaluation.unlp_valid]
        self.text = plan.add("text", inputs_of_text, self._text)

        self.confusions = ConfusionStages(plan, recipe, self.text, self._clean_sample)

    @cached_property
    def subwords(self) -> Stage:
        inputs = [self.text, self._recipe.subwords]
        return self._given_subwords or self._plan.add("subwords", inputs, self._subwords)

    def add_spelling(self) -> Stage:
        language = self._recipe.language
        inputs = [self.text, language, patterns_file(language), self._recipe.spelling_words]
        inputs += map(Path, self._recipe.gold.spelling)
        return self._plan.add("spelling", inputs, self._spelling)

    def add_shards(self, phase: str, config: CorpusConfig) -> Stage:
        inputs = [self.subwords, *self._corpus_inputs(config)]
        stage = self._plan.add(f"{phase}-corpus", inputs, partial(self._shards, config))
        for n in range(config.shards):
            stage.jobs[f"shard{n}"] = partial(self._one_shard, config, stage.folder, n)
        return stage

    def add_pairs(self, phase: str, config: CorpusConfig) -> Stage:
        """The same corpus as one file of text, for models that have subwords of their own."""
        inputs = self._corpus_inputs(config)
        return self._plan.add(f"{phase}-pairs", inputs, partial(self._pairs, config))

    def _corpus_inputs(self, config: CorpusConfig) -> list[Any]:
        language = self._recipe.language
        noise = [self.text, self.confusions.inputs, patterns_file(language)]
        return [self.gold, language, config, noise if config.is_noised() else None]

    def confusion_files(self) -> dict[str, Path]:
        mined = (
            {"mined": self.gold.folder / _PATTERNS} if self.gold.record()["train_sentences"] else {}
        )
        return self.confusions.files | mined

    def _gold(self, folder: Path) -> dict[str, Any]:
        train, held_out = self._inputs().train, self._inputs().held_out
        write_pairs(self.train, pairs_of(train))
        write_confusions(folder / _PATTERNS, mine(read_pairs(self.train)))
        write_pairs(self.valid, pairs_of(held_out or train))
        return {"train_sentences": len(train), "held_out_sentences": len(held_out)}

    def _text(self, folder: Path) -> dict[str, Any]:
        recipe, excluded = self._recipe, self._inputs().excluded
        sentences = clean_sentences(
            recipe.text, recipe.language, recipe.tokenizer, excluded, recipe.cores
        )
        write_lines(folder / _TEXT, progress(sentences, "sentences", recipe.text.sentences))
        with (folder / _TEXT).open("rb") as text:
            return {"lines": sum(1 for _ in text)}

    def _clean_sample(self, count: int) -> Iterator[str]:
        """At most `count` sentences from all over the gold targets and the text."""
        targets = [target for _, target in read_pairs(self.train)]
        stride = max(1, (len(targets) + self.text.record()["lines"]) // count)
        with (self.text.folder / _TEXT).open(encoding="utf-8", newline="\n") as text:
            yield from map(str.rstrip, islice(chain(targets, text), 0, count * stride, stride))

    def _subwords(self, folder: Path) -> None:
        config = self._recipe.subwords
        # Gold sources hold the signs that only errors have, such as a hyphen for a dash.
        sources = (source for source, _ in read_pairs(self.train))
        sentences = chain(sources, self._clean_sample(config.sentences))
        words = Counter(chain.from_iterable(map(str.split, sentences)))
        train_subwords(folder / SUBWORDS_FILE, words, config.size)

    def _spelling(self, folder: Path) -> None:
        from fairseq_gec.recipes.data.spelling_fit import fit_spelling  # slow to import

        recipe, gold = (
            self._recipe,
            [*dict.fromkeys(read_pairs(self.train)), *self._inputs().spelling],
        )
        text = partial(read_lines, self.text.folder / _TEXT)
        model = fit_spelling(recipe.language, text, gold, recipe.spelling_words)
        SPELLING.write(model, folder)

    def _corpus(self, config: CorpusConfig) -> Corpus:
        text, lines = self.text.folder / _TEXT, self.text.record()["lines"]
        sources = self.confusions.sources
        return Corpus(config, self._recipe.language, sources, text, lines, self.train)

    def _pairs(self, config: CorpusConfig, folder: Path) -> None:
        corpus = self._corpus(config)
        blocks = (block for shard in range(config.shards) for block in corpus.blocks(shard))
        pairs = chain.from_iterable(map_in_order(corpus.worker, blocks, self._recipe.cores))
        write_pairs(folder / PAIRS_FILE, progress(pairs, "pairs", None))
        if not (folder / PAIRS_FILE).stat().st_size:
            raise InputError("A corpus would be empty: use more passes or more data.")

    def _writer(self, config: CorpusConfig, folder: Path) -> Shards:
        subwords = self.subwords.folder / SUBWORDS_FILE
        return Shards(self._corpus(config), self.valid, subwords, folder)

    def _one_shard(self, config: CorpusConfig, folder: Path, number: int) -> None:
        folder.mkdir(exist_ok=True)
        list(self._writer(config, folder).write(self._recipe.cores, [number]))

    def _shards(self, config: CorpusConfig, folder: Path) -> dict[str, Any]:
        shards = self._writer(config, folder)
        list(progress(shards.write(self._recipe.cores), "shards", config.shards))
        counts = shards.counts()
        if counts["too_long"]:
            say(f"Left out {counts['too_long']} pairs of more than {config.max_pieces} pieces.")
        return counts
