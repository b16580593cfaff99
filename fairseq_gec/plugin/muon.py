"""Muon (Jordan et al. 2024) for weight matrices, and AdamW for the other parameters.

`torch.optim.Muon` always computes in bf16, which most CPUs emulate slowly.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from omegaconf import II
from torch import Tensor, nn

from fairseq_gec.network.hardware import PRECISIONS, choose_precision

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 4
_NARROWEST_MATRIX = 16
_ADAM_UPDATE_SIZE = 0.2  # Muon's updates are scaled to this RMS, so one rate serves both


@dataclass
class MuonConfig(FairseqDataclass):
    momentum: float = field(default=0.95, metadata={"help": "momentum of the matrices"})
    weight_decay: float = field(default=0.0, metadata={"help": "decay of the matrices"})
    pretrained_rate: float = field(
        default=0.06, metadata={"help": "factor on --lr for a pretrained encoder's own weights"}
    )
    lr: list[float] = II("optimization.lr")


def mark_embeddings(model: nn.Module) -> None:
    """Tell Muon, which sees parameters without their modules, to leave lookup tables to AdamW."""
    for module in model.modules():
        if isinstance(module, nn.Embedding | nn.EmbeddingBag):
            module.weight.is_embedding = True  # type: ignore[attr-defined]


def orthogonalize(matrices: Tensor) -> Tensor:
    """Bring the singular values of [count, rows, columns], with rows <= columns, close to 1."""
    a, b, c = _NEWTON_SCHULZ
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = x.to(PRECISIONS[choose_precision("auto", x.device)])
    for _ in range(_ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


def _is_matrix(parameter: Tensor) -> bool:
    is_wide = parameter.ndim == 2 and min(parameter.shape) >= _NARROWEST_MATRIX
    return is_wide and not hasattr(parameter, "is_embedding")


class MuonWithAdamW(torch.optim.AdamW):
    def __init__(self, parameters: list[Tensor], cfg: MuonConfig) -> None:
        pretrained = [each for each in parameters if hasattr(each, "is_pretrained")]
        parameters = [each for each in parameters if not hasattr(each, "is_pretrained")]
        matrices = [each for each in parameters if _is_matrix(each)]
        others = [each for each in parameters if not _is_matrix(each)]
        groups: list[dict[str, Any]] = [
            {"params": others, "weight_decay": 0.0},
            {"params": matrices, "weight_decay": cfg.weight_decay, "momentum": cfg.momentum},
        ]
        if pretrained:
            groups.append({"params": pretrained, "weight_decay": 0.0, "rate": cfg.pretrained_rate})
        super().__init__(groups, lr=cfg.lr[0], betas=(0.9, 0.98), fused=True)
        self._step_supports_amp_scaling = False  # the matrices' step would not skip an overflow

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group, by_shape = self.param_groups[1], defaultdict(list)
        for weight in group["params"]:
            if weight.grad is not None:
                by_shape[weight.shape].append(weight)
        # Matrices of one shape go together, since each call to a GPU takes longer than its work.
        for (rows, columns), weights in by_shape.items():
            for weight in weights:
                if not self.state[weight]:
                    self.state[weight] = {"step": torch.zeros(()), "mean": torch.zeros_like(weight)}
            means, grads = [self.state[w]["mean"] for w in weights], [w.grad for w in weights]
            torch._foreach_lerp_(means, grads, 1 - group["momentum"])
            updates = torch.stack(grads).lerp_(torch.stack(means), group["momentum"])
            updates = orthogonalize(updates.mT).mT if rows > columns else orthogonalize(updates)
            updates = updates.to(weights[0].dtype).contiguous()
            rate = group["lr"] * _ADAM_UPDATE_SIZE * max(rows, columns) ** 0.5
            torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(weights, updates.unbind(), alpha=-rate)
            for weight in weights:
                weight.grad = None  # so that AdamW skips it
        for slower in self.param_groups[2:]:  # fairseq gives all groups one rate
            slower["lr"] = group["lr"] * slower["rate"]
        return super().step(closure)


@register_optimizer("muon", dataclass=MuonConfig)
class FairseqMuon(FairseqOptimizer):
    def __init__(self, cfg: MuonConfig, params: list[Tensor]) -> None:
        super().__init__(cfg)
        self._optimizer = MuonWithAdamW(list(params), cfg)

    @property
    def optimizer_config(self) -> dict[str, Any]:
        return {"lr": self.cfg.lr[0]}
