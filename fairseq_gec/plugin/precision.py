"""Autocast in the number format that suits the hardware."""

from contextlib import AbstractContextManager
from typing import Any

import torch

from fairseq_gec.decoding.hardware import PRECISIONS, choose_precision


def autocast(precision: str, model: torch.nn.Module) -> AbstractContextManager[Any]:
    weight = next(model.parameters())
    dtype = PRECISIONS[choose_precision(precision, weight.device)]
    # fairseq's --fp16 has converted the weights already.
    enabled = dtype != torch.float32 and weight.dtype == torch.float32
    return torch.autocast(weight.device.type, dtype if enabled else None, enabled)
