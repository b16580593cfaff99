"""Pre-norm Transformer layers with rotary positions, batch first."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_gec.network.padding import Packing
from fairseq_gec.network.rotation import Rotation

KeysAndValues = tuple[Tensor, Tensor]  # each [batch, heads, length, head_width]


def rows_of(x: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """x[rows, columns] for x [batch, length, width]. A lookup is quicker, both ways."""
    return F.embedding(rows[:, None] * x.size(1) + columns, x.reshape(-1, x.size(2)))


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.out = (
            nn.Linear(width, width, bias=False) for _ in range(4)
        )

    def _split(self, x: Tensor, packing: Packing | None) -> Tensor:
        x = packing.spread(x.squeeze(1)) if packing else x
        return x.reshape(x.size(0), -1, self.heads, self.head_width).transpose(1, 2)

    def keys_and_values(
        self, x: Tensor, rotation: Rotation, packing: Packing | None = None
    ) -> KeysAndValues:
        """With a `packing`, x has a row for each real step."""
        return self._split(rotation(self.key(x)), packing), self._split(self.value(x), packing)

    def attend(
        self,
        x: Tensor,
        rotation: Rotation,
        seen: KeysAndValues,
        hiding: Tensor | None,
        packing: Packing | None = None,
    ) -> Tensor:
        """`hiding` [batch, 1, queries or 1, keys] is added to the scores. Without it: causal."""
        queries = self._split(rotation(self.query(x)), packing)
        causal = hiding is None and queries.size(2) > 1
        mixed = F.scaled_dot_product_attention(queries, *seen, hiding, is_causal=causal)
        mixed = mixed.transpose(1, 2)
        return self.out((packing.pack(mixed) if packing else mixed).reshape(x.shape))


def hiding(visible: Tensor) -> Tensor:
    """[batch, queries or 1, keys] to what attention adds to its scores."""
    return torch.where(visible, 0.0, -1e4)[:, None]


class FeedForward(nn.Module):
    """A gated feed-forward block (SwiGLU)."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.gate, self.up = (nn.Linear(width, hidden, bias=False) for _ in range(2))
        self.down = nn.Linear(hidden, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(x)
        return self.down(F.silu(self.gate(x)) * self.up(x))


class EncoderLayer(nn.Module):
    def __init__(self, width: int, hidden: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.attention = Attention(width, heads)
        self.feed_forward = FeedForward(width, hidden)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, rotation: Rotation, hidden: Tensor, packing: Packing) -> Tensor:
        normed = self.attention.norm(x)
        seen = self.attention.keys_and_values(normed, rotation, packing)
        x = x + self.dropout(self.attention.attend(normed, rotation, seen, hidden, packing))
        return x + self.dropout(self.feed_forward(x))


class DecoderLayer(nn.Module):
    def __init__(
        self, width: int, hidden: int, heads: int, dropout: float, sees_source: bool
    ) -> None:
        super().__init__()
        self.history = Attention(width, heads)
        self.source = Attention(width, heads) if sees_source else None
        self.feed_forward = FeedForward(width, hidden)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self,
        x: Tensor,
        history: tuple[Rotation, KeysAndValues, Tensor | None],
        source: tuple[Rotation, KeysAndValues, Tensor] | None,
        packing: Packing | None,
    ) -> Tensor:
        """Each tuple is what its attention needs beside the queries."""
        x = x + self.dropout(self.history.attend(self.history.norm(x), *history, packing))
        if self.source and source:
            x = x + self.dropout(self.source.attend(self.source.norm(x), *source, packing))
        return x + self.dropout(self.feed_forward(x))
