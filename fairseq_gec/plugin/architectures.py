"""A model's architecture as plain values, and the model built again from them and its weights."""

import argparse
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from fairseq import models
from safetensors import SafetensorError
from safetensors.torch import load_model

from fairseq_gec.errors import InputError
from fairseq_gec.models.folder import StoredModel
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.plugin.task import GecTask


def architecture_of(options: Mapping[str, Any]) -> dict[str, Any]:
    """The name and the model's own options, out of all that fairseq keeps beside them."""
    name = options.get("_name") or options.get("arch")
    model_class = models.ARCH_MODEL_REGISTRY.get(name)
    if not hasattr(model_class, "form"):
        raise InputError(f"{name} is not an architecture of fairseq-gec.")
    parser = argparse.ArgumentParser()
    model_class.add_args(parser)
    keys = sorted(action.dest for action in parser._actions if not action.dest.endswith("_path"))
    return {"arch": name} | {key: options[key] for key in keys if options.get(key) is not None}


def build_model(architecture: Mapping[str, Any], vocabularies: Vocabularies) -> Any:
    options = argparse.Namespace(**architecture_of(architecture))
    return models.build_model(options, GecTask.from_vocabularies(vocabularies))


def build_stored(stored: StoredModel) -> Any:
    try:
        model = build_model(stored.architecture, stored.vocabularies)
        if stored.is_checkpoint:
            model.load_state_dict(load_checkpoint(stored.weights)["model"])
        else:
            # fairseq's own loading adds the keys of tied weights, which safetensors then refuses.
            load_model(torch.nn.ModuleDict(dict(model.named_children())), stored.weights)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, RuntimeError, SafetensorError) as error:
        raise stored.mismatch() from error
    return model


def load_checkpoint(path: Path) -> Any:
    try:
        return torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except pickle.UnpicklingError as error:
        raise InputError(f"{path} holds more than weights and options; it is refused.") from error
    except (RuntimeError, OSError, EOFError) as error:
        raise InputError(f"{path} is not a whole fairseq checkpoint.") from error
