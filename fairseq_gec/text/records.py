"""Stored values as a dataclass, with their keys and types checked."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import msgspec

from fairseq_gec.errors import InputError


def as_record[Record](schema: type[Record], values: Any, path: Path) -> Record:
    try:
        record = msgspec.convert(values, schema)
    except ValueError as error:
        reason = str(error).rstrip(".").replace("`$.", "`")
        raise InputError(f"{path} has a wrong value: {reason}.") from error
    if unknown := values.keys() - {field.name for field in fields(schema)}:  # type: ignore[arg-type]
        raise InputError(f"{path} has an unknown key: {min(map(str, unknown))}.")
    return record
