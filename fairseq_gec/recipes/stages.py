"""Stages: folders named by a hash of all that decides their content.

So a finished stage is skipped, a changed one is built anew, and none is ever overwritten.
"""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from fairseq_gec.text.output import write_lines
from fairseq_gec.text.progress import say

_LAYOUT_VERSION = 2  # raise it when the same inputs come to give a stage other content
_RECORD = "stage.json"


@dataclass
class Stage:
    name: str
    inputs: Any
    folder: Path
    build: Callable[[Path], dict[str, Any] | None]  # may return facts to record
    # Its share in each job that a launcher may take, such as seed1 or shard0.
    jobs: dict[str, Callable[[], Any]] = field(default_factory=dict)
    job_kind: str = ""  # jobs of one kind are launched together

    def run(self) -> None:
        """A job of an earlier run may still be at work here, and is then waited for."""
        with FileLock(self.folder.with_name(f".{self.folder.name}.lock")):
            if self.is_done():
                return
            self.folder.mkdir(exist_ok=True)
            started = time.monotonic()
            facts = self.build(self.folder) or {}
            seconds = round(time.monotonic() - started, 1)
            record = {"inputs": self.inputs, "seconds": seconds, **facts}
            write_lines(self.folder / _RECORD, [json.dumps(record, ensure_ascii=False, indent=2)])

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

    def run(self, launch: Callable[[list[str]], None] | None = None) -> None:
        """`launch` has the named jobs done elsewhere, all at once."""
        launched: list[str] = []
        for number, stage in enumerate(self.stages, 1):
            label = f"[{number}/{len(self.stages)}] {stage.name}"
            say(f"{label}: unchanged" if stage.is_done() else label)
            if launch and not stage.is_done():
                if not stage.jobs:
                    launched = []  # jobs stop at such a stage, so they have more to do after it
                elif not set(stage.jobs) <= set(launched):
                    launch(launched := self._jobs_beside(stage))
            stage.run()

    def _jobs_beside(self, first: Stage) -> list[str]:
        alike = (each for each in self.stages if each.job_kind == first.job_kind)
        return list(dict.fromkeys(job for each in alike if not each.is_done() for job in each.jobs))

    def run_job(self, job: str) -> None:
        for stage in self.stages:
            if job in stage.jobs:
                stage.jobs[job]()
            elif not (stage.jobs or stage.is_done()):
                return  # the run builds this one itself, and then launches the rest


def _describe(value: Any) -> Any:
    if isinstance(value, Stage):
        return value.folder.name
    if isinstance(value, Path):
        if not value.is_file():  # in a dry run
            return None
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return asdict(value)
