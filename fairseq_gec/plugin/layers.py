"""Pre-norm Transformer layers with rotary positions, batch first."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Cache = dict[str, Tensor]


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
        """`visible` [batch, 1, 1, keys] is false at padding. Without it, attention is causal."""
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
    def __init__(self, width: int, hidden: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.history = Attention(width, heads)
        self.source = Attention(width, heads)
        self.feed_forward = FeedForward(width, hidden)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self,
        x: Tensor,
        step_rotation: Tensor,
        pointer_rotation: Tensor,
        memory: Tensor,
        memory_rotation: Tensor,
        visible: Tensor,
        cache: Cache,
    ) -> Tensor:
        """Given the cache of an earlier call, `x` is the one step that follows."""
        normed = self.history.norm(x)
        keys, values = self.history.keys_and_values(normed, step_rotation)
        if cache:
            keys = torch.cat([cache["keys"], keys], 2)
            values = torch.cat([cache["values"], values], 2)
        else:
            cache["source_keys"], cache["source_values"] = self.source.keys_and_values(
                memory, memory_rotation
            )
        cache["keys"], cache["values"] = keys, values
        x = x + self.dropout(self.history.attend(normed, step_rotation, keys, values, None))
        # Queries stand at the pointer, so the source is seen relative to it.
        context = self.source.attend(
            self.source.norm(x),
            pointer_rotation,
            cache["source_keys"],
            cache["source_values"],
            visible,
        )
        x = x + self.dropout(context)
        return x + self.dropout(self.feed_forward(x))
