"""The stages of models that fairseq trains from scratch."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import load_group, read_group
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.languages.orthography.spelling_model import SpellingModel
from fairseq_gec.models.files import SPELLING
from fairseq_gec.models.folder import read_folder, store_settings
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.network.hardware import usable_gpus
from fairseq_gec.recipes.data.data_stages import DataStages
from fairseq_gec.recipes.recipe import Phase, Recipe
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.recipes.training.fairseq_training import Training
from fairseq_gec.recipes.training.start import Start
from fairseq_gec.recipes.training.system import ENSEMBLE, System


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
        self._partners = start.partners if start else []
        if start and recipe.start:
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
        if teacher := phase.teacher():
            inputs.append(read_folder(teacher)[0].weights)
        run = partial(training.run, later_updates=later)
        stage = self._plan.add(f"{name}-seed{seed}", inputs, run)
        training.check(stage.folder)
        self.commands.append(["fairseq-train", *training.arguments(stage.folder)])
        return stage, stage.folder / f"checkpoint_{phase.keep}.pt"

    def export(self, model: Path, decode: DecodeConfig) -> dict[str, SentenceCorrector]:
        spelling = SPELLING.find(SpellingModel, self.spelling.folder) if self.spelling else None
        models = [*read_group(list(self.checkpoints.values())), *self._partners]
        Ensemble.build([replace(each, spelling=spelling) for each in models]).save(model)
        stored = read_folder(model)  # scored as users will run it, with weights in half precision
        partners = stored[len(self.checkpoints) :]
        members = {
            f"seed {seed}": [stored[n], *partners] for n, seed in enumerate(self.checkpoints)
        }
        if len(members) > 1:
            members[ENSEMBLE] = stored
        if decode.device == "auto" and usable_gpus():
            decode = replace(decode, device="cuda")
        return {
            name: SentenceCorrector([load_group(each, decode)], spelling)
            for name, each in members.items()
        }

    def store(self, model: Path, decode: dict[str, DecodeConfig]) -> None:
        store_settings(model, list(decode.values())[-1].stored())
