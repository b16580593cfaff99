"""The error that users can mend themselves."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """A wrong input, option or installation. The message is one sentence that names the cause."""


class DocumentError(InputError):
    """A document that its syntax refuses. The command adds the file's name."""


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        system = "apt install aspell-uk libaspell-dev, and then " if module == "aspell" else ""
        raise InputError(
            f"Cannot import {module} ({error}), of the {extra} extra: "
            f"run {system}pip install '.[{extra}]' in the project folder."
        ) from error
