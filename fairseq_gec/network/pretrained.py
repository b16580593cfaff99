"""A pretrained masked language model as a reader of words. It is frozen, but for its adapters."""

import hashlib
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_gec.errors import InputError
from fairseq_gec.network.layers import rows_of

_CHECKED_NUMBERS = 2**22  # of each weight: all of a layer's, and the start of the huge embeddings


class Adapted(nn.Module):
    """A linear layer plus a learnt change of low rank (Hu et al. 2021)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, x: Tensor) -> Tensor:
        return self.frozen(x) + self.up(self.down(x))

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        """One layer that does the same, for decoding."""
        merged = nn.Linear(self.frozen.in_features, self.frozen.out_features, device="meta")
        merged.weight = nn.Parameter(self.frozen.weight.addmm(self.up.weight, self.down.weight))
        merged.bias = None if self.frozen.bias is None else nn.Parameter(self.frozen.bias)  # type: ignore[assignment]
        return merged


class PretrainedReader(nn.Module):
    def __init__(self, model: Any, rank: int, width: int, dropout: float) -> None:
        """With a `rank` of 0 all of `model` is trained, and stored."""
        super().__init__()
        self.model, self._name = model, model.name_or_path
        self.projection = nn.Linear(2 * model.config.hidden_size, width)
        self.checksum: Tensor
        self.register_buffer("checksum", checksum_of(model))
        self.register_load_state_dict_pre_hook(PretrainedReader._refuse_other_weights)
        for module in list(model.modules()):
            if isinstance(module, nn.Dropout):
                module.p = dropout
            if rank:
                _adapt(module, rank)

    def forward(self, tokens: Tensor, is_real: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
        """A vector for each word, from its first and its last token: the ending shows the form."""
        states = self.model(input_ids=tokens, attention_mask=is_real).last_hidden_state
        rows = torch.arange(len(tokens), device=tokens.device)
        return self.projection(torch.cat([rows_of(states, rows, at) for at in (firsts, lasts)], -1))

    def _refuse_other_weights(self, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
        if not state[f"{prefix}checksum"].cpu().equal(self.checksum.cpu()):
            raise InputError(
                f"The encoder {self._name} has other weights than this model was trained with."
            )


def merge_adapters(model: nn.Module) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if isinstance(child, Adapted):
                setattr(module, name, child.merged())


def checksum_of(model: nn.Module) -> Tensor:
    digest = hashlib.sha256()
    for _, weight in sorted(model.named_parameters()):
        digest.update(weight.detach().flatten()[:_CHECKED_NUMBERS].numpy().data)
    return torch.tensor(list(digest.digest()), dtype=torch.uint8)


def _adapt(module: nn.Module, rank: int) -> None:
    """As buffers that do not persist, its own weights are neither trained nor stored."""
    for name, weight in list(module.named_parameters(recurse=False)):
        delattr(module, name)
        module.register_buffer(name, weight.detach(), persistent=False)
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, Adapted(child, rank))
