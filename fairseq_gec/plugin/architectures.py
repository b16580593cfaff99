"""A model's architecture as plain values, from which it can be built again."""

import argparse
from collections.abc import Mapping
from typing import Any

from fairseq import models

from fairseq_gec.errors import InputError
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
