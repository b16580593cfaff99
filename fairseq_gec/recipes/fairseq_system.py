"""The stages of models that fairseq trains from scratch."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fairseq_gec.decoding import model_folder
from fairseq_gec.decoding.committee import Committee
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.fairseq_voter import FairseqVoter
from fairseq_gec.decoding.settings import CorrectConfig, DecodeConfig
from fairseq_gec.languages.spelling_model import SPELLING_FILE, SpellingModel
from fairseq_gec.recipes.data_stages import DataStages
from fairseq_gec.recipes.recipe import Phase, Recipe
from fairseq_gec.recipes.report import ENSEMBLE
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.recipes.start import Start
from fairseq_gec.recipes.system import System
from fairseq_gec.recipes.training import Training


class FairseqSystem(System):
    def __init__(self, plan: Plan, recipe: Recipe, data: DataStages, start: Start | None) -> None:
        super().__init__(plan, recipe)
        if recipe.spelling_words:
            self.spelling = data.add_spelling()
        elif start and start.has_spelling:
            self.spelling = start.stage
        self._corpora = {
            name: data.add_shards(name, p.corpus) for name, p in recipe.phases().items()
        }
        if start:
            self.checkpoints = {seed: start.checkpoint(n) for n, seed in enumerate(recipe.seeds)}
        self._add_trainings([start.stage] if start else [])

    def _add_training(
        self, name: str, phase: Phase, seed: int, earlier: list[Any], start: Path | None, later: int
    ) -> tuple[Stage, Path]:
        corpus = self._corpora[name]
        training = Training(self._recipe, phase, seed, corpus.folder, start)
        # `keep` changes what starts from this stage, but not the stage.
        inputs = [corpus, earlier, self._recipe.model, replace(phase, keep="last"), seed]
        if self._recipe.start and start:
            inputs.append(start.name)  # which of an ensemble's models
        run = partial(training.run, later_updates=later)
        stage = self._plan.add(f"{name}-seed{seed}", inputs, run)
        training.check(stage.folder)
        self.commands.append(["fairseq-train", *training.arguments(stage.folder)])
        return stage, stage.folder / f"checkpoint_{phase.keep}.pt"

    def export(self, model: Path, decode: DecodeConfig) -> dict[str, Committee]:
        # Scored as read back from the folder, whose weights have half precision.
        trained = Ensemble.load(list(self.checkpoints.values()))
        if self.spelling:
            trained.spelling = SpellingModel.read(self.spelling.folder / SPELLING_FILE)
        trained.save(model)
        ensemble = Ensemble.load([model])
        members = {f"seed {seed}": ensemble.member(i) for i, seed in enumerate(self.checkpoints)}
        if len(members) > 1:
            members[ENSEMBLE] = ensemble
        config = CorrectConfig(decode)
        return {
            name: Committee([FairseqVoter(each, decode)], config) for name, each in members.items()
        }

    def store(self, model: Path, decode: dict[str, DecodeConfig]) -> None:
        model_folder.update(model, decode=list(decode.values())[-1].stored())
