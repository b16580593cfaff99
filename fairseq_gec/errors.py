"""The error that users can mend themselves."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """A wrong input, option or installation. The message is one sentence that names the cause."""


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"Cannot import {module} ({error}): run pip install '.[{extra}]' in the project folder."
        ) from error
