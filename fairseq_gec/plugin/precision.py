"""Autocast in the number format that suits the hardware."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from fairseq_gec.network.hardware import PRECISIONS, choose_precision


def autocast(precision: str, model: torch.nn.Module) -> AbstractContextManager[Any]:
    weight = next(model.parameters())
    dtype = PRECISIONS[choose_precision(precision, weight.device)]
    # fairseq's --fp16 has converted the weights already.
    enabled = dtype != torch.float32 and weight.dtype == torch.float32
    return torch.autocast(weight.device.type, dtype if enabled else None, enabled)


@contextmanager
def training_autocast(precision: str, model: torch.nn.Module) -> Iterator[None]:
    """In bf16 on a CPU, the gradient of fused attention takes longer than all else together."""
    with autocast(precision, model):
        if torch.is_autocast_enabled("cpu"):
            torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)  # it rules the CPU too
            with sdpa_kernel(SDPBackend.MATH):
                yield
        else:
            yield
