"""COMET's score against the reference, from its own command.

Its package needs older libraries than ours, so it lives in an environment of its own.
"""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from fairseq_gec.assessment.rerankers import Candidate, Reranker
from fairseq_gec.errors import InputError
from fairseq_gec.text.output import write_lines


@dataclass
class Comet(Reranker):
    model: str
    command: str
    gpus: int

    def __post_init__(self) -> None:
        if shutil.which(self.command) is None:
            raise InputError(
                f"Cannot find {self.command}: run pipx install unbabel-comet, "
                "or choose reranker=masked_lm."
            )

    def scores(self, candidates: list[Candidate]) -> list[float]:
        with TemporaryDirectory() as folder:
            output = Path(folder, "scores.json")
            command = [self.command, "--model", self.model, "--gpus", str(self.gpus), "--quiet"]
            flags = ("--sources", "--translations", "--references")
            for flag, lines in zip(flags, zip(*candidates, strict=True), strict=True):
                write_lines(Path(folder, flag[2:]), lines)
                command += [flag, str(Path(folder, flag[2:]))]
            result = subprocess.run(
                [*command, "--to_json", str(output)], capture_output=True, encoding="utf-8"
            )
            if result.returncode:
                reason = (result.stderr.strip().splitlines() or ["no message"])[-1]
                raise InputError(f"{self.command} failed: {reason.rstrip('.')}.")
            [rows] = json.loads(output.read_bytes()).values()
        return [float(row["COMET"]) for row in rows]
