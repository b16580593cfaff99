"""Between padded tensors and lists of ids."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from fairseq_gec.text.vocabulary import EOS, PAD


def pad(rows: Sequence[Sequence[int]], device: torch.device, value: int = PAD) -> Tensor:
    """[rows, longest], padded on the right."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows], device=device)


def unpad(batch: Tensor) -> list[list[int]]:
    """The pieces of each sentence, without padding and EOS."""
    return [[piece for piece in row if piece not in (PAD, EOS)] for row in batch.tolist()]


def source_batch(sources: Sequence[Sequence[int]], device: torch.device) -> dict[str, Tensor]:
    """fairseq's `net_input` for sentences given without EOS."""
    tokens = pad([[*source, EOS] for source in sources], device)
    return {"src_tokens": tokens, "src_lengths": tokens.ne(PAD).sum(1)}


def by_length(sources: Sequence[Sequence[int]], pieces: int) -> Iterator[list[int]]:
    """Batches of the indices of sources of like length, so that little is padding."""
    batch: list[int] = []
    for i in sorted(range(len(sources)), key=lambda i: len(sources[i])):
        if batch and (len(batch) + 1) * (len(sources[i]) + 1) > pieces:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
