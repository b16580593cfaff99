"""A model of the edits form in torch, as the three functions that drafting calls."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fairseq_gec.network.padding import as_tensors


class EditsNetwork:
    def __init__(self, model: Any) -> None:
        self._encoder, self._decoder = model.encoder, model.decoder
        self._device = next(model.parameters()).device

    @torch.inference_mode()
    def encode(self, sources: Sequence[Sequence[int]]) -> list[Any]:
        states, *forms = self._encoder.encode(self._encoder.inputs(sources, self._device))
        return [states, *(each.cpu().numpy() for each in forms)]

    @torch.inference_mode()
    def decode(self, memory: Tensor, *arrays: np.ndarray) -> tuple[Tensor, np.ndarray]:
        states, keeping = self._decoder.draft(memory, *as_tensors(arrays, self._device))
        return states, keeping.cpu().numpy()

    @torch.inference_mode()
    def steps(self, states: Tensor) -> np.ndarray:
        return self._decoder.output_layer(states).cpu().numpy()
