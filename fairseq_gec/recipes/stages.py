"""Stages: folders named by a hash of all that decides their content.

So a finished stage is skipped, a changed one is built anew, and none is ever overwritten.
"""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairseq_gec.recipes.progress import say
from fairseq_gec.text.files import write_lines

_LAYOUT_VERSION = 2  # raise it when the same inputs come to give a stage other content
_RECORD = "stage.json"


@dataclass
class Stage:
    name: str
    inputs: Any
    folder: Path
    build: Callable[[Path], dict[str, Any] | None]  # may return facts to record

    def is_done(self) -> bool:
        return (self.folder / _RECORD).is_file()

    def record(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / _RECORD).read_bytes()))


class Plan:
    def __init__(self, output: Path) -> None:
        self.output = output
        self.stages: list[Stage] = []

    def add(
        self, name: str, inputs: Sequence[Any], build: Callable[[Path], dict[str, Any] | None]
    ) -> Stage:
        """`inputs` are settings, files (which count by content) and earlier stages."""
        described = json.dumps([_LAYOUT_VERSION, *inputs], default=_describe)
        key = hashlib.sha256(described.encode()).hexdigest()[:10]
        folder = self.output / "stages" / f"{name}-{key}"
        self.stages.append(Stage(name, json.loads(described), folder, build))
        return self.stages[-1]

    def run(self) -> None:
        for number, stage in enumerate(self.stages, 1):
            label = f"[{number}/{len(self.stages)}] {stage.name}"
            if stage.is_done():
                say(f"{label}: unchanged")
                continue
            say(label)
            stage.folder.mkdir(parents=True, exist_ok=True)
            started = time.monotonic()
            facts = stage.build(stage.folder) or {}
            seconds = round(time.monotonic() - started, 1)
            record = {"inputs": stage.inputs, "seconds": seconds, **facts}
            write_lines(stage.folder / _RECORD, [json.dumps(record, ensure_ascii=False, indent=2)])


def _describe(value: Any) -> Any:
    if isinstance(value, Stage):
        return value.folder.name
    if isinstance(value, Path):
        if not value.is_file():  # in a dry run
            return None
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return asdict(value)
