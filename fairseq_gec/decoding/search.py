"""Decode any number of sources in batches: by drafting, or by fairseq's beam search."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import torch

from fairseq_gec.decoding.batches import by_length, source_batch
from fairseq_gec.decoding.deviations import Key, nbest_by_deviations
from fairseq_gec.decoding.drafting import Drafter
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.hardware import choose_device, choose_dtype
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.decoding.linears import with_precision
from fairseq_gec.decoding.runners import TextRunner
from fairseq_gec.decoding.settings import DecodeConfig
from fairseq_gec.plugin.precision import autocast
from fairseq_gec.plugin.task import GecTask
from fairseq_gec.text.script import DELETE, run_script

Result = TypeVar("Result")
Sources = Sequence[list[int]]
# Multiplications. A pass of fewer is hardly quicker, since it still reads all the weights.
_PASS_WORK = {"cpu": 2_500_000_000, "cuda": 1_000_000_000_000}
_PASSES_PER_BATCH = 24  # a larger batch of a wide model no longer fits the CPU's caches


class Search:
    def __init__(self, ensemble: Ensemble, config: DecodeConfig) -> None:
        self._lexicon, self._config = ensemble.lexicon, config
        self._device = choose_device(config.device)
        self._models = [model.to(self._device) for model in ensemble.models]
        self._can_draft = all(m.form == "edits" or TextRunner.can_run(m) for m in self._models)
        work = sum(weight.numel() for weight in self._models[0].decoder.layers.parameters())
        self._steps_per_pass = max(1, _PASS_WORK[self._device.type] // work)
        self._batch_pieces = min(config.batch_pieces, _PASSES_PER_BATCH * self._steps_per_pass)
        self.dtype = choose_dtype(config.precision, self._device, work)
        self._drafting_models = [with_precision(model, self.dtype) for model in self._models]
        self.parameters = sum(weight.numel() for weight in self._models[0].parameters())  # of one
        self.passes = 0  # of the decoder, summed over all sentences so far

    def best(self, sources: Sources) -> list[Hypothesis]:
        if self._config.beam > 1 or not self._can_draft:
            return [hypotheses[0] for hypotheses in self.beam(sources, 1)]
        return self._draft(sources, self._batch_pieces, lambda drafter, _: drafter.best())

    def nbest(self, sources: Sources, count: int, key: Key | None = None) -> list[list[Hypothesis]]:
        """Each source's hypotheses, best first. Those with equal keys count as one."""
        if self._config.beam > 1 or not self._can_draft:
            return self.beam(sources, count)
        meaning = key or partial(self._words, sources)

        def search(drafter: Drafter, batch: list[int]) -> list[list[Hypothesis]]:
            return nbest_by_deviations(drafter, count, lambda i, found: meaning(batch[i], found))

        return self._draft(sources, 2 * self._batch_pieces // (count + 1), search)

    def likelihoods(self, sources: Sources, targets: Sequence[Sources]) -> list[list[list[float]]]:
        """For each target of each source, the log-probabilities of its pieces and of its end."""

        def force(drafter: Drafter, batch: list[int]) -> list[list[list[float]]]:
            numbers = [number for number, i in enumerate(batch) for _ in targets[i]]
            forced = iter(drafter.force(numbers, [each for i in batch for each in targets[i]]))
            return [[list(_by_piece(next(forced))) for _ in targets[i]] for i in batch]

        return self._draft(sources, self._batch_pieces, force)

    @torch.inference_mode()
    def _draft(
        self, sources: Sources, pieces: int, search: Callable[[Drafter, list[int]], list[Result]]
    ) -> list[Result]:
        found: dict[int, Result] = {}
        for batch in by_length(sources, pieces):
            of_batch = [sources[i] for i in batch]
            drafter = Drafter(self._drafting_models, self._lexicon, of_batch, self._steps_per_pass)
            found.update(zip(batch, search(drafter, batch), strict=True))
            self.passes += drafter.passes
        return [found[i] for i in range(len(sources))]

    def _words(self, sources: Sources, i: int, hypothesis: Hypothesis) -> tuple[str, ...]:
        target = run_script(self._lexicon.as_target(sources[i]), hypothesis.script)
        return tuple(self._lexicon.target.decode(target))

    def beam(self, sources: Sources, count: int) -> list[list[Hypothesis]]:
        """fairseq's search. It gives `count` hypotheses or more, if so many differ."""
        beam = max(self._config.beam, count)
        options = Namespace(beam=beam, nbest=count, min_len=0, max_len_a=2, max_len_b=20)
        generator = GecTask.from_lexicon(self._lexicon).build_generator(self._models, options)
        found: dict[int, list[Hypothesis]] = {}
        precision = "fp32" if self._config.precision == "int8" else self._config.precision
        with autocast(precision, self._models[0]):
            for batch in by_length(sources, self._config.batch_pieces):
                net_input = source_batch([sources[i] for i in batch], self._device)
                results = generator.generate(self._models, {"net_input": net_input})
                for i, hypotheses in zip(batch, results, strict=True):
                    found[i] = [self._convert(sources[i], each) for each in hypotheses]
        return [found[i] for i in range(len(sources))]

    def _convert(self, source: list[int], result: dict[str, Any]) -> Hypothesis:
        score = float(result["score"])
        if "script" in result:
            return Hypothesis(result["script"], result["step_scores"], score)
        target, log_probs = result["tokens"][:-1].tolist(), result["positional_scores"].tolist()
        return Hypothesis.from_text(self._lexicon.as_target(source), target, log_probs, score)


def _by_piece(steps: list[tuple[float, int]]) -> Iterator[float]:
    """A deletion's score goes to the piece that follows it."""
    carried = 0.0
    for log_prob, step in steps:
        carried += log_prob
        if step != DELETE:
            yield carried
            carried = 0.0
