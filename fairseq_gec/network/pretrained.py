"""A pretrained masked language model as a reader of words. It is frozen, but for its adapters."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_gec.errors import InputError
from fairseq_gec.network.frozen import FrozenInt8, StoredRows, find_outliers
from fairseq_gec.network.layers import rows_of

_CHECKED_NUMBERS = 2**22  # of each weight: all of a layer's, and the start of the huge embeddings
_TOKENS_AT_ONCE = 250  # on a CPU, products of fewer rows are slow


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
    def __init__(self, model: Any, rank: int, skipped: int, width: int, dropout: float) -> None:
        """Layers above the `skipped` get adapters, or with a `rank` of 0 are tuned whole."""
        super().__init__()
        self.model, self._name = model, model.name_or_path
        self.projection = nn.Linear(2 * model.config.hidden_size, 2 * width)
        for weight in self.projection.parameters():  # a trained network above starts as it was
            nn.init.zeros_(weight)
        self.checksum: Tensor
        self.register_buffer("checksum", checksum_of(model))
        self.register_load_state_dict_pre_hook(PretrainedReader._refuse_other_weights)
        layers = next(each for each in model.modules() if isinstance(each, nn.ModuleList))
        upper = set(layers[skipped:].modules())
        for module in list(model.modules()):
            if isinstance(module, nn.Dropout):
                module.p = dropout
            if rank or module not in upper:
                _freeze(module)
            if rank and module in upper:
                _adapt(module, rank)
        for weight in () if rank else model.parameters():
            weight.is_pretrained = True  # for the optimiser

    def forward(self, tokens: Tensor, is_real: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
        """A vector for each word, from its first and its last token: the ending shows the form."""
        states = self._read(tokens, is_real) if tokens.is_cuda else self._by_length(tokens, is_real)
        rows = torch.arange(len(tokens), device=tokens.device)
        ends = torch.cat([rows_of(states, rows, at) for at in (firsts, lasts)], -1)
        return self.projection(ends.tanh())  # a few huge channels would drown the rest

    def _read(self, tokens: Tensor, is_real: Tensor) -> Tensor:
        return self.model(input_ids=tokens, attention_mask=is_real).last_hidden_state

    def _by_length(self, tokens: Tensor, is_real: Tensor) -> Tensor:
        """Sentences with equally many of our pieces differ in their tokens, and padding is work."""
        lengths, order = is_real.sum(1).sort()
        parts = []
        for rows in order.chunk(max(1, round(int(lengths.sum()) / _TOKENS_AT_ONCE))):
            longest = int(is_real[rows[-1]].sum())
            states = self._read(tokens[rows, :longest], is_real[rows, :longest])
            parts.append(F.pad(states, (0, 0, 0, tokens.size(1) - longest)))
        return torch.cat(parts).index_select(0, order.argsort())

    def quantize(self, sample: Tensor, for_training: bool) -> None:
        """In place. `sample` is the tokens of any text."""
        own = {
            child: (module, name)
            for module in self.model.modules()
            for name, child in module.named_children()
            if isinstance(child, nn.Linear)
            and (name == "frozen" or not isinstance(module, Adapted))
        }
        outliers = find_outliers(list(own), partial(self.model.eval(), sample[None]))
        for layer, channels in outliers.items():
            setattr(*own[layer], FrozenInt8(layer, channels, for_training))
        self._let_go_of_file()

    def _let_go_of_file(self) -> None:
        table = self.model.get_input_embeddings()
        name = next(name for name, each in self.model.named_modules() if each is table)
        if stored := StoredRows.find(Path(self._name), f"{name}.weight"):
            self.model.set_input_embeddings(stored)
            for buffer in self.model.buffers():
                buffer.data = buffer.clone()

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


def _freeze(module: nn.Module) -> None:
    """As buffers that do not persist, its own weights are neither trained nor stored."""
    for name, weight in list(module.named_parameters(recurse=False)):
        delattr(module, name)
        module.register_buffer(name, weight.detach(), persistent=False)


def _adapt(module: nn.Module, rank: int) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, Adapted(child, rank))
