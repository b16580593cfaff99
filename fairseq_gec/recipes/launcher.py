"""Hands a run's jobs to one of Hydra's launchers, and waits for them."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from fairseq_gec.config import compose_config, in_quotes, overrides_under
from fairseq_gec.errors import InputError, import_extra
from fairseq_gec.recipes.training.training_log import EXCEPTION
from fairseq_gec.text.output import write_lines
from fairseq_gec.text.progress import say

_CHOICE = "hydra/launcher="


class Launcher:
    def __init__(self, overrides: Sequence[str]) -> None:
        for plugin in ("joblib", "submitit"):
            if overrides_under(overrides, _CHOICE + plugin):
                import_extra(f"hydra_plugins.hydra_{plugin}_launcher", "cluster")
        compose_config("job", overrides)  # refuses a wrong key before any work
        self._overrides = overrides

    @classmethod
    def split(cls, overrides: Sequence[str]) -> tuple[Launcher | None, list[str]]:
        """The launcher that the overrides choose, if any, and those that are the recipe's."""
        own = overrides_under(overrides, _CHOICE, "hydra.launcher.")
        return cls(own) if own else None, [each for each in overrides if each not in own]

    def launch(self, output: Path, config: list[str], jobs: Sequence[str]) -> None:
        """Each launch keeps a config of its own, since its jobs may outlive the run."""
        (output / "jobs").mkdir(exist_ok=True)
        folder = Path(mkdtemp(prefix=f"{jobs[0]}-", dir=output / "jobs"))
        recipe, log = folder / "recipe.yaml", folder / "launcher.log"
        write_lines(recipe, config)
        say(f"Launching {', '.join(jobs)}; their logs are in {folder}.")
        settings = [f"settings={in_quotes(recipe)}", f"hydra.sweep.dir={in_quotes(folder)}"]
        command = [sys.executable, "-m", "fairseq_gec.recipes.job", "--multirun"]
        command += [*settings, f"job={','.join(jobs)}", *self._overrides]
        with log.open("wb") as file:
            status = subprocess.run(command, stdout=file, stderr=subprocess.STDOUT).returncode
        if status:
            causes = [each[0] for each in EXCEPTION.finditer(log.read_text("utf-8", "replace"))]
            cause = causes[-1].strip().rstrip(".") if causes else f"status {status}"
            raise InputError(f"A job failed ({cause}); see {log}.")
