"""The number format that suits the hardware."""

from contextlib import AbstractContextManager
from typing import Any

import torch

PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def choose_precision(precision: str, device: torch.device) -> str:
    if precision != "auto":
        return precision
    if device.type == "cuda":
        major, _ = torch.cuda.get_device_capability(device)
        return "bf16" if major >= 8 else "fp16" if major == 7 else "fp32"
    # Without these instructions bf16 is emulated, and far slower than fp32.
    has_bf16 = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return "bf16" if has_bf16 else "fp32"


def autocast(precision: str, model: torch.nn.Module) -> AbstractContextManager[Any]:
    weight = next(model.parameters())
    dtype = PRECISIONS[choose_precision(precision, weight.device)]
    # fairseq's --fp16 has converted the weights already.
    enabled = dtype != torch.float32 and weight.dtype == torch.float32
    return torch.autocast(weight.device.type, dtype if enabled else None, enabled)
