"""Every path that a GPU takes, briefly. Without a GPU, the same at toy size."""

import importlib
import multiprocessing
import os
import platform
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from fairseq_gec import __version__
from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.loading import read_group
from fairseq_gec.backends.pytorch import BeamSearch, load_torch
from fairseq_gec.baseline.tiny import write_tiny_encoder
from fairseq_gec.correction.corrector import Corrector
from fairseq_gec.errors import InputError, require_extra
from fairseq_gec.models.settings import Settings
from fairseq_gec.network.hardware import usable_gpus
from fairseq_gec.preprocess.pairs import read_pairs
from fairseq_gec.recipes.pipeline import Pipeline
from fairseq_gec.recipes.recipe import load_recipe
from fairseq_gec.text.script import run_script

_GOLD = "gold.path=written:uk/pairs.tsv", "gold.held_out=0.01", "pretrain.updates=0", "cores=1"
_NO_NOISE = "finetune.corpus={shards:1,text:0,noised_gold:0,gold:1}", "subwords.size=700"
_TOY_SIZES = " ".join(
    f"--{side}-{option}"
    for side in ("encoder", "decoder")
    for option in ("layers 1", "embed-dim 32", "ffn-embed-dim 64", "attention-heads 2")
)
_TOLERANCE = 0.01
_ADAM = "--optimizer adam --lr 0.0002 --lr-scheduler inverse_sqrt --warmup-updates 100"
_MUON = "--optimizer muon --lr 0.001 --predict-forms"


@dataclass
class Rehearsal:
    folder: Path
    gpus: int

    @property
    def _updates(self) -> int:
        return 200 if self.gpus else 4

    @property
    def _device(self) -> str:
        return f"decode.device={'cuda' if self.gpus else 'cpu'}"

    def steps(self) -> dict[str, Callable[[], str]]:
        return {
            "a corpus": self._corpus,
            "Transformer-big in bf16": self._in_bf16,
            "Transformer-big in fp16": self._in_fp16,
            "resuming": self._resumed,
            "an ensemble, beside fairseq": self._ensemble,
            "the edits form, Muon in fp16": self._edits_form,
            "a large model": self._large,
            "the T5 baseline": self._baseline,
        }

    def _corpus(self) -> str:
        output = f"output={self.folder / 'corpus'}"
        Pipeline(load_recipe("demo", [*_GOLD, *_NO_NOISE, "train=false", output])).run()
        return "the project's written pairs"

    def _in_bf16(self) -> str:
        return self._text_form("bf16", "--bf16", self._updates)

    def _in_fp16(self) -> str:
        return self._text_form("fp16", "--precision fp16 --seed 2", self._updates)

    def _resumed(self) -> str:
        self._checkpoint("bf16").stat()
        return self._text_form("bf16", "--bf16", self._updates + 2)

    def _text_form(self, name: str, precision: str, updates: int) -> str:
        sizes = "" if self.gpus else _TOY_SIZES
        return self._train(name, updates, f"--arch gec_transformer_big {sizes} {_ADAM} {precision}")

    def _edits_form(self) -> str:
        arch = "gec_edits_words" + ("" if self.gpus else " --encoder-layers 1")
        trained = self._train("edits", self._updates, f"--arch {arch} {_MUON} --fp16")
        return f"{trained}; {self._decoded('edits')}"

    def _large(self) -> str:
        require_extra("baseline", "A large model")
        tiny = (
            [] if self.gpus else ["--pretrained-encoder", write_tiny_encoder(self.folder / "tiny")]
        )
        trained = self._train("large", self._updates, f"--arch gec_edits_pretrained {_MUON}", *tiny)
        return f"{trained}; {self._decoded('large')}"

    def _train(self, name: str, updates: int, options: str, *more: object) -> str:
        sys.argv[1:] = [
            str(self.folder / "corpus/finetune/shard000"),
            *f"--task gec --max-update {updates} --max-tokens {4000 if self.gpus else 300}".split(),
            *f"--distributed-world-size 1 --num-workers 0 --clip-norm 1 {options}".split(),
            *("--save-interval", "10000", "--validate-interval", "10000", "--no-epoch-checkpoints"),
            *("--save-dir", str(self.folder / name), *["--cpu"] * (not self.gpus), *map(str, more)),
        ]
        importlib.import_module("fairseq_cli.train").cli_main()
        state = torch.load(self._checkpoint(name), "cpu", weights_only=True, mmap=True)
        if not all(each.isfinite().all() for each in state["model"].values()):
            raise InputError("Some weights are not finite.")
        return f"{state['optimizer_history'][-1]['num_updates']} updates"

    def _checkpoint(self, name: str) -> Path:
        return self.folder / name / "checkpoint_last.pt"

    def _sentences(self) -> list[str]:
        pairs = read_pairs(next(self.folder.glob("corpus/stages/gold-*/valid.tsv")))
        return [source for source, _ in pairs][: None if self.gpus else 2]

    def _decoded(self, name: str) -> str:
        corrector = Corrector.load(self._checkpoint(name), [self._device])
        corrector.correct(self._sentences(), tokenized=True)
        return "decoded"

    def _ensemble(self) -> str:
        ensemble = Ensemble.build(read_group(list(map(self._checkpoint, ("bf16", "fp16")))))
        sources = list(map(ensemble.vocabularies.source.encode, self._sentences()))
        config = Settings.parse([self._device]).decode
        load_torch(ensemble, config).search.best(sources)  # in the hardware's own precision
        ours = load_torch(ensemble, exact := replace(config, precision="fp32")).search
        theirs = BeamSearch(ours.models, ensemble.models, exact)
        ours.best(sources)  # only to see that our fp32 search runs
        # Our search copies where an undertrained model does not stop, so scores are compared.
        found = theirs.best(sources)
        targets = [[run_script(s, h.script)] for s, h in zip(sources, found, strict=True)]
        scored = zip(ours.likelihoods(sources, targets), found, strict=True)
        gap = max(abs(fmean(own) / each.score - 1) for [own], each in scored)
        if not gap < _TOLERANCE:
            raise InputError(f"Our log-probabilities differ from fairseq's by {gap:.1%}.")
        return f"log-probabilities within {_TOLERANCE:.0%} of fairseq's, in fp32"

    def _baseline(self) -> str:
        small = f"finetune.updates={self._updates // 2}", "gold.sentences=400", "seeds=[1]"
        output = f"output={self.folder / 'baseline'}"
        Pipeline(load_recipe("baseline_demo", [*_GOLD, *_NO_NOISE, *small, output])).run()
        return "an untrained tiny mT5, trained and scored"


def machine() -> str:
    device = (
        torch.cuda.get_device_name() if usable_gpus() else "no usable GPU: toy size, on the CPU"
    )
    versions = f"Python {platform.python_version()}, torch {torch.__version__}"
    return f"fairseq-gec {__version__}, {versions}, {platform.machine()}, {device}"


def rehearse(folder: Path) -> Iterator[dict[str, Any]]:
    """Each step has a process and a log of its own, so that a crash spares the others."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "fairseq_gec.scoring.errant"])
    for number, (name, step) in enumerate(Rehearsal(folder, usable_gpus()).steps().items(), 1):
        started, log = time.monotonic(), folder / f"step{number}.log"
        try:
            with ProcessPoolExecutor(1, context) as pool:
                result, details = "ok", pool.submit(_logged, step, log).result()
        except (Exception, SystemExit) as error:
            first_line = str(error).partition("\n")[0]
            result, details = "FAILED", f"{type(error).__name__}: {first_line} ({log.name})"
        seconds = round(time.monotonic() - started)
        yield {"path": name, "result": result, "seconds": seconds, "details": details}


def _logged(step: Callable[[], str], log: Path) -> str:
    with log.open("wb") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
    try:
        return step()
    except Exception:
        traceback.print_exc()
        raise
