"""Decode any number of sources in batches: by drafting, or by fairseq's beam search."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from fairseq.dataclass.configs import GenerationConfig

from fairseq_gec.decoding.batches import source_batch
from fairseq_gec.decoding.drafting import decode_by_drafting
from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.decoding.settings import DecodeConfig
from fairseq_gec.errors import InputError
from fairseq_gec.plugin.precision import autocast
from fairseq_gec.plugin.task import GecTask


class Search:
    def __init__(self, ensemble: Ensemble, config: DecodeConfig) -> None:
        has_gpu = torch.cuda.is_available()
        if config.device == "cuda" and not has_gpu:
            raise InputError("decode.device=cuda, but torch sees no GPU.")
        self._device = torch.device("cuda" if has_gpu and config.device != "cpu" else "cpu")
        self._models = [model.to(self._device) for model in ensemble.models]
        self._lexicon = ensemble.lexicon
        self._config = config
        self._task = GecTask.from_lexicon(ensemble.lexicon)

    def best(self, sources: Sequence[list[int]]) -> list[Hypothesis]:
        if self._config.beam > 1:
            return [hypotheses[0] for hypotheses in self.nbest(sources, 1)]
        found: dict[int, Hypothesis] = {}
        with autocast(self._config.precision, self._models[0]):
            for batch in _batches(sources, self._config.batch_pieces):
                decoded = decode_by_drafting(
                    self._models, self._lexicon, [sources[i] for i in batch]
                )
                found.update(zip(batch, decoded, strict=True))
        return [found[i] for i in range(len(sources))]

    def nbest(self, sources: Sequence[list[int]], count: int) -> list[list[Hypothesis]]:
        """Each source's hypotheses, best first: `count` or more, if so many differ."""
        beam = max(self._config.beam, count)
        options = GenerationConfig(beam=beam, nbest=count, min_len=0, max_len_a=2, max_len_b=20)
        generator = self._task.build_generator(self._models, options)
        found: dict[int, list[Hypothesis]] = {}
        with autocast(self._config.precision, self._models[0]):
            for batch in _batches(sources, self._config.batch_pieces):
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


def _batches(sources: Sequence[list[int]], pieces: int) -> Iterator[list[int]]:
    """Indices of sources of like length, so that little is padding."""
    batch: list[int] = []
    for i in sorted(range(len(sources)), key=lambda i: len(sources[i])):
        if batch and (len(batch) + 1) * (len(sources[i]) + 1) > pieces:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
