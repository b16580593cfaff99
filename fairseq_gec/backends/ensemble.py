"""Stored models as torch modules, and back."""

import argparse
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import save_model

from fairseq_gec.errors import InputError
from fairseq_gec.models.files import CHECKPOINT_VERSION, SUBWORDS_FILE, check_version
from fairseq_gec.models.folder import StoredModel, check_uniform, write_folder
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.plugin.architectures import (
    architecture_of,
    build_model,
    build_stored,
    load_checkpoint,
)


@dataclass
class Ensemble:
    """One or more models of one form and one dictionary."""

    models: list[Any]
    stored: Sequence[StoredModel]

    @classmethod
    def build(cls, stored: Sequence[StoredModel]) -> Ensemble:
        return cls([build_stored(each).eval() for each in stored], stored)

    @property
    def vocabularies(self) -> Vocabularies:
        return self.stored[0].vocabularies

    def averaged(self) -> Ensemble:
        """One model with the mean of the weights: for checkpoints of one training."""
        check_uniform(self.stored)
        model = build_model(self.stored[0].architecture, self.vocabularies)
        states = [each.state_dict() for each in self.models]
        model.load_state_dict({k: sum(each[k] for each in states) / len(states) for k in states[0]})
        return Ensemble([model.eval()], self.stored[:1])

    def member(self, index: int) -> Ensemble:
        return Ensemble([self.models[index]], [self.stored[index]])

    def save(self, folder: Path) -> None:
        from fairseq_gec.network.export import export  # which imports onnx

        for model, stored in zip(self.models, write_folder(folder, self.stored), strict=True):
            save_model(deepcopy(model).half().cpu(), str(stored.weights))
            is_for_onnx = stored.form == "edits" and not stored.encoder
            if is_for_onnx and not (graphs := stored.graph_files())[0].exists():
                with safe_open(stored.weights, "numpy") as weights:
                    export(model.cpu(), sorted(weights.keys()), graphs)


def read_checkpoint(path: Path) -> StoredModel:
    state = load_checkpoint(path)
    task_state = state.get("task_state", {}) if isinstance(state, dict) else {}
    if "lexicon" not in task_state:
        raise InputError(f"{path} is not a checkpoint of --task gec.")
    check_version(task_state.get("version"), CHECKPOINT_VERSION, path)
    vocabularies = _with_subwords(Vocabularies.from_state(task_state["lexicon"]), path)
    options = state["cfg"]["model"]
    options = vars(options) if isinstance(options, argparse.Namespace) else options
    return StoredModel(path, architecture_of(options), vocabularies, {}, is_checkpoint=True)


def _with_subwords(vocabularies: Vocabularies, checkpoint: Path) -> Vocabularies:
    """Data from plain `fairseq-preprocess` has pieces, but not the model that makes them."""
    if vocabularies.source.can_encode:
        return vocabularies
    beside = checkpoint.with_name(SUBWORDS_FILE)
    if not beside.is_file():
        raise InputError(
            f"{checkpoint} reads subword pieces: put their SentencePiece model at {beside}."
        )
    source, target = (
        replace(each, subword_model=beside.read_bytes())
        for each in (vocabularies.source, vocabularies.target)
    )
    return Vocabularies(source, target, vocabularies.language)
