"""Import fairseq without its side effects on logging and warnings."""

import importlib
import logging
import warnings
from types import ModuleType

_HARMLESS_WARNINGS = (
    r"(?s).*version_base parameter is not specified",
    r"(?s).*is validated against ConfigStore schema",
    r"(?s).*Usage of deprecated keyword in package header",
    r"(?s).*The strict flag in the compose API",
    r"Support for mismatched key_padding_mask and attn_mask",
    r"hydra\.experimental\.\w+\(\) is no longer experimental",
    r".*`torch\.jit\.script(_method)?` is (deprecated|not supported)",
    r".*'pin_memory' argument is set as true but no accelerator",
)


def import_fairseq() -> ModuleType:
    for message in _HARMLESS_WARNINGS:
        warnings.filterwarnings("ignore", message)
    # Shown when its source is first compiled, which uv does not do on installing.
    warnings.filterwarnings(
        "ignore", ".*invalid escape sequence", module=r"(.*[/\\])?fairseq[/\\.]"
    )
    # fairseq's `basicConfig` would set the root logger to DEBUG, unless it has a handler.
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        return importlib.import_module("fairseq")
    finally:
        logging.root.removeHandler(placeholder)
