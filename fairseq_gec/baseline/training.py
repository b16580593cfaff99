"""Fine-tunes a seq2seq model with transformers' Trainer."""

import json
import mmap
import shutil
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import torch

from fairseq_gec.errors import InputError
from fairseq_gec.hub import import_transformers, load_pretrained, load_tokenizer
from fairseq_gec.models.files import READING
from fairseq_gec.models.pretrained import Reading
from fairseq_gec.network.hardware import choose_precision
from fairseq_gec.scoring.errant import annotate, judge
from fairseq_gec.scoring.judgement import total
from fairseq_gec.text.files import read_lines

transformers: Any = import_transformers()
Report = Callable[[str], None]
Correct = Callable[
    [Any, Any, Reading, list[list[str]]], list[list[str]]
]  # by a model, its tokeniser
Pair = tuple[str, str]
_VALID_SENTENCES = 2000  # at most; generating is slow


@dataclass
class Job:
    start: str  # a model's name or folder
    pairs: str
    valid: str
    folder: str  # has the Reading, and gets the checkpoints and then `model`
    dropout: float
    keeps_best: bool
    arguments: dict[str, Any]  # of transformers' TrainingArguments

    def training_arguments(self) -> Any:
        on_gpu = not self.arguments["use_cpu"]
        has_bf16 = choose_precision("auto", torch.device("cuda" if on_gpu else "cpu")) == "bf16"
        selection = {
            "eval_strategy": "steps",
            "eval_steps": self.arguments["save_steps"],
            "load_best_model_at_end": True,
            "metric_for_best_model": "f05",
        }
        defaults = {
            "bf16": has_bf16,  # never fp16, in which T5 overflows
            "save_total_limit": 2,
            "logging_steps": 10,
            "disable_tqdm": True,
            "remove_unused_columns": False,
            "dataloader_pin_memory": on_gpu,
            "report_to": "none",
            **(selection if self.keeps_best else {}),
        }
        try:
            return transformers.TrainingArguments(self.folder, **defaults | self.arguments)
        except (TypeError, ValueError) as error:
            raise InputError(f"transformers refuses the options: {error}.") from error


class _Pairs(torch.utils.data.Dataset[Pair]):
    """A file of pairs, of which only the offsets are in memory."""

    def __init__(self, path: str) -> None:
        with Path(path).open("rb") as file:
            self._offsets = array("q", accumulate(map(len, file), initial=0))
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, i: int) -> Pair:
        return (
            self._bytes[self._offsets[i] : self._offsets[i + 1] - 1].decode().partition("\t")[::2]
        )


class _Log(transformers.TrainerCallback):
    """Reports in the JSON lines of fairseq-train, so that one reader follows both."""

    def __init__(self, report: Report) -> None:
        self._report = report

    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **_: Any) -> None:
        record = {"epoch": state.epoch}
        if "loss" in logs:
            record |= {"num_updates": state.global_step, "of_updates": state.max_steps}
            record["loss"] = round(logs["loss"] / 0.6931, 4)  # in bits
        if "eval_f05" in logs:
            record |= {"valid_num_updates": state.global_step, "valid_f05": logs["eval_f05"]}
        if state.is_world_process_zero:
            self._report(json.dumps(record) + "\n")


class _Trainer(transformers.Trainer):
    def __init__(self, job: Job, correct: Correct, report: Report) -> None:
        self._job, self._correct, self._reading = job, correct, Reading.read(Path(job.folder))
        arguments = job.training_arguments()
        transformers.set_seed(arguments.seed)
        config = load_pretrained("AutoConfig", job.start)
        config.update(
            {key: job.dropout for key in ("dropout_rate", "dropout") if hasattr(config, key)}
        )
        super().__init__(
            load_pretrained("AutoModelForSeq2SeqLM", job.start, config=config, dtype=torch.float32),
            arguments,
            self._collate,
            _Pairs(job.pairs),
            _Pairs(job.valid),
            processing_class=load_tokenizer(job.start),
            callbacks=[_Log(report)],
        )
        self.remove_callback(transformers.PrinterCallback)

    def _collate(self, pairs: list[Pair]) -> Any:
        tokenizer, reading = self.processing_class, self._reading
        sources, targets = (
            tokenizer(texts, truncation=True, max_length=reading.max_length + 1).input_ids
            for texts in (
                [reading.source(s) for s, _ in pairs],
                [reading.target(t) for _, t in pairs],
            )
        )
        rows = [{"input_ids": s, "labels": t} for s, t in zip(sources, targets, strict=True)]
        # A pair that was cut short would teach the model to drop the end of a sentence.
        whole = [row for row in rows if max(map(len, row.values())) <= reading.max_length]
        return transformers.DataCollatorForSeq2Seq(tokenizer)(whole or rows[:1])

    def f05(self) -> float:
        lines = islice(read_lines(Path(self._job.valid)), _VALID_SENTENCES)
        pairs = [[side.split() for side in line.split("\t")] for line in lines]
        sources = [source for source, _ in pairs]
        outputs = self._correct(self.model, self.processing_class, self._reading, sources)
        gold = [annotate(source, [target]) for source, target in pairs]
        return round(100 * total(judge(gold, outputs)).f05, 2)

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        metrics = {"eval_f05": self.f05()}
        self.log(dict(metrics))
        self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


def train(job: Job, correct: Correct, report: Report, scored: bool = False) -> float | None:
    """Train, or go on from the last whole checkpoint. With `scored`, returns the valid F0.5."""
    folder = Path(job.folder)
    trainer = _Trainer(job, correct, report)
    checkpoints = sorted(filter(_is_whole, folder.glob("checkpoint-*")), key=_number)
    trainer.train(str(checkpoints[-1]) if checkpoints else None)
    trainer.save_model(str(folder / "model"))
    if trainer.is_world_process_zero():
        READING.write(Reading.read(folder), folder / "model")
    return trainer.f05() if scored else None


def remove_checkpoints(folder: Path) -> None:
    """With their optimiser states, they are several times the size of the model."""
    for checkpoint in folder.glob("checkpoint-*"):
        shutil.rmtree(checkpoint)


def _number(checkpoint: Path) -> int:
    return int(checkpoint.name.rpartition("-")[2])


def _is_whole(checkpoint: Path) -> bool:
    """The Trainer writes its state last."""
    try:
        return bool(json.loads((checkpoint / "trainer_state.json").read_bytes()))
    except OSError, ValueError:
        return False
