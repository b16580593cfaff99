"""The decoders that are timed. Each turns sources, as pieces, into the pieces of their best output."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory
from typing import Any

import torch

from fairseq_gec.decoding.ensemble import Ensemble
from fairseq_gec.decoding.hardware import choose_device
from fairseq_gec.decoding.hypothesis import Hypothesis
from fairseq_gec.decoding.search import Search
from fairseq_gec.decoding.settings import correct_config
from fairseq_gec.errors import import_extra

Sources = Sequence[list[int]]
Decode = Callable[[Sources], list[Hypothesis]]


def our_search(ensemble: Ensemble, overrides: Sequence[str]) -> Search:
    return Search(ensemble, correct_config({}, [*overrides, "decode.beam=1"]).decode)


def fairseq_beam(ensemble: Ensemble, overrides: Sequence[str], beam: int) -> Decode:
    """Its own search on its own layers, in batches sorted by length."""
    settings = [*overrides, f"decode.beam={beam}", "decode.precision=fp32"]
    search = Search(ensemble, correct_config({}, settings).decode)
    return lambda sources: [hypotheses[0] for hypotheses in search.beam(sources, beam)]


def one_pass(search: Search) -> Callable[[Sources], object]:
    """The limit of drafting: each source is encoded, and its copy is checked once."""
    return lambda sources: search.likelihoods(sources, [[source] for source in sources])


class CTranslate2:
    """Greedy search in int8."""

    def __init__(self, ensemble: Ensemble, device: str) -> None:
        ctranslate2 = import_extra("ctranslate2", "bench")
        self._lexicon = ensemble.lexicon
        with TemporaryDirectory() as folder:
            self._specification(ctranslate2.converters.fairseq, ensemble).save(folder)
            self._translator = ctranslate2.Translator(
                folder,
                choose_device(device).type,
                compute_type="int8",
                intra_threads=torch.get_num_threads(),
            )
        self.batch_size = 1

    @torch.no_grad()
    def _specification(self, converter: Any, ensemble: Ensemble) -> Any:
        """Its converter reads only checkpoints of stock names, so its parts are called here."""
        model = ensemble.models[0].cpu().requires_grad_(False)
        spec = converter._get_model_spec(Namespace(**vars(model.args) | {"arch": "transformer"}))
        converter.set_transformer_encoder(spec.encoder, model.encoder)
        converter.set_transformer_decoder(spec.decoder, model.decoder)
        spec.register_source_vocabulary(list(self._lexicon.source.symbols))
        spec.register_target_vocabulary(list(self._lexicon.target.symbols))
        spec.config.decoder_start_token, spec.config.add_source_eos = spec.config.eos_token, True
        spec.validate()
        spec.optimize("int8")
        return spec

    def __call__(self, sources: Sources) -> list[Hypothesis]:
        symbols, ids = self._lexicon.source.symbols, self._lexicon.target.ids
        results = self._translator.translate_batch(
            [[symbols[i] for i in source] for source in sources],
            max_batch_size=self.batch_size,
            beam_size=1,
            max_decoding_length=2 * max(map(len, sources)) + 20,
        )
        targets = ([ids[piece] for piece in each.hypotheses[0] if piece in ids] for each in results)
        return [
            Hypothesis.from_text(
                self._lexicon.as_target(source), target, [0.0] * (len(target) + 1), 0.0
            )
            for source, target in zip(sources, targets, strict=True)
        ]
