"""Loading models: bundled ones, model folders and fairseq checkpoints."""

import argparse
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch

from fairseq_gec.decoding import model_folder
from fairseq_gec.decoding.model_names import bundled_names, path_of
from fairseq_gec.errors import InputError
from fairseq_gec.languages.lexicon import Lexicon
from fairseq_gec.languages.spelling_model import SpellingModel
from fairseq_gec.plugin.architectures import architecture_of, build_model
from fairseq_gec.plugin.task import CHECKPOINT_VERSION
from fairseq_gec.text.vocabulary import SUBWORDS_FILE


@dataclass
class Ensemble:
    """One or more models of one form and one lexicon."""

    models: list[Any]
    architectures: list[dict[str, Any]]
    lexicon: Lexicon
    decode: dict[str, Any] = field(default_factory=dict)  # settings stored with the models
    spelling: SpellingModel | None = None

    @classmethod
    def load(cls, names: Sequence[str | Path]) -> "Ensemble":
        first, *others = cls.load_groups(names)
        if others:
            raise InputError(f"{', '.join(map(str, names))} share no dictionary or target form.")
        return first

    @classmethod
    def load_groups(cls, names: Sequence[str | Path]) -> list["Ensemble"]:
        """One ensemble for each dictionary and form."""
        groups: list[tuple[str | Path, Ensemble]] = []
        for name in names:
            part = _load_one(name)
            for first, group in groups:
                if group.lexicon.has_same_ids(part.lexicon):
                    if group.models[0].form == part.models[0].form:
                        group._join(part)
                        break
                # Unlike an unrelated model, this is the sign of a mix-up.
                elif group.lexicon.has_same_symbols(part.lexicon):
                    raise InputError(f"{first} and {name} have different dictionaries.")
            else:
                groups.append((name, part))
        return [replace(group, models=[m.eval() for m in group.models]) for _, group in groups]

    def _join(self, other: "Ensemble") -> None:
        self.models += other.models
        self.architectures += other.architectures
        self.decode = self.decode or other.decode
        self.spelling = self.spelling or other.spelling

    def is_uniform(self) -> bool:
        """Whether the models have one architecture. Dropout may differ from phase to phase."""
        shapes = [each | {"dropout": 0} for each in self.architectures]
        return all(each == shapes[0] for each in shapes)

    def averaged(self) -> "Ensemble":
        """One model with the mean of the weights: for checkpoints of one training."""
        if not self.is_uniform():
            raise InputError("decode.average_weights needs models of one architecture.")
        model, states = (
            build_model(self.architectures[0], self.lexicon),
            [m.state_dict() for m in self.models],
        )
        model.load_state_dict({k: sum(each[k] for each in states) / len(states) for k in states[0]})
        return replace(self, models=[model.eval()], architectures=self.architectures[:1])

    def member(self, index: int) -> "Ensemble":
        return replace(self, models=[self.models[index]], architectures=[self.architectures[index]])

    def save(self, folder: Path) -> None:
        model_folder.write(
            folder, self.models, self.architectures, self.lexicon, self.decode, self.spelling
        )


def _load_one(name: str | Path) -> Ensemble:
    path = path_of(name)
    if path.is_dir():
        return Ensemble(*model_folder.read(path))
    if path.is_file():
        return _read_checkpoint(path)
    raise InputError(
        f"No model {name}: give a model folder, a checkpoint, a Hugging Face owner/name "
        f"or a bundled name ({', '.join(bundled_names())})."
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
