"""The stages that build confusion sets, for the sources of noise that were given none."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from fairseq_gec.hub import identity
from fairseq_gec.preprocess.confusion.round_trip_sets import extract, read_round_trips
from fairseq_gec.preprocess.confusion.round_trips import translate_in_parts, translator_names
from fairseq_gec.preprocess.confusion.sets import write_confusions
from fairseq_gec.preprocess.confusion.speller import AspellSets
from fairseq_gec.preprocess.noise import Noise
from fairseq_gec.preprocess.noise.round_trip import RoundTripNoise
from fairseq_gec.preprocess.noise.spell import SpellNoise
from fairseq_gec.preprocess.workers import batched, map_in_order
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.text.progress import progress

_SETS = "confusions.tsv"
_WORDS_PER_JOB = 500
_COUNTED_SENTENCES = 2_000_000  # enough to tell the frequent words


class ConfusionStages:
    def __init__(
        self, plan: Plan, recipe: Recipe, text: Stage, sample: Callable[[int], Iterator[str]]
    ) -> None:
        self._plan, self._recipe, self._text, self._sample = plan, recipe, text, sample
        self.sources: list[Noise] = []  # each with the path of its sets
        self.inputs: list[Any] = []  # all that decides their noise
        self.files: dict[str, Path] = {}  # the sets that are built here
        for name, source in recipe.noise_sources().items():
            origin: Stage | Path | None = None
            settings = source
            if isinstance(source, SpellNoise | RoundTripNoise):
                settings = replace(source, path=None)
                origin = Path(source.path) if source.path else self._add_stages(source)
            if isinstance(origin, Stage) and isinstance(source, SpellNoise | RoundTripNoise):
                self.files[name] = origin.folder / _SETS
                source = replace(source, path=str(self.files[name]))
            self.sources.append(source)
            self.inputs.append([type(source).__name__, settings, origin])

    def _add_stages(self, noise: SpellNoise | RoundTripNoise) -> Stage:
        language, add = self._recipe.language, self._plan.add
        if isinstance(noise, SpellNoise):
            asked = [language.aspell, noise.aspell_mode, noise.aspell_words, noise.suggestions]
            return add("confusions", [self._text, *asked], partial(self._ask_aspell, noise))
        trips: Stage | Path
        if noise.translations:
            trips = Path(noise.translations)
        else:
            inputs = [self._text, list(map(identity, translator_names(language))), noise.translate]
            trips = add("round-trips", inputs, partial(self._translate, noise))
        known = [language.alphabet, language.morphology, language.more_words]
        build = partial(self._extract, noise, trips)
        return add("round-trip-confusions", [trips, known, noise.filters], build)

    def _ask_aspell(self, noise: SpellNoise, folder: Path) -> dict[str, Any]:
        language, sentences = self._recipe.language, self._sample(_COUNTED_SENTENCES)
        counts = Counter(chain.from_iterable(sentence.lower().split() for sentence in sentences))
        words = [w for w, _ in counts.most_common() if language.is_own_word(w)][
            : noise.aspell_words
        ]
        ask = partial(AspellSets, language, noise.aspell_mode, noise.suggestions)
        jobs = list(batched(words, _WORDS_PER_JOB))
        parts = progress(map_in_order(ask, jobs, self._recipe.cores), "batches", len(jobs))
        write_confusions(folder / _SETS, chain.from_iterable(parts))
        return {"words": len(words)}

    def _translate(self, noise: RoundTripNoise, folder: Path) -> dict[str, Any]:
        recipe, config = self._recipe, noise.translate
        sentences = list(self._sample(config.sentences))
        gpu = recipe.count_gpus() > 0
        with progress(None, "sentences", len(sentences)) as bar:
            for done in translate_in_parts(sentences, recipe.language, config, folder, gpu):
                bar.update(done)
        return {"sentences": len(sentences)}

    def _extract(self, noise: RoundTripNoise, trips: Stage | Path, folder: Path) -> dict[str, Any]:
        files = sorted(trips.folder.glob("part*.tsv")) if isinstance(trips, Stage) else [trips]
        lines = progress(read_round_trips(files), "sentences", None)
        rows = list(extract(lines, self._recipe.language, noise.filters))
        write_confusions(folder / _SETS, rows)
        return {"words": len({right for right, _, _ in rows}), "replacements": len(rows)}
