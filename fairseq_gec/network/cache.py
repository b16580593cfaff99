"""The key-value cache of the text form, in which each row stands at a position of its own."""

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
    positions: Tensor  # [rows, width]

    @cached_property
    def visible(self) -> Tensor:
        """[rows, 1, width, keys]. It also hides what rejected drafts left in the cache."""
        keys = torch.arange(int(self.positions.max()) + 1, device=self.slots.device)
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
        slots, positions = self._stored[0].shape[:2]
        lacking = length - positions, int(step.slots.max()) + 1 - slots
        if max(lacking) > 0:
            room = (0, 0, 0, 0, 0, max(lacking[0], 0) + _SPARE_POSITIONS, 0, max(lacking[1], 0))
            self._stored = [F.pad(each, room) for each in self._stored]
        seen = []
        for stored, new in zip(self._stored, (keys, values), strict=True):
            stored[step.slots[:, None], step.positions] = new.transpose(1, 2).type_as(stored)
            seen.append(stored[:, :length].index_select(0, step.slots).transpose(1, 2))
        return seen[0], seen[1], step.visible

    def fork(self, slots: Tensor) -> None:
        """Add a copy of each of these slots."""
        self._stored = [torch.cat([each, each[slots]]) for each in self._stored]
