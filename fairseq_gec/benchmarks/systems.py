"""Runs one system on the gold sources, in a process of its own so that its memory is its own."""

import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from fairseq_gec.backends.loading import read_group
from fairseq_gec.benchmarks.processes import peak_memory
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.hub import fetch
from fairseq_gec.languages.language import Language
from fairseq_gec.models.files import TRANSFORMERS_FILE
from fairseq_gec.models.names import is_transformers_model, paths_of
from fairseq_gec.models.settings import Settings
from fairseq_gec.preprocess.confusion.speller import Aspell
from fairseq_gec.text.edits import apply_to_words
from fairseq_gec.text.tokens import match_case, plain

Sources = Sequence[list[str]]


@dataclass
class Run:
    hypotheses: list[str]
    parameters: int | None = None
    disk_bytes: int | None = None
    sentences_per_second: float | None = None  # without loading
    peak_memory_bytes: int | None = None


def run_apart(function: Callable[..., Run], *arguments: object) -> Run:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pid, job = pool.submit(os.getpid).result(), pool.submit(function, *arguments)
        peak = peak_memory(pid, lambda: not job.done())
        return replace(job.result(), peak_memory_bytes=peak)


def run_models(models: list[str], settings: Settings, language: Language, sources: Sources) -> Run:
    corrector = SentenceCorrector.load(models, settings, language)
    run = _timed(lambda: list(map(apply_to_words, sources, corrector.best(sources), strict=True)))
    run.parameters = sum(backend.parameters for backend in corrector.backends)
    run.disk_bytes = sum(_size(name, settings.decode.encoder) for name in models)
    return run


def run_aspell(language: Language, sources: Sources) -> Run:
    """Its first suggestion for every word that it does not know."""
    aspell = Aspell(language, "normal")

    def corrected(token: str) -> str:
        word = plain(token)
        if not aspell.can_judge(word) or aspell.knows(word):
            return token
        return match_case(next(iter(aspell.suggest(word)), token), word)

    return _timed(lambda: [list(map(corrected, words)) for words in sources])


def _timed(correct: Callable[[], list[list[str]]]) -> Run:
    started = time.perf_counter()
    outputs = correct()
    speed = len(outputs) / (time.perf_counter() - started)
    return Run(list(map(" ".join, outputs)), None, None, speed)


def _size(name: str, encoder: str | None) -> int:
    """With a large model's encoder."""
    paths = paths_of(name)
    if is_transformers_model(name):
        if not paths[0].exists():
            from huggingface_hub import try_to_load_from_cache

            paths = [Path(str(try_to_load_from_cache(name, TRANSFORMERS_FILE))).parent]
    else:
        encoders = {each.with_encoder(encoder).encoder for each in read_group([name])}
        paths += map(fetch, filter(None, encoders))
    files = (each for path in paths for each in (path, *path.glob("*")) if each.is_file())
    return sum(each.stat().st_size for each in files)
