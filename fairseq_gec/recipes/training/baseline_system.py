"""The stages of a pretrained seq2seq model, which transformers trains."""

import json
import math
import os
import shutil
import sys
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from fairseq_gec.backends.hugging_face import load_hugging_face
from fairseq_gec.baseline import population, training
from fairseq_gec.baseline.tiny import write_tiny_mt5
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.errors import InputError
from fairseq_gec.hub import identity, load_pretrained
from fairseq_gec.models.files import READING, SUBWORDS_FILE
from fairseq_gec.models.pretrained import Reading
from fairseq_gec.models.settings import DecodeConfig, Settings
from fairseq_gec.recipes.data.data_stages import PAIRS_FILE, DataStages
from fairseq_gec.recipes.recipe import BaselineConfig, Phase, Recipe
from fairseq_gec.recipes.stages import Plan, Stage
from fairseq_gec.recipes.training import baseline_job
from fairseq_gec.recipes.training.system import ENSEMBLE, System
from fairseq_gec.recipes.training.training_log import TrainingLog, run_logged
from fairseq_gec.text.output import write_lines

_JOB_FILE = "job.json"


class BaselineSystem(System):
    def __init__(
        self, plan: Plan, recipe: Recipe, data: DataStages, config: BaselineConfig
    ) -> None:
        super().__init__(plan, recipe)
        self._config, self._valid = config, data.valid
        self._processes = config.processes or max(recipe.count_gpus(), 1)
        self._reading = Reading(
            recipe.language, config.prefix, config.max_length, True, config.folds
        )
        origin: Any = identity(config.model)
        self._model = config.model
        if config.sizes:
            subwords = data.subwords.folder / SUBWORDS_FILE
            write = partial(
                write_tiny_mt5, subwords=subwords, sizes=config.sizes, prefix=config.prefix
            )
            origin = plan.add(
                "untrained-model", [data.subwords, config.sizes, config.prefix], write
            )
            self._model = str(origin.folder)
        elif not recipe.dry_run:
            load_pretrained("AutoTokenizer", config.model)
        self._corpora = {
            name: data.add_pairs(name, p.corpus) for name, p in recipe.phases().items()
        }
        self._search: Stage | None = None
        self._add_trainings([origin, self._reading, config.dropout])

    def _add_training(
        self, name: str, phase: Phase, seed: int, earlier: list[Any], start: Path | None, later: int
    ) -> tuple[Stage, Path]:
        job = self._job(name, phase, seed, start)
        inputs = [self._corpora[name], earlier, phase]
        if name == "finetune" and self._config.search:
            population.import_tune()
            search_inputs = [*inputs, self._config.search]
            self._search = self._search or self._plan.add(
                "search", search_inputs, partial(self._tune, job)
            )
            inputs.append(self._search)
        tuned = self._search if name == "finetune" else None
        stage = self._plan.add(
            f"{name}-seed{seed}", [*inputs, seed], partial(self._train, job, tuned)
        )
        self.commands.append(self._command(stage.folder.relative_to(self._plan.output)))
        return stage, stage.folder / "model"

    def _job(self, name: str, phase: Phase, seed: int, start: Path | None) -> training.Job:
        if not phase.sentences_per_update:
            raise InputError(f"A baseline needs {name}.sentences_per_update; try {name}=mt5.")
        per_process = phase.sentences_per_update / self._processes
        batches = math.ceil(per_process / self._config.sentences_per_device)
        arguments = {
            "seed": seed,
            "max_steps": phase.updates or -1,
            "per_device_train_batch_size": max(1, round(per_process / batches)),
            "gradient_accumulation_steps": batches,
            "save_steps": phase.checkpoint_every,
            "use_cpu": self._recipe.count_gpus() == 0,
            **phase.options,
        }
        pairs = self._corpora[name].folder / PAIRS_FILE
        job = training.Job(
            str(start or self._model),
            str(pairs),
            str(self._valid),
            str(self._plan.output),
            self._config.dropout,
            phase.keep == "best",
            arguments,
        )
        if not self._recipe.dry_run:
            job.training_arguments()
        return job

    def _command(self, folder: Path) -> list[str]:
        launcher = ["torchrun", "--standalone", f"--nproc-per-node={self._processes}"]
        return [*launcher, "-m", baseline_job.__name__, str(folder / _JOB_FILE)]

    def _placed(self, job: training.Job, folder: Path) -> training.Job:
        """With absolute paths, since other processes may run it."""
        READING.write(self._reading, folder)
        start = str(Path(job.start).absolute()) if Path(job.start).exists() else job.start
        pairs, valid = (str(Path(name).absolute()) for name in (job.pairs, job.valid))
        return replace(job, start=start, pairs=pairs, valid=valid, folder=str(folder.absolute()))

    def _tune(self, job: training.Job, folder: Path) -> dict[str, Any]:
        assert self._config.search
        cores, gpus = self._recipe.cores or os.cpu_count() or 1, self._recipe.count_gpus()
        return {
            "values": population.search(
                self._placed(job, folder), baseline_job.correct, self._config.search, cores, gpus
            )
        }

    def _train(self, job: training.Job, tuned: Stage | None, folder: Path) -> None:
        values = tuned.record()["values"] if tuned else {}
        job = replace(self._placed(job, folder), arguments=job.arguments | values)
        write_lines(folder / _JOB_FILE, [json.dumps(asdict(job), indent=2)])
        with TrainingLog(folder) as log:
            # In one process, the Trainer would take every visible GPU.
            if self._processes == 1 and torch.cuda.device_count() <= 1:
                torch.set_num_threads(self._recipe.cores or torch.get_num_threads())
                training.train(job, baseline_job.correct, log.write)
            else:
                _, *arguments = self._command(folder.absolute())
                command = [sys.executable, "-m", "torch.distributed.run", *arguments]
                run_logged("torchrun", command, self._recipe, log)
        training.remove_checkpoints(folder)

    def export(self, model: Path, decode: DecodeConfig) -> dict[str, SentenceCorrector]:
        """The folder is the first seed's. Several seeds are also scored as an ensemble."""
        shutil.copytree(next(iter(self.checkpoints.values())), model, dirs_exist_ok=True)
        members = {
            f"seed {seed}": [load_hugging_face(str(folder), Settings(decode))]
            for seed, folder in self.checkpoints.items()
        }
        if len(members) > 1:
            members[ENSEMBLE] = [each for [each] in members.values()]
        return {name: SentenceCorrector(each) for name, each in members.items()}

    def store(self, model: Path, decode: dict[str, DecodeConfig]) -> None:
        READING.write(replace(self._reading, decode=next(iter(decode.values())).stored()), model)
