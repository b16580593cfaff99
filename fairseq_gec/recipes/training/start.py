"""A trained model that a run goes on from. It settles the architecture, subwords and language."""

from dataclasses import replace
from pathlib import Path

import torch

from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import read_group
from fairseq_gec.errors import InputError
from fairseq_gec.models.files import SPELLING, SUBWORDS_FILE
from fairseq_gec.models.folder import check_uniform
from fairseq_gec.models.names import path_of
from fairseq_gec.plugin.architectures import build_model
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.stages import Plan
from fairseq_gec.text.vocabulary import Vocabulary

# What `--finetune-from-model` looks for beside the weights, and then resets.
_NO_HISTORY = {
    "optimizer_history": [{"criterion_name": "", "lr_scheduler_state": {}, "num_updates": 0}],
    "extra_state": {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}},
    "cfg": None,
}


class Start:
    def __init__(self, plan: Plan, name: str, recipe: Recipe) -> None:
        """If the recipe predicts forms, a model that lacks the layers for that gets new ones."""
        self._models = models = [m.with_encoder(recipe.decode.encoder) for m in read_group([name])]
        self._vocabularies, subwords = (
            models[0].vocabularies,
            models[0].vocabularies.source.subword_model,
        )
        if not subwords or self._vocabularies.target != Vocabulary.from_subword_model(subwords):
            raise InputError(f"start={name} must have the dictionary of a model that `run` made.")
        check_uniform(models)
        self._subwords, path = subwords, path_of(name)
        files = (
            [path]
            if path.is_file()
            else sorted(each for each in path.iterdir() if each.suffix not in (".md", ".onnx"))
        )
        added = {"predict_forms": True} if recipe.model.get("predict_forms") else {}
        self._architecture = models[0].architecture | added
        self.stage = plan.add("start", [*files, *added], self._write)
        self.has_spelling = models[0].spelling is not None

    def applied_to(self, recipe: Recipe) -> Recipe:
        return replace(recipe, model=self._architecture, language=self._vocabularies.language)

    def checkpoint(self, number: int) -> Path:
        """Seeds take an ensemble's models in turn."""
        return self.stage.folder / f"model{number % len(self._models)}.pt"

    def _write(self, folder: Path) -> None:
        (folder / SUBWORDS_FILE).write_bytes(self._subwords)
        if self.has_spelling:
            SPELLING.write(self._models[0].spelling, folder)
        torch.manual_seed(0)
        untrained = build_model(self._architecture, self._vocabularies).state_dict()
        for number, model in enumerate(Ensemble.build(self._models).models):
            weights = untrained.copy()
            weights.update(model.state_dict())
            torch.save({"model": weights, **_NO_HISTORY}, self.checkpoint(number))
