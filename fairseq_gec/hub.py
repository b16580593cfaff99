"""Hugging Face models, by name or from a folder. No code of theirs is run."""

from pathlib import Path
from types import ModuleType
from typing import Any

from fairseq_gec.errors import InputError, import_extra


def import_transformers() -> ModuleType:
    transformers = import_extra("transformers", "baseline")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def load_pretrained(auto_class: str, name: str | Path, **options: Any) -> Any:
    loader = getattr(import_transformers(), auto_class)
    try:
        return loader.from_pretrained(str(name), trust_remote_code=False, **options)
    except Exception as error:  # each of the libraries under transformers raises its own kind
        reason = " ".join(str(error).split()).split(". ")[0].rstrip(".")
        raise InputError(f"Cannot load the Hugging Face model {name}: {reason}.") from error


def identity(name: str) -> str | list[Path]:
    """What decides a model's output: a folder's files, or else its name."""
    return sorted(filter(Path.is_file, Path(name).iterdir())) if Path(name).is_dir() else name
