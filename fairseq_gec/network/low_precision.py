"""A model whose large matrix products run in int8 or 16 bits. All else stays in fp32."""

import copy
import math
import platform
import warnings
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Product = Callable[[Tensor, Tensor], Tensor]  # of the rows, divided by their scales, with weights
_NARROWEST = 64  # a smaller matrix takes no time, and decides much


def has_int8() -> bool:
    engines = torch.backends.quantized.supported_engines
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")  # ARM builds list fbgemm too
    return is_x86 and "fbgemm" in engines and hasattr(torch, "quantize_per_channel")


class Int8Linear(nn.Module):
    """Each row of the weights, and of the input, has a scale of its own."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        weight = weight.detach()
        scales = weight.abs().amax(1).clamp(min=1e-8) / 127
        has_dot_products = torch.cpu._is_vnni_supported()
        self._product = (_onednn_product if has_dot_products else _fbgemm_product)(weight, scales)
        self._bias = torch.zeros(len(scales)) if bias is None else bias.detach().clone()

    def forward(self, x: Tensor) -> Tensor:
        scales = torch.maximum(x.amax(-1, True), x.amin(-1, True).neg_()).clamp_(min=1e-8)
        product = self._product(x, scales)
        return torch.addcmul(self._bias, product, scales, out=product)


def _onednn_product(weight: Tensor, scales: Tensor) -> Product:
    packed = torch.ops.onednn.qlinear_prepack((weight / scales[:, None]).round().char(), None)
    weights = packed, scales, torch.zeros(len(scales), dtype=torch.long), None
    output: tuple[object, ...] = 1.0, 0, torch.float32, "none", [], ""
    # The half makes truncation round. torch has no vector code for a scalar here, nor for going
    # from floats straight to bytes.
    middle = torch.full(weight.shape[1:], 128.5)

    def product(x: Tensor, row_scales: Tensor) -> Tensor:
        rows = _padded_rows(torch.addcmul(middle, x, 127 / row_scales).int(), torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(rows, 1 / 127, 128, *weights, *output)
        return _unpadded(products, x)

    return product


def _padded_rows(x: Tensor, dtype: torch.dtype) -> Tensor:
    """oneDNN compiles and keeps a kernel for each new shape, so the shapes are kept few."""
    count = x.shape[:-1].numel()
    step = max(8, 2 ** count.bit_length() // 16)
    rows = x.new_empty(max(1, math.ceil(count / step)) * step, x.size(-1), dtype=dtype)
    rows[:count], rows[count:] = x.flatten(0, -2), 0
    return rows


def _unpadded(products: Tensor, x: Tensor) -> Tensor:
    return products[: x.shape[:-1].numel()].view(*x.shape[:-1], products.size(1))


def _fbgemm_product(weight: Tensor, scales: Tensor) -> Product:
    """Without dot-product instructions, sums of 8-bit products overflow. So inputs get 7 bits."""
    with warnings.catch_warnings(action="ignore"):  # deprecated, with nothing as fast instead
        weight = torch.quantize_per_channel(
            weight, scales.double(), 0 * scales.long(), 0, torch.qint8
        )
    packed = torch.ops.quantized.linear_prepack(weight, None)
    return lambda x, row_scales: torch.ops.quantized.linear_dynamic(x / row_scales, packed, True)


class HalfLinear(nn.Module):
    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self._weight = linear.weight.detach().to(dtype)
        self._bias = None if linear.bias is None else linear.bias.detach().to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        if x.is_cuda:
            return F.linear(x.type_as(self._weight), self._weight, self._bias).float()
        rows = _padded_rows(x, self._weight.dtype)
        return _unpadded(F.linear(rows, self._weight, self._bias), x).float()


def with_precision(module: nn.Module, dtype: torch.dtype) -> nn.Module:
    """A copy that shares the rest of the model, which is left as it is."""
    if dtype == torch.float32:
        return module
    if isinstance(module, nn.Linear) and min(module.weight.shape) >= _NARROWEST:
        is_int8 = dtype == torch.int8
        return Int8Linear(module.weight, module.bias) if is_int8 else HalfLinear(module, dtype)
    clone = copy.copy(module)
    clone._modules = {
        name: None if child is None else with_precision(child, dtype)
        for name, child in module._modules.items()
    }
    return clone
