"""The key-value cache of drafting, in which each row stands at a position of its own."""

from dataclasses import dataclass
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor

_SPARE_POSITIONS = 8


@dataclass
class Pass:
    """The steps that one pass feeds to the decoder."""

    slots: Tensor  # [rows], in the cache
    sources: Tensor  # [rows], in the batch
    starts: Tensor  # [rows], the position of the first step
    pointers: Tensor  # [rows], in the source before the first step
    steps: Tensor  # [rows, width]
    is_real: Tensor  # [rows, width], false at padding

    @cached_property
    def positions(self) -> Tensor:
        return self.starts[:, None] + torch.arange(self.steps.size(1), device=self.steps.device)

    @cached_property
    def visible(self) -> Tensor:
        """[rows, 1, width, keys]. It also hides what rejected drafts left in the cache."""
        keys = torch.arange(int(self.positions.max()) + 1, device=self.steps.device)
        return keys <= self.positions[:, None, :, None]


class KeyValues:
    """One layer's keys and values, each [slots, positions, heads, head_width]."""

    def __init__(self, slots: int, positions: int) -> None:
        self._size = slots, positions + _SPARE_POSITIONS
        self._stored: list[Tensor] = []

    def extend(self, step: Pass, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Store those of a pass [rows, heads, width, head_width]. Returns all that it may see."""
        length = step.visible.size(-1)
        if not self._stored:
            self._stored = [keys.new_zeros(*self._size, keys.size(1), keys.size(3)) for _ in "kv"]
        if (lacking := length - self._stored[0].size(1)) > 0:
            room = (0, 0, 0, 0, 0, lacking + _SPARE_POSITIONS)
            self._stored = [F.pad(each, room) for each in self._stored]
        seen = []
        for stored, new in zip(self._stored, (keys, values), strict=True):
            stored[step.slots[:, None], step.positions] = new.transpose(1, 2).type_as(stored)
            seen.append(stored[:, :length].index_select(0, step.slots).transpose(1, 2))
        return seen[0], seen[1], step.visible

    def fork(self, slots: Tensor) -> None:
        """Add a copy of each of these slots."""
        self._stored = [torch.cat([each, each[slots]]) for each in self._stored]
