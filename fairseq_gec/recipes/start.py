"""A trained model that a run goes on from. It settles the architecture, subwords and language."""

from dataclasses import replace
from pathlib import Path

import torch

from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.model_names import path_of
from fairseq_gec.errors import InputError
from fairseq_gec.languages.spelling_model import SPELLING_FILE
from fairseq_gec.recipes.recipe import Recipe
from fairseq_gec.recipes.stages import Plan
from fairseq_gec.text.vocabulary import SUBWORDS_FILE, Vocabulary

# What `--finetune-from-model` looks for beside the weights, and then resets.
_NO_HISTORY = {
    "optimizer_history": [{"criterion_name": "", "lr_scheduler_state": {}, "num_updates": 0}],
    "extra_state": {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}},
    "cfg": None,
}


class Start:
    def __init__(self, plan: Plan, name: str) -> None:
        self._ensemble = ensemble = Ensemble.load([name])
        subwords = ensemble.lexicon.source.subword_model
        if not subwords or ensemble.lexicon.target != Vocabulary.from_subword_model(subwords):
            raise InputError(f"start={name} must have the dictionary of a model that `run` made.")
        if not ensemble.is_uniform():
            raise InputError(f"start={name} holds models of different architectures.")
        self._subwords, path = subwords, path_of(name)
        files = [path] if path.is_file() else sorted(set(path.iterdir()) - {path / "README.md"})
        self.stage = plan.add("start", files, self._write)
        self.has_spelling = ensemble.spelling is not None

    def applied_to(self, recipe: Recipe) -> Recipe:
        ensemble = self._ensemble
        return replace(recipe, model=ensemble.architectures[0], language=ensemble.lexicon.language)

    def checkpoint(self, number: int) -> Path:
        """Seeds take an ensemble's models in turn."""
        return self.stage.folder / f"model{number % len(self._ensemble.models)}.pt"

    def _write(self, folder: Path) -> None:
        (folder / SUBWORDS_FILE).write_bytes(self._subwords)
        if self._ensemble.spelling:
            self._ensemble.spelling.write(folder / SPELLING_FILE)
        for number, model in enumerate(self._ensemble.models):
            torch.save({"model": model.state_dict(), **_NO_HISTORY}, self.checkpoint(number))
