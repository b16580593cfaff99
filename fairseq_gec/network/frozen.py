"""A frozen encoder on a CPU: its matrices in int8, and its embeddings left in their file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn

from fairseq_gec.network.low_precision import Int8Linear

_OUTLIERS = 16


class FrozenInt8(nn.Module):
    """A few channels are far larger than the rest, and stay in fp32 (Dettmers et al. 2022)."""

    def __init__(self, linear: nn.Linear, outliers: Tensor, is_trained_through: bool) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._outliers, self._their_weights = outliers, weight[:, outliers].T.contiguous()
        self._is_usual = torch.ones(weight.size(1)).index_fill_(0, outliers, 0)
        self._rest = Int8Linear(weight * self._is_usual, linear.bias)
        self.transposed = Int8Linear(weight.T.contiguous(), None) if is_trained_through else None

    def forward(self, x: Tensor) -> Tensor:
        return _Product.apply(x, self) if x.requires_grad else self.product(x)

    def product(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2).float()  # under autocast, attention gives bf16
        product = self._rest(rows * self._is_usual)
        product.addmm_(rows.index_select(1, self._outliers), self._their_weights)
        return product.unflatten(0, x.shape[:-1])


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: FrozenInt8) -> Tensor:
        context.layer = layer
        return layer.product(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return context.layer.transposed(gradient), None


@torch.no_grad()
def find_outliers(layers: list[nn.Linear], run: Callable[[], object]) -> dict[nn.Linear, Tensor]:
    """The largest channels of each layer's input during `run`. They hardly depend on the text."""
    found = {}

    def note(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        sizes = inputs[0].flatten(0, -2).abs().amax(0)
        found[layer] = sizes.topk(min(_OUTLIERS, len(sizes))).indices

    hooks = [layer.register_forward_pre_hook(note) for layer in layers]
    run()
    for hook in hooks:
        hook.remove()
    return found


class StoredRows(nn.Module):
    """Embeddings that are read when needed. Mapped for good, all would come to be in memory."""

    def __init__(self, file: Path, name: str) -> None:
        super().__init__()
        self._file, self._name = file, name

    @classmethod
    def find(cls, folder: Path, ending: str) -> StoredRows | None:
        for file in folder.glob("*.safetensors"):
            with safe_open(file, "pt") as stored:
                if names := [name for name in stored.keys() if name.endswith(ending)]:  # noqa: SIM118
                    return cls(file, names[0])
        return None

    def forward(self, tokens: Tensor) -> Tensor:
        wanted, places = tokens.unique(return_inverse=True)
        with safe_open(self._file, "pt") as stored:
            table = stored.get_slice(self._name)
            return torch.stack([table[token] for token in wanted.tolist()]).float()[places]
