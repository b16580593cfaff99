"""Pre-norm Transformer layers with rotary positions, batch first."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

# From the keys and values of new steps, to those of all steps so far and which are visible.
History = Callable[[Tensor, Tensor], tuple[Tensor, Tensor, Tensor | None]]


def rotations(positions: Tensor, head_width: int) -> Tensor:
    """Positions [batch or 1, length] to unit complex numbers [.., length, 1, head_width / 2]."""
    rates = 1000 ** -torch.linspace(0, 1, head_width // 2, device=positions.device)
    angles = positions[..., None, None] * rates
    return torch.polar(torch.ones_like(angles), angles)


def _split_heads(x: Tensor, heads: int, rotation: Tensor | None = None) -> Tensor:
    """[batch, length, width] to [batch, heads, length, head_width]."""
    x = x.unflatten(-1, (heads, -1))
    if rotation is not None:
        pairs = torch.view_as_complex(x.float().unflatten(-1, (-1, 2)))
        x = torch.view_as_real(pairs * rotation).flatten(-2).type_as(x)
    return x.transpose(1, 2)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.out = (
            nn.Linear(width, width, bias=False) for _ in range(4)
        )

    def keys_and_values(self, x: Tensor, rotation: Tensor) -> tuple[Tensor, Tensor]:
        keys = _split_heads(self.key(x), self.heads, rotation)
        return keys, _split_heads(self.value(x), self.heads)

    def attend(
        self, x: Tensor, rotation: Tensor, keys: Tensor, values: Tensor, visible: Tensor | None
    ) -> Tensor:
        """`visible` [batch, 1, queries or 1, keys] hides keys. Without it, attention is causal."""
        queries = _split_heads(self.query(x), self.heads, rotation)
        causal = visible is None and queries.size(2) > 1
        mixed = F.scaled_dot_product_attention(queries, keys, values, visible, is_causal=causal)
        return self.out(mixed.transpose(1, 2).flatten(2))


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

    def forward(self, x: Tensor, rotation: Tensor, visible: Tensor) -> Tensor:
        normed = self.attention.norm(x)
        keys, values = self.attention.keys_and_values(normed, rotation)
        x = x + self.dropout(self.attention.attend(normed, rotation, keys, values, visible))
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

    def source_keys_and_values(self, memory: Tensor, rotation: Tensor) -> tuple[Tensor, Tensor]:
        if self.source:
            return self.source.keys_and_values(memory, rotation)
        return memory[:, :0], memory[:, :0]

    def forward(
        self,
        x: Tensor,
        step_rotation: Tensor,
        pointer_rotation: Tensor,
        source: tuple[Tensor, Tensor],
        visible: Tensor,
        history: History,
    ) -> Tensor:
        """`source` holds the keys and values of the source."""
        normed = self.history.norm(x)
        seen = history(*self.history.keys_and_values(normed, step_rotation))
        x = x + self.dropout(self.history.attend(normed, step_rotation, *seen))
        if self.source:
            # Queries stand at the pointer, so the source is seen relative to it.
            context = self.source.attend(self.source.norm(x), pointer_rotation, *source, visible)
            x = x + self.dropout(context)
        return x + self.dropout(self.feed_forward(x))
