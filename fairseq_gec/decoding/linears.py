"""A model whose large matrix products run in int8 or 16 bits. All else stays in fp32."""

import copy
import warnings

import torch
import torch.nn.functional as F
from torch import Tensor, nn

_NARROWEST = 64  # a smaller matrix takes no time, and decides much


def has_int8() -> bool:
    engines = torch.backends.quantized.supported_engines
    return "fbgemm" in engines and hasattr(torch, "quantize_per_channel")


class Int8Linear(nn.Module):
    """Each row of the weights, and of the input, has a scale of its own."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        scales = weight.abs().amax(1).clamp(min=1e-8).double() / 127
        with warnings.catch_warnings(action="ignore"):  # deprecated, with nothing as fast instead
            weight = torch.quantize_per_channel(weight, scales, 0 * scales.long(), 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(weight, None)
        self._bias = torch.zeros(len(scales)) if linear.bias is None else linear.bias.detach()
        # Without dot-product instructions, sums of 8-bit products overflow.
        self._seven_bits = not torch.cpu._is_vnni_supported()

    def forward(self, x: Tensor) -> Tensor:
        scales = x.abs().amax(-1, keepdim=True).clamp_(min=1e-8)
        product = torch.ops.quantized.linear_dynamic(x / scales, self._packed, self._seven_bits)
        return torch.addcmul(self._bias, product, scales, out=product)


class HalfLinear(nn.Module):
    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self._weight = linear.weight.detach().to(dtype)
        self._bias = None if linear.bias is None else linear.bias.detach().to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x.to(self._weight.dtype), self._weight, self._bias).float()


def with_precision(module: nn.Module, dtype: torch.dtype) -> nn.Module:
    """A copy that shares the rest of the model, which is left as it is."""
    if dtype == torch.float32:
        return module
    if isinstance(module, nn.Linear) and min(module.weight.shape) >= _NARROWEST:
        return Int8Linear(module) if dtype == torch.int8 else HalfLinear(module, dtype)
    clone = copy.copy(module)
    clone._modules = {
        name: None if child is None else with_precision(child, dtype)
        for name, child in module._modules.items()
    }
    return clone
