"""Our decoder beside fairseq's and CTranslate2's: the same weights, sentences and threads."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import torch

from fairseq_gec.benchmarks.engines import CTranslate2, fairseq_beam, one_pass, our_search
from fairseq_gec.benchmarks.speed_models import Models
from fairseq_gec.decoding.corrector import Corrector
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.fairseq_voter import FairseqVoter
from fairseq_gec.decoding.search import Search
from fairseq_gec.decoding.settings import correct_config
from fairseq_gec.errors import InputError
from fairseq_gec.scoring.scorer import Scorer
from fairseq_gec.text.edits import apply_to_words
from fairseq_gec.text.m2 import AnnotatedSentence
from fairseq_gec.text.tokens import detokenize

_NBEST = 7


@dataclass
class SpeedConfig:
    """conf/speed.yaml explains each."""

    cases: list[str]
    sentences: int
    fairseq_sentences: int
    latency_sentences: int
    batch_sizes: list[int]
    widening: int

    def __post_init__(self) -> None:
        if unknown := set(self.cases) - set(_CASES):
            raise InputError(f"Unknown case {min(unknown)}: choose {', '.join(_CASES)}.")
        counts = (self.sentences, self.fairseq_sentences, self.latency_sentences, self.widening)
        if min(*counts, *self.batch_sizes, len(self.batch_sizes)) < 1:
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
    "limit-latency": _Case("single", "one-parallel-pass", "fairseq_sentences", True),
    "limit-throughput": _Case("single", "one-parallel-pass", "sentences"),
}


def _spread(items: Sequence[Any], count: int) -> list[Any]:
    count = min(count, len(items))
    return [items[(2 * i + 1) * len(items) // (2 * count)] for i in range(count)]


class Speed:
    def __init__(
        self,
        models: Models,
        gold: list[AnnotatedSentence],
        config: SpeedConfig,
        overrides: Sequence[str],
    ) -> None:
        self._models, self._config, self._overrides = models, config, overrides
        self._scorer = Scorer(_spread(gold, config.sentences))
        self._sentences = [sentence.words for sentence in self._scorer.gold]
        # Every engine's output passes the same guards, as the output of `correct` does.
        self._decode = correct_config({}, overrides).decode
        self._voter = FairseqVoter(models.twin.member(0), self._decode)
        self._chunks = [list(self._voter.chunker.split(words)) for words in self._sentences]
        self._search, self._quality = cache(self._build_search), cache(self._measure_quality)
        self._timed: dict[tuple[str, int, bool], tuple[float, Any]] = {}

    def rows(self) -> Iterator[dict[str, Any]]:
        for name in self._config.cases:
            case = _CASES[name]
            count = min(getattr(self._config, case.sample), len(self._sentences))
            seconds, peer_seconds = (
                self._time(each, count, case.is_one_by_one)[0] for each in case[:2]
            )
            f05, passes = self._quality(case.ours)
            yield {
                "case": name,
                "peer": case.peer,
                "ratio": peer_seconds / seconds,
                "sentences_per_second": count / seconds,
                "peer_sentences_per_second": count / peer_seconds,
                "f05": f05,
                "peer_f05": self._quality(case.peer)[0],
                "parameters": self._parameters(case.ours),
                "passes_per_sentence": passes,
                "sentences": count,
                "scored_sentences": len(self._sentences),
                "precision": str(self._search(case.ours).dtype).removeprefix("torch."),
                "threads": torch.get_num_threads(),
            }

    def _time(self, engine: str, count: int, is_one_by_one: bool) -> tuple[float, Any]:
        """The seconds, and the output of the last call. CTranslate2 gets its best batch size."""
        key = engine, count, is_one_by_one
        if key not in self._timed:
            numbers = _spread(range(len(self._sentences)), count)
            calls = [
                self._inputs(engine, each)
                for each in ([[n] for n in numbers] if is_one_by_one else [numbers])
            ]
            sizes = (
                self._config.batch_sizes
                if engine == "ctranslate2-greedy" and not is_one_by_one
                else [1]
            )
            decode, runs = self._engine(engine, self._models.ensemble), []
            decode([min((each for call in calls for each in call), key=len)])  # to warm up
            for size in sizes:
                if isinstance(decode, CTranslate2):
                    decode.batch_size = size
                search = self._search(engine) if engine in _OURS else None
                passes, started = search.passes if search else 0, time.perf_counter()
                outputs = [decode(call) for call in calls if call]
                seconds = time.perf_counter() - started
                runs.append(
                    (seconds, (outputs[-1], (search.passes - passes) / count if search else None))
                )
            self._timed[key] = min(runs, key=lambda run: run[0])
        return self._timed[key]

    def _inputs(self, engine: str, numbers: list[int]) -> list[Any]:
        if engine == "bundled":
            return [detokenize(" ".join(self._sentences[n])) for n in numbers]
        return [chunk.pieces for n in numbers for chunk in self._chunks[n]]

    def _engine(self, name: str, ensemble: Ensemble) -> Callable[[Any], Any]:
        if name == "bundled":
            return self._bundled.correct
        if name == "ctranslate2-greedy":
            return self._ctranslate2
        if name == "one-parallel-pass":
            return one_pass(self._search("single"))
        if name == "nbest":
            search = self._search(name)
            return lambda sources: [each[0] for each in search.nbest(sources, _NBEST)]
        if name in _OURS:
            return self._search(name).best
        beam = {"fairseq-greedy": 1, "fairseq-beam5": 5, "fairseq-beam7": _NBEST}[name]
        return fairseq_beam(ensemble if beam > 1 else ensemble.member(0), self._overrides, beam)

    def _build_search(self, name: str) -> Search:
        if name == "bundled":
            voter: Any = self._bundled.committee.voters[0]
            return voter.search
        if name == "nbest":
            return self._search("ensemble")
        ensemble = self._models.ensemble
        return our_search(ensemble.member(0) if name == "single" else ensemble, self._overrides)

    @cached_property
    def _bundled(self) -> Corrector:
        return Corrector.load("uk", self._overrides)

    @cached_property
    def _ctranslate2(self) -> CTranslate2:
        return CTranslate2(self._models.ensemble, self._decode.device)

    def _parameters(self, name: str) -> int:
        """Of one model."""
        if name == "bundled":
            return self._bundled.committee.voters[0].parameters
        return sum(weight.numel() for weight in self._models.ensemble.models[0].parameters())

    def _measure_quality(self, engine: str) -> tuple[float | None, float | None]:
        """F0.5 and passes on the whole sample. fairseq, being slow, decodes it with the twins."""
        everything = list(range(len(self._sentences)))
        if engine == "one-parallel-pass":
            return None, 1.0
        if engine.startswith("fairseq"):
            outputs, passes = (
                self._engine(engine, self._models.twin)(self._inputs(engine, everything)),
                None,
            )
        else:
            outputs, passes = self._time(engine, len(everything), False)[1]
        if engine == "bundled":
            edits = self._bundled.committee.best(self._sentences)
        else:
            found, guarded = iter(outputs), self._voter.chunker.guarded
            edits = [
                [
                    e
                    for chunk in chunks
                    for e in guarded(chunk, self._voter.edits(chunk, next(found)))
                ]
                for chunks in self._chunks
            ]
        corrected = [" ".join(words) for words in map(apply_to_words, self._sentences, edits)]
        return self._scorer.score(corrected).f05, passes


_OURS = {case.ours for case in _CASES.values()}
