"""Rotary positions (Su et al. 2021)."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

MAX_STEPS = 512  # in an exported graph: more than a script for the longest chunk can have


class Rotation:
    """Turns each pair of channels of each head by an angle that grows with the position."""

    def __init__(self, positions: Tensor, head_width: int) -> None:
        """`positions` are [batch, length]."""
        self._positions, self._head_width = positions, head_width

    def _angles(self, positions: Tensor) -> Tensor:
        rates = 1000 ** -torch.linspace(0, 1, self._head_width // 2, device=positions.device)
        return positions[..., None] * rates

    @cached_property
    def _turns(self) -> Tensor:
        angles = self._angles(self._positions)[:, :, None]
        return torch.polar(torch.ones_like(angles), angles)

    def __call__(self, x: Tensor) -> Tensor:
        """[batch, length, width]."""
        if torch.onnx.is_in_onnx_export():  # ONNX has no complex numbers, but an operator for this
            return _Operator.apply(x, *self._operands)
        pairs = torch.view_as_complex(x.float().unflatten(-1, (-1, self._head_width // 2, 2)))
        return torch.view_as_real(pairs * self._turns).flatten(-3).type_as(x)

    @cached_property
    def _operands(self) -> tuple[Tensor, Tensor, Tensor]:
        angles = self._angles(torch.arange(MAX_STEPS))
        return self._positions, angles.cos(), angles.sin()


class _Operator(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, x: Tensor, *operands: Any) -> Tensor:
        return x.clone()  # tracing needs only the shape

    @staticmethod
    def symbolic(graph: Any, x: Any, *operands: Any) -> Any:
        turned = graph.op("com.microsoft::RotaryEmbedding", x, *operands, interleaved_i=1)
        return turned.setType(x.type())
