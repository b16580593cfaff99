"""Distillation: a trained model's probabilities of each step, as labels (Kim and Rush 2016)."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from fairseq_gec.errors import InputError
from fairseq_gec.models.folder import read_folder
from fairseq_gec.models.names import path_of
from fairseq_gec.models.vocabularies import Vocabularies
from fairseq_gec.network.low_precision import has_int8
from fairseq_gec.network.padding import Packing, unpad
from fairseq_gec.network.pretrained import merge_adapters
from fairseq_gec.plugin.architectures import build_stored
from fairseq_gec.plugin.batches import Sample
from fairseq_gec.plugin.form_labels import LEAST_CHANCE

_LEAST_LOG_PROB = -30.0


class Teacher:
    """No torch module, or fairseq would train and store it with the criterion."""

    def __init__(self, name: str, vocabularies: Vocabularies) -> None:
        """It is the first model of its folder: of a large one, that on the pretrained encoder."""
        stored = read_folder(path_of(name))[0]
        if stored.form != "edits" or not stored.vocabularies.has_same_ids(vocabularies):
            raise InputError(f"The teacher {name} needs the edits form, and the data's subwords.")
        unbiased = replace(stored, architecture=stored.architecture | {"edit_bias": 0.0})
        self._model = build_stored(unbiased).eval()
        self._model.encoder.training = True  # itself alone, for the larger caches of words
        merge_adapters(self._model)
        if stored.encoder and has_int8() and not torch.cuda.is_available():
            self._model.encoder.quantize(for_training=False)

    def prepared(self, sample: Sample) -> Sample:
        tokens = sample["net_input"]["src_tokens"]
        inputs = self._model.encoder.inputs(unpad(tokens), tokens.device)
        return sample | {"teacher_inputs": list(inputs)}

    def losses(
        self, sample: Sample, steps: Packing, log_probs: Tensor, forms: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """The pupil's cross-entropy over the `steps`, and that over its forms."""
        wanted, encoded = self._labels(sample, steps)
        of_steps = -(wanted * log_probs.clamp(min=_LEAST_LOG_PROB)).sum()
        if forms is None or "forms" not in encoded:
            return of_steps, of_steps.new_zeros(())
        is_taught = sample["forms"].any(-1, keepdim=True)
        return of_steps, -(encoded["forms"] * is_taught * (forms + LEAST_CHANCE).log()).sum()

    @torch.no_grad()
    def _labels(self, sample: Sample, steps: Packing) -> tuple[Tensor, dict[str, Any]]:
        inputs = sample["net_input"] | {"inputs": sample["teacher_inputs"]}
        model = self._model
        if next(model.parameters()).device != sample["target"].device:
            model.to(sample["target"].device)
        states, encoded = model(**inputs, features_only=True)
        return model.decoder.output_layer(steps.pack(states)).exp(), encoded
