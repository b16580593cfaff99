"""The decoders that are timed."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import torch

from fairseq_gec.backends.ensemble import Ensemble
from fairseq_gec.backends.own import OwnBackend
from fairseq_gec.backends.pytorch import BeamSearch, load_torch
from fairseq_gec.errors import InputError, import_extra
from fairseq_gec.models.settings import DecodeConfig
from fairseq_gec.network.hardware import choose_device, load_cublas_12
from fairseq_gec.search.hypothesis import Hypothesis
from fairseq_gec.text.vocabulary import UNK

Sources = Sequence[list[int]]
Decode = Callable[[Any], Any]  # from sources to the best hypothesis of each


@dataclass
class Engine:
    ways: list[Decode]  # such as batch sizes; the quickest counts
    backend: OwnBackend | None = None  # ours, whose search counts its passes
    twin: Decode | None = None  # gives the same output sooner

    @property
    def passes(self) -> int:
        return self.backend.search.passes if self.backend else 0


def drafting(ensemble: Ensemble, config: DecodeConfig) -> Engine:
    backend = load_torch(ensemble, replace(config, beam=1))
    return Engine([backend.search.best], backend)


def deviations(backend: OwnBackend, count: int) -> Engine:
    nbest = backend.search.nbest
    return Engine([lambda sources: [each[0] for each in nbest(sources, count)]], backend)


def one_pass(backend: OwnBackend) -> Engine:
    """The limit of drafting: each source is encoded, and its copy is checked once."""
    return Engine([lambda sources: backend.search.likelihoods(sources, [[s] for s in sources])])


def fairseq(ensemble: Ensemble, twin: Ensemble, config: DecodeConfig, beam: int) -> Engine:
    """Its own search on its own layers, in fp32, in batches sorted by length."""
    config = replace(config, beam=beam, precision="fp32")

    def decode(each: Ensemble) -> Decode:
        return BeamSearch(load_torch(each, config).search.models, each.models, config).best

    return Engine([decode(ensemble)], twin=decode(twin))


def int8_translator(ensemble: Ensemble, device: str) -> Any:
    library = import_extra("ctranslate2", "bench")
    if choose_device(device).type == "cuda" and not load_cublas_12():
        raise InputError("On a GPU, CTranslate2 needs: pip install nvidia-cublas-cu12")
    with TemporaryDirectory() as folder:
        _specification(library.converters.fairseq, ensemble).save(folder)
        return library.Translator(
            folder,
            choose_device(device).type,
            compute_type="int8",
            intra_threads=torch.get_num_threads(),
        )


def ctranslate2(ensemble: Ensemble, device: str, batch_sizes: Sequence[int]) -> Engine:
    """Greedy search in int8."""
    translator, vocabularies = int8_translator(ensemble, device), ensemble.vocabularies

    def decode(batch_size: int, sources: Sources) -> list[Hypothesis]:
        results = translator.translate_batch(
            [[vocabularies.source.symbols[i] for i in source] for source in sources],
            max_batch_size=batch_size,
            beam_size=1,
            max_decoding_length=2 * max(map(len, sources)) + 20,
        )
        targets = (
            [vocabularies.target.ids.get(p, UNK) for p in each.hypotheses[0]] for each in results
        )
        return [
            Hypothesis.from_text(
                vocabularies.as_target(source), target, [0.0] * (len(target) + 1), 0.0
            )
            for source, target in zip(sources, targets, strict=True)
        ]

    return Engine([partial(decode, size) for size in batch_sizes])


def _specification(converter: Any, ensemble: Ensemble) -> Any:
    """Its converter reads only checkpoints of stock names, so its parts are called here."""
    model = deepcopy(ensemble.models[0]).cpu().requires_grad_(False)  # it quantises in place
    spec = converter._get_model_spec(
        Namespace(**ensemble.stored[0].architecture | {"arch": "transformer"})
    )
    converter.set_transformer_encoder(spec.encoder, model.encoder)
    converter.set_transformer_decoder(spec.decoder, model.decoder)
    spec.register_source_vocabulary(list(ensemble.vocabularies.source.symbols))
    spec.register_target_vocabulary(list(ensemble.vocabularies.target.symbols))
    spec.config.decoder_start_token, spec.config.add_source_eos = spec.config.eos_token, True
    spec.validate()
    spec.optimize("int8")
    return spec
