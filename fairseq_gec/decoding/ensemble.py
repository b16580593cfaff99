"""Loading models: bundled ones, model folders and fairseq checkpoints."""

import argparse
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch

from fairseq_gec.decoding import model_folder
from fairseq_gec.errors import InputError
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.plugin.architectures import architecture_of, build_model
from fairseq_gec.plugin.task import CHECKPOINT_VERSION
from fairseq_gec.text.vocabulary import SUBWORDS_FILE

BUNDLED = Path(__file__).parents[1] / "pretrained"


@dataclass
class Ensemble:
    """One or more models of one form and one lexicon."""

    models: list[Any]
    architectures: list[dict[str, Any]]
    lexicon: Lexicon
    decode: dict[str, Any] = field(default_factory=dict)  # settings stored with the models

    @classmethod
    def load(cls, names: Sequence[str | Path]) -> "Ensemble":
        if not names:
            raise InputError("Name at least one model.")
        first, *others = parts = [_load_one(name) for name in names]
        for name, other in zip(names[1:], others, strict=True):
            if not first.lexicon.has_same_ids(other.lexicon):
                raise InputError(f"{names[0]} and {name} have different dictionaries.")
            if first.models[0].form != other.models[0].form:
                raise InputError(f"{names[0]} and {name} have different target forms.")
        return cls(
            [model.eval() for part in parts for model in part.models],
            [architecture for part in parts for architecture in part.architectures],
            first.lexicon,
            next((part.decode for part in parts if part.decode), {}),
        )

    def member(self, index: int) -> "Ensemble":
        return replace(self, models=[self.models[index]], architectures=[self.architectures[index]])

    def save(self, folder: Path) -> None:
        model_folder.write(folder, self.models, self.architectures, self.lexicon, self.decode)


def _load_one(name: str | Path) -> Ensemble:
    bundled = sorted(path.parent.name for path in BUNDLED.glob(f"*/{model_folder.CONFIG_FILE}"))
    path = BUNDLED / name if name in bundled else Path(name)
    if path.is_dir():
        return Ensemble(*model_folder.read(path))
    if path.is_file():
        return _read_checkpoint(path)
    raise InputError(
        f"No model {name}: give a model folder, a checkpoint or a bundled name "
        f"({', '.join(bundled)})."
    )


def _read_checkpoint(path: Path) -> Ensemble:
    try:
        state = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except pickle.UnpicklingError as error:
        raise InputError(f"{path} holds more than weights and options; it is refused.") from error
    except (RuntimeError, OSError, EOFError) as error:
        raise InputError(f"{path} is not a whole fairseq checkpoint.") from error
    task_state = state.get("task_state", {}) if isinstance(state, dict) else {}
    if "lexicon" not in task_state:
        raise InputError(f"{path} is not a checkpoint of --task gec.")
    if task_state["version"] > CHECKPOINT_VERSION:
        raise InputError(f"{path} was written by a newer release of fairseq-gec.")
    lexicon = _with_subwords(Lexicon.from_state(task_state["lexicon"]), path)
    options = state["cfg"]["model"]
    architecture = architecture_of(
        vars(options) if isinstance(options, argparse.Namespace) else options
    )
    model = build_model(architecture, lexicon)
    model.load_state_dict(state["model"])
    return Ensemble([model], [architecture], lexicon)


def _with_subwords(lexicon: Lexicon, checkpoint: Path) -> Lexicon:
    """Data from plain `fairseq-preprocess` has pieces, but not the model that makes them."""
    if lexicon.source.can_encode:
        return lexicon
    beside = checkpoint.with_name(SUBWORDS_FILE)
    if not beside.is_file():
        raise InputError(
            f"{checkpoint} reads subword pieces: put their SentencePiece model at {beside}."
        )
    source, target = (
        replace(each, subword_model=beside.read_bytes())
        for each in (lexicon.source, lexicon.target)
    )
    return Lexicon(source, target, lexicon.language)
