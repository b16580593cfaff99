"""Our own models in torch: drafting in any precision and on any device, or fairseq's search."""

from argparse import Namespace
from itertools import chain
from typing import Any

import torch
from torch import nn

from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.own import OwnBackend
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.network.hardware import choose_device, choose_dtype
from fairseq_gec.network.low_precision import with_precision
from fairseq_gec.network.padding import source_batch
from fairseq_gec.network.pretrained import merge_adapters
from fairseq_gec.network.text_form import TextPasses
from fairseq_gec.plugin.precision import autocast
from fairseq_gec.plugin.task import GecTask
from fairseq_gec.plugin.validation import drafting_models
from fairseq_gec.search.drafting import Models
from fairseq_gec.search.hypothesis import Hypothesis
from fairseq_gec.search.nbest import Key
from fairseq_gec.search.search import Search, Sources, by_length

# Multiplications. A pass of fewer is hardly quicker, since it still reads all the weights.
_PASS_WORK = {"cpu": 2_500_000_000, "cuda": 1_000_000_000_000}
_PASSES_PER_BATCH = 24  # a larger batch of a wide model no longer fits the CPU's caches


def load_torch(ensemble: Ensemble, config: DecodeConfig) -> OwnBackend:
    ensemble = ensemble.averaged() if config.average_weights else ensemble
    device = choose_device(config.device)
    models = [model.to(device) for model in ensemble.models]
    parameters = sum(map(_parameters, models))
    lowered, dtypes = zip(
        *(_lowered(each, config.precision, device) for each in models), strict=True
    )
    drafting = drafting_models(list(lowered), ensemble.vocabularies)
    work = _weights_in(models[0].decoder.layers)
    drafting.steps_per_pass = max(1, _PASS_WORK[device.type] // work)
    search = Search(drafting, min(config.batch_pieces, _PASSES_PER_BATCH * drafting.steps_per_pass))
    if config.beam > 1 or not all(m.form == "edits" or TextPasses.can_run(m) for m in models):
        search = BeamSearch(drafting, models, config)
    return OwnBackend(search, config, parameters, str(dtypes[0]).removeprefix("torch."))


def _weights_in(module: nn.Module) -> int:
    return sum(each.weight.numel() for each in module.modules() if isinstance(each, nn.Linear))


def _parameters(model: Any) -> int:
    """A frozen encoder keeps its own as buffers."""
    frozen = model.encoder.reader.model.buffers() if hasattr(model.encoder, "reader") else ()
    return sum(each.numel() for each in chain(model.parameters(), frozen))


def _lowered(model: Any, precision: str, device: torch.device) -> tuple[Any, torch.dtype]:
    """The model in its number format, and that of the part that takes most of the time."""
    reader = getattr(model.encoder, "reader", None)
    merge_adapters(model)
    dtype = choose_dtype(precision, device, _weights_in(reader or model.decoder.layers))
    if reader and dtype == torch.int8:
        model.encoder.quantize(for_training=False)
        return model, dtype
    return with_precision(model, dtype), dtype


class BeamSearch(Search):
    """fairseq's search, on its own layers."""

    def __init__(self, drafting: Models, models: list[Any], config: DecodeConfig) -> None:
        super().__init__(drafting, config.batch_pieces)
        self._modules, self._config = models, config

    def best(self, sources: Sources) -> list[Hypothesis]:
        return [hypotheses[0] for hypotheses in self.nbest(sources, 1)]

    def nbest(self, sources: Sources, count: int, key: Key | None = None) -> list[list[Hypothesis]]:
        """It gives `count` hypotheses or more, if so many differ."""
        models, config = self._modules, self._config
        options = Namespace(
            beam=max(config.beam, count), nbest=count, min_len=0, max_len_a=2, max_len_b=20
        )
        task = GecTask.from_vocabularies(self.models.vocabularies)
        generator, device = (
            task.build_generator(models, options),
            next(models[0].parameters()).device,
        )
        found: dict[int, list[Hypothesis]] = {}
        with autocast("fp32" if config.precision == "int8" else config.precision, models[0]):
            for batch in by_length(sources, config.batch_pieces):
                net_input = source_batch([sources[i] for i in batch], device)
                results = generator.generate(models, {"net_input": net_input})
                for i, hypotheses in zip(batch, results, strict=True):
                    found[i] = [self._convert(sources[i], each) for each in hypotheses]
        return [found[i] for i in range(len(sources))]

    def _convert(self, source: list[int], result: dict[str, Any]) -> Hypothesis:
        score = float(result["score"])
        if "script" in result:
            return Hypothesis(result["script"], result["step_scores"], score)
        target, log_probs = result["tokens"][:-1].tolist(), result["positional_scores"].tolist()
        copy = self.models.vocabularies.as_target(source)
        return Hypothesis.from_text(copy, target, log_probs, score)
