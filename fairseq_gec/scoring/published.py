"""Results that others have published. They are never mixed with measured ones."""

from dataclasses import dataclass
from typing import Any

import yaml

from fairseq_gec.config import CONF
from fairseq_gec.errors import InputError


@dataclass
class Published:
    system: str
    source: str
    precision: float | None
    recall: float | None
    f05: float | None
    parameters: int | None


def results_on(name: str | None, signature: str = "") -> list[Published]:
    """Those on the named gold set, or else on the one that a score's signature is of."""
    sets = yaml.safe_load((CONF / "published.yaml").read_bytes())
    if name and name not in sets:
        raise InputError(f"No published results on {name}: choose {', '.join(sets)}.")
    name = name or next(
        (k for k, each in sets.items() if f"gold:{each.get('gold')}|" in signature), None
    )
    systems = sets[name]["systems"] if name else {}
    return [_result(system, sets[name]["source"], values) for system, values in systems.items()]


def _result(system: str, source: str, values: dict[str, Any]) -> Published:
    precision, recall, f05 = (
        values[key] / 100 if key in values else None for key in ("precision", "recall", "f05")
    )
    return Published(system, source, precision, recall, f05, values.get("parameters"))
