"""A trained model that a run goes on from, or trains a partner for. It settles the subwords."""

from dataclasses import replace
from pathlib import Path

import torch

from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import read_group
from fairseq_gec.errors import InputError
from fairseq_gec.models.files import SPELLING, SUBWORDS_FILE
from fairseq_gec.models.folder import check_uniform, spelling_of
from fairseq_gec.models.names import paths_of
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
        """A model gains what the recipe's has and it lacks: forms, or a pretrained encoder."""
        models = [each.with_encoder(recipe.decode.encoder) for each in read_group([name])]
        self.vocabularies, self._spelling = models[0].vocabularies, spelling_of(models)
        subwords = self.vocabularies.source.subword_model
        if not subwords or self.vocabularies.target != Vocabulary.from_subword_model(subwords):
            raise InputError(f"{name} must have the dictionary of a model that `run` made.")
        self._subwords, self.has_spelling = subwords, self._spelling is not None
        # Of a large model, only the network on the pretrained encoder is trained further.
        trained = ([each for each in models if each.encoder] or models) if recipe.start else []
        check_uniform(trained)
        self._models, self.partners = trained, [each for each in models if each not in trained]
        names = [name]
        if recipe.start and recipe.partner:
            self.partners = read_group([name, recipe.partner])[len(models) :]
            names.append(recipe.partner)
        added = {"predict_forms": True} if recipe.model.get("predict_forms") else {}
        if trained and not trained[0].encoder and "pretrained_encoder" in recipe.model:
            added |= recipe.model
        self._architecture = trained[0].architecture | added if trained else recipe.model
        files = (file for each in names for path in paths_of(each) for file in _files_of(path))
        role = () if trained else ["partner"]
        self.stage = plan.add("start", [*files, *added.items(), *role], self._write)

    def applied_to(self, recipe: Recipe) -> Recipe:
        return replace(recipe, model=self._architecture, language=self.vocabularies.language)

    def checkpoint(self, number: int) -> Path:
        """Seeds take an ensemble's models in turn."""
        return self.stage.folder / f"model{number % len(self._models)}.pt"

    def _write(self, folder: Path) -> None:
        (folder / SUBWORDS_FILE).write_bytes(self._subwords)
        if self._spelling:
            SPELLING.write(self._spelling, folder)
        if not self._models:
            return
        torch.manual_seed(0)
        untrained = build_model(self._architecture, self.vocabularies).state_dict()
        for number, model in enumerate(Ensemble.build(self._models).models):
            weights = untrained.copy()
            weights.update({k: v for k, v in model.state_dict().items() if k in untrained})
            torch.save({"model": weights, **_NO_HISTORY}, self.checkpoint(number))


def _files_of(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return sorted(each for each in path.iterdir() if each.suffix not in (".md", ".onnx"))
