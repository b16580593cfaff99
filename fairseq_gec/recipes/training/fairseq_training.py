"""One `fairseq-train` run."""

import contextlib
import io
import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from fairseq_gec.errors import InputError
from fairseq_gec.plugin.quiet_import import import_fairseq
from fairseq_gec.preprocess.shards import shard_name
from fairseq_gec.recipes.recipe import Phase, Recipe
from fairseq_gec.recipes.training.training_log import TrainingLog, run_logged

_PLUGIN = Path(__file__).parents[2]


def _flags(options: Mapping[str, Any]) -> list[str]:
    flags = []
    for key, value in options.items():
        if value is not None and value is not False:
            flags += [f"--{key.replace('_', '-')}", *([] if value is True else [str(value)])]
    return flags


def _updates_done(folder: Path) -> int:
    if not (last := folder / "checkpoint_last.pt").is_file():
        return 0
    state = torch.load(last, map_location="cpu", weights_only=True, mmap=True)
    return int(state["optimizer_history"][-1]["num_updates"])


@dataclass
class Training:
    """Its paths are relative to the run's folder, which may hold a colon or be moved."""

    recipe: Recipe
    phase: Phase
    seed: int
    corpus: Path
    start: Path | None

    def arguments(self, folder: Path) -> list[str]:
        phase, gpus = self.phase, self.recipe.count_gpus()
        if not (phase.updates and phase.tokens_per_update):
            raise InputError("A phase that fairseq trains needs updates and tokens_per_update.")
        devices = max(gpus, 1)
        batches = math.ceil(phase.tokens_per_update / (devices * self.recipe.tokens_per_device))
        max_tokens = phase.tokens_per_update // (devices * batches)
        if max_tokens < phase.corpus.max_pieces:
            raise InputError(
                f"A batch of {max_tokens} tokens on each device cannot hold a pair of "
                f"max_pieces={phase.corpus.max_pieces}: raise tokens_per_update or use fewer GPUs."
            )
        shards = (self.corpus / shard_name(n) for n in range(phase.corpus.shards))
        options = {
            "user_dir": _PLUGIN,
            "task": "gec",
            **self.recipe.model,
            "seed": self.seed,
            "max_update": phase.updates,
            "max_tokens": max_tokens,
            "update_freq": batches,
            "distributed_world_size": devices,
            "cpu": gpus == 0,
            "num_workers": min(gpus, 1),
            "required_batch_size_multiple": 8 if gpus else 1,
            "finetune_from_model": self.start and self._relative(self.start),
            "save_dir": self._relative(folder),
            "save_interval_updates": phase.checkpoint_every,
            "keep_interval_updates": 1,
            "no_epoch_checkpoints": True,
            "best_checkpoint_metric": "f05",
            "log_format": "json",
            "log_interval": 10,
            **phase.options,
            "teacher": phase.teacher(),
        }
        return [":".join(map(self._relative, shards)), *_flags(options)]

    def _relative(self, path: Path) -> str:
        return str(path.relative_to(self.recipe.output))

    def check(self, folder: Path) -> None:
        """Let fairseq's own parser judge the options now, not after the corpus is built."""
        options = import_fairseq().options
        complaint = io.StringIO()
        try:
            with contextlib.redirect_stderr(complaint):
                options.parse_args_and_arch(options.get_training_parser(), self.arguments(folder))
        except SystemExit as error:
            reason = complaint.getvalue().rpartition("error: ")[2].split(" (choose from")[0]
            raise InputError(f"fairseq-train refuses the options: {reason.strip()}.") from error

    def run(self, folder: Path, later_updates: int) -> None:
        """Train, or go on from the last checkpoint. `later_updates` count towards the time left."""
        if _updates_done(folder) >= (self.phase.updates or 0):
            return  # fairseq would make one more
        command = [
            sys.executable,
            "-m",
            "fairseq_gec.recipes.training.tied_train",
            *self.arguments(folder),
        ]
        with TrainingLog(folder, self.phase.updates, later_updates) as log:
            run_logged("fairseq-train", command, self.recipe, log)
