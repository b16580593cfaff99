"""Our decoder beside fairseq's and CTranslate2's: the same weights, sentences and threads."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any, NamedTuple

import torch

from fairseq_gec.backends.pytorch import load_torch
from fairseq_gec.benchmarks import engines, processes
from fairseq_gec.benchmarks.engines import Engine
from fairseq_gec.benchmarks.speed_models import Models
from fairseq_gec.correction.corrector import Corrector
from fairseq_gec.correction.selection import sure
from fairseq_gec.correction.sentences import SentenceCorrector
from fairseq_gec.errors import InputError
from fairseq_gec.models.settings import Settings
from fairseq_gec.scoring.scorer import Scorer
from fairseq_gec.text.edits import apply_to_words
from fairseq_gec.text.m2 import AnnotatedSentence
from fairseq_gec.text.tokens import detokenize

_NBEST = 7
_LIMIT = "one-parallel-pass"


@dataclass
class SpeedConfig:
    """conf/speed.yaml explains each."""

    cases: list[str]
    sentences: int
    fairseq_sentences: int
    latency_sentences: int
    batch_sizes: list[int]
    widening: int
    text: str | None
    process_lines: int

    def __post_init__(self) -> None:
        if unknown := set(self.cases) - {*_CASES, *processes.CASES}:
            raise InputError(
                f"Unknown case {min(unknown)}: choose {', '.join([*_CASES, *processes.CASES])}."
            )
        counts = (self.sentences, self.fairseq_sentences, self.latency_sentences, self.widening)
        if min(*counts, self.process_lines, *self.batch_sizes, len(self.batch_sizes)) < 1:
            raise InputError("The benchmark's numbers of sentences and sizes must be positive.")


class _Case(NamedTuple):
    ours: str
    peer: str
    sample: str  # the setting that has the number of timed sentences
    is_one_by_one: bool = False


_CASES = {
    "ensemble-throughput": _Case("ensemble", "fairseq-beam5", "fairseq_sentences"),
    "ensemble-latency": _Case("ensemble", "fairseq-beam5", "latency_sentences", True),
    "ensemble-nbest": _Case("nbest", "fairseq-beam7", "fairseq_sentences"),
    "single-latency": _Case("single", "ctranslate2-greedy", "fairseq_sentences", True),
    "single-throughput": _Case("single", "ctranslate2-greedy", "sentences"),
    "bundled-throughput": _Case("bundled", "ctranslate2-greedy", "sentences"),
    "greedy-throughput": _Case("single", "fairseq-greedy", "fairseq_sentences"),
    "limit-latency": _Case("single", _LIMIT, "fairseq_sentences", True),
    "limit-throughput": _Case("single", _LIMIT, "sentences"),
}


def _spread(items: Sequence[Any], count: int) -> list[Any]:
    count = min(count, len(items))
    return [items[(2 * i + 1) * len(items) // (2 * count)] for i in range(count)]


class _Timing(NamedTuple):
    seconds: float
    outputs: Any
    passes: float  # for each sentence


class Speed:
    def __init__(
        self,
        models: Models,
        gold: list[AnnotatedSentence],
        config: SpeedConfig,
        settings: Settings,
    ) -> None:
        self._models, self._config, self._settings = models, config, settings
        self._scorer = Scorer(_spread(gold, config.sentences))
        self._sentences = [sentence.words for sentence in self._scorer.gold]
        # Every engine's output passes the same guards, as the output of `correct` does.
        self._backend = load_torch(models.twin.member(0), settings.decode)
        self._corrector = SentenceCorrector([self._backend])
        self._read = list(map(self._corrector.read_own, self._sentences))
        self._parts = list(self._corrector.models[0].parts(self._read))
        self._engine, self._time, self._f05 = (
            cache(self._build),
            cache(self._run),
            cache(self._score),
        )

    def rows(self) -> Iterator[dict[str, Any]]:
        for name in filter(_CASES.__contains__, self._config.cases):
            case = _CASES[name]
            count = min(getattr(self._config, case.sample), len(self._sentences))
            ours, peer = (self._time(each, count, case.is_one_by_one) for each in case[:2])
            backend = self._engine(case.ours).backend
            assert backend
            yield {
                "case": name,
                "peer": case.peer,
                "ratio": peer.seconds / ours.seconds,
                "sentences_per_second": count / ours.seconds,
                "peer_sentences_per_second": count / peer.seconds,
                "f05": self._f05(case.ours),
                "peer_f05": self._f05(case.ours if case.peer == _LIMIT else case.peer),
                "parameters": backend.parameters // len(backend.search.models.readers),
                "passes_per_sentence": ours.passes,
                "sentences": count,
                "scored_sentences": len(self._sentences),
                "precision": backend.precision,
                "threads": torch.get_num_threads(),
            }

    @cached_property
    def _bundled(self) -> Corrector:
        corrector = Corrector(SentenceCorrector.load("uk", self._settings), self._settings)
        corrector.correct("Це помилкаа.")  # the first unknown word loads the language identifier
        return corrector

    def _build(self, name: str) -> Engine:
        ensemble, twin, config = self._models.ensemble, self._models.twin, self._settings.decode
        match name:
            case "ensemble" | "single":
                return engines.drafting(
                    ensemble.member(0) if name == "single" else ensemble, config
                )
            case "bundled":
                bundled: Any = self._bundled.sentences.backends[0]
                return Engine([self._bundled.correct], bundled)
            case "ctranslate2-greedy":
                return engines.ctranslate2(ensemble, config.device, self._config.batch_sizes)
            case "fairseq-greedy":
                return engines.fairseq(ensemble.member(0), twin.member(0), config, 1)
            case "fairseq-beam5" | "fairseq-beam7":
                return engines.fairseq(ensemble, twin, config, int(name[-1]))
        backend = self._engine("single" if name == _LIMIT else "ensemble").backend
        assert backend
        return engines.one_pass(backend) if name == _LIMIT else engines.deviations(backend, _NBEST)

    def _inputs(self, engine: str, numbers: Collection[int]) -> list[Any]:
        if engine == "bundled":
            return [detokenize(" ".join(self._sentences[n])) for n in numbers]
        return [part.chunk.pieces for part in self._parts if part.number in numbers]

    def _run(self, name: str, count: int, is_one_by_one: bool) -> _Timing:
        engine, numbers = self._engine(name), _spread(range(len(self._sentences)), count)
        groups = [[number] for number in numbers] if is_one_by_one else [numbers]
        calls = [inputs for group in groups if (inputs := self._inputs(name, group))]
        if not calls:
            raise InputError("The sentences are not in the models' language.")
        engine.ways[0]([min(chain(*calls), key=len)])  # to warm up
        timings = []
        # CTranslate2 has a try for each batch size, and a timing of seconds is easily disturbed.
        tries = len(self._config.batch_sizes) if name in ("single", _LIMIT) else 1
        for decode in engine.ways[:1] if is_one_by_one else engine.ways * tries:
            passes, started = engine.passes, time.perf_counter()
            outputs = [output for inputs in calls for output in decode(inputs)]
            seconds, passes = time.perf_counter() - started, engine.passes - passes
            timings.append(_Timing(seconds, outputs, passes / count))
        return min(timings, key=lambda timing: timing.seconds)

    def _score(self, name: str) -> float:
        """On the whole sample, since the few sentences of a slow case would say little."""
        if name == "bundled":
            edits = self._bundled.sentences.best(self._sentences)
        else:
            twin, count = self._engine(name).twin, len(self._sentences)
            found = (
                twin(self._inputs(name, range(count)))
                if twin
                else self._time(name, count, False).outputs
            )
            # The threshold is part of our decoding. The peers and n-best lists have none.
            has_threshold, edits = name in ("ensemble", "single"), [[] for _ in self._read]
            for part, hypothesis in zip(self._parts, found, strict=True):
                sentence, proposed = (
                    self._read[part.number],
                    self._backend.edits(part.chunk, hypothesis),
                )
                candidates = self._corrector.models[0].candidates(part, proposed)
                if has_threshold:
                    candidates = sure(sentence, candidates, self._backend.config)
                edits[part.number] += self._corrector.guards.passed(sentence, candidates)
        corrected = map(apply_to_words, self._sentences, edits, strict=True)
        return self._scorer.score(list(map(" ".join, corrected))).f05
