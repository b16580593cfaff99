"""The error that users can mend themselves."""

import importlib
from importlib.util import find_spec
from types import ModuleType

_EXTRAS = {
    "score": ("errant",),
    "train": ("torch", "fairseq", "errant"),
    "baseline": ("torch", "transformers"),
    "server": ("fastapi", "uvicorn"),
    "bench": ("fairseq", "ctranslate2", "lt_py"),
}


class InputError(ValueError):
    """A wrong input, option or installation. The message is one sentence that names the cause."""


class DocumentError(InputError):
    """A document that its syntax refuses. The command adds the file's name."""


def require_extra(extra: str, what: str) -> None:
    """Before anything is imported that needs it. `what` opens the sentence."""
    if not all(map(find_spec, _EXTRAS[extra])):
        raise InputError(f"{what} needs the {extra} extra: {_advice(extra)}.")


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        reason = f"Cannot import {module} ({error}), of the {extra} extra"
        raise InputError(f"{reason}: {_advice(extra)}.") from error


def _advice(extra: str) -> str:
    return f"in the project folder, run scripts/setup.sh {extra} or pip install '.[{extra}]'"
