"""Between padded tensors and lists of ids."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from fairseq_gec.text.vocabulary import EOS, PAD


def pad(rows: Sequence[Sequence[int]], device: torch.device, value: int = PAD) -> Tensor:
    """[rows, longest], padded on the right."""
    lengths = np.array(list(map(len, rows)))
    padded = np.full((len(rows), lengths.max()), value)
    padded[np.arange(lengths.max()) < lengths[:, None]] = np.fromiter(chain(*rows), np.int64)
    return torch.from_numpy(padded).to(device)


def unpad(batch: Tensor) -> list[list[int]]:
    """The pieces of each sentence, without padding and EOS."""
    return [[piece for piece in row if piece not in (PAD, EOS)] for row in batch.tolist()]


def source_batch(sources: Sequence[Sequence[int]], device: torch.device) -> dict[str, Tensor]:
    """fairseq's `net_input` for sentences given without EOS."""
    tokens = pad([[*source, EOS] for source in sources], device)
    return {"src_tokens": tokens, "src_lengths": tokens.ne(PAD).sum(1)}


def as_tensors(arrays: Iterable[np.ndarray], device: torch.device) -> list[Tensor]:
    return [torch.from_numpy(array).to(device) for array in arrays]


class Packing:
    """Matrix products take the real steps alone, as [steps, width]; attention takes rows."""

    def __init__(self, is_real: Tensor) -> None:
        self._real = is_real.flatten().nonzero()[:, 0]
        self.places = (is_real.flatten().long().cumsum(0) - 1).view_as(is_real)

    def pack(self, rows: Tensor) -> Tensor:
        return rows.flatten(0, 1).index_select(0, self._real)

    def spread(self, packed: Tensor) -> Tensor:
        """Padding repeats the step before it."""
        return F.embedding(self.places, packed)
