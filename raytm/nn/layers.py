"""The layers of a Transformer, over tokens packed without padding."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from raytm.nn.kernels.attention import Pattern, attend_packed
from raytm.nn.kernels.library import can_take
from raytm.nn.packing import Packed
from raytm.nn.shape import Shape


class Linear(nn.Linear):
    def forward(self, states: Tensor) -> Tensor:
        if not (states.is_cpu and torch.is_autocast_enabled("cpu")):
            return super().forward(states)
        # In bfloat16 on a CPU, the product takes nearly twice as long if it adds the bias itself.
        return functional.linear(states, self.weight).add_(self.bias.bfloat16())


def drop(states: Tensor, rate: float) -> Tensor:
    if not rate:
        return states
    if not states.is_cpu:
        return functional.dropout(states, rate)
    # PyTorch draws a double for each element on a CPU. One draw here serves four.
    draws = torch.empty((states.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
    kept = draws.view(torch.int16)[: states.numel()] >= round(rate * 2**16) - 2**15
    return states * (kept.view_as(states).to(states.dtype) / (1 - rate))


def _split_heads(states: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """[batch, place, parts × width] to `parts` tensors of [batch, head, place, head width]."""
    return tuple(
        part.transpose(1, 2) for part in states.unflatten(-1, (parts, heads, -1)).unbind(2)
    )


def attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None = None, **options: Any
) -> Tensor:
    """Without a mask, each place attends to itself and to those before it."""
    if mask is not None and mask.dim() < 4:
        mask = mask.view(len(mask), 1, -1, mask.size(-1))
    options |= {"attn_mask": mask, "is_causal": mask is None}
    mix: Callable[..., Tensor] = partial(functional.scaled_dot_product_attention, **options)
    if query.is_cpu and query.dtype == torch.bfloat16:
        # In bfloat16 a CPU builds kernels for each new shape, so for nearly every batch. Their
        # remains fragment the heap, until a fifth of a long run's time goes to malloc.
        with torch.autocast("cpu", enabled=False):
            mixed = mix(query.float(), key.float(), value.float()).bfloat16()
    else:
        mixed = mix(query, key, value)
    return mixed.transpose(1, 2).flatten(2)


def _attend_in_sentences(pattern: Pattern, *projected: Tensor) -> Tensor:
    """Packed rows in and out. The queries have a tensor of their own, or lie before the rest."""
    if projected[0].requires_grad and can_take(projected[0]):
        return attend_packed(pattern, *projected)
    asking, asked, heads, causal, _ = pattern
    if len(projected) == 1:
        query, key, value = _split_heads(asking.pad(projected[0]), 3, heads)
    else:
        (query,) = _split_heads(asking.pad(projected[0]), 1, heads)
        key, value = _split_heads(asked.pad(projected[1]), 2, heads)
    return asking.pack(attend(query, key, value, None if causal else asked.mask))


class Block(nn.Module):
    """A residual block, whose norm comes before it or after the sum."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self._pre_norm = shape.heads, shape.pre_norm
        self.norm = nn.LayerNorm(shape.width)

    def enter(self, states: Tensor) -> Tensor:
        return self.norm(states) if self._pre_norm else states

    def add(self, states: Tensor, output: Tensor, dropout: float = 0.0) -> Tensor:
        states = states + drop(output, dropout)
        return states if self._pre_norm else self.norm(states)


class SelfAttention(Block):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.query_key_value = Linear(shape.width, 3 * shape.width)
        self.output = Linear(shape.width, shape.width)

    def forward(self, states: Tensor, batch: Packed, causal: bool, dropout: float) -> Tensor:
        projected = self.query_key_value(self.enter(states))
        mixed = _attend_in_sentences(Pattern(batch, batch, self.heads, causal), projected)
        return self.add(states, self.output(mixed), dropout)

    def step(self, states: Tensor, past: list[Tensor], seen: Tensor) -> Tensor:
        """Attend from one new token a row. Its key and value are appended to its sentence's."""
        projected = self.query_key_value(self.enter(states)).unflatten(0, seen.shape[:2])
        query, key, value = _split_heads(projected, 3, self.heads)
        if past:
            key, value = torch.cat([past[0], key], 2), torch.cat([past[1], value], 2)
        past[:] = key, value
        return self.add(states, self.output(attend(query, key, value, seen).flatten(0, 1)))


class CrossAttention(Block):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.query = Linear(shape.width, shape.width)
        self.key_value = Linear(shape.width, 2 * shape.width)
        self.output = Linear(shape.width, shape.width)

    def remember(self, encoded: Tensor, source: Packed) -> tuple[Tensor, ...]:
        return _split_heads(source.pad(self.key_value(encoded)), 2, self.heads)

    def forward(
        self, states: Tensor, target: Packed, encoded: Tensor, source: Packed, dropout: float
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The layer's output, and the queries and keys, which training may guide."""
        queries, memory = self.query(self.enter(states)), self.key_value(encoded)
        mixed = _attend_in_sentences(Pattern(target, source, self.heads), queries, memory)
        return self.add(states, self.output(mixed), dropout), queries, memory[:, : queries.size(1)]

    def step(self, states: Tensor, memory: Sequence[Tensor], mask: Tensor) -> Tensor:
        # A sentence's hypotheses attend as its places would, so its keys are not copied for each.
        queries = self.query(self.enter(states)).unflatten(0, (mask.size(0), -1))
        (padded,) = _split_heads(queries, 1, self.heads)
        mixed = attend(padded, memory[0], memory[1], mask).flatten(0, 1)
        return self.add(states, self.output(mixed))


class FeedForward(Block):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self._activate = functional.relu_ if shape.activation == "relu" else functional.gelu
        self.inner = Linear(shape.width, shape.feed_forward)
        self.output = Linear(shape.feed_forward, shape.width)

    def forward(self, states: Tensor, dropout: float = 0.0) -> Tensor:
        inner = self._activate(self.inner(self.enter(states)))
        return self.add(states, self.output(inner), dropout)


class EncoderLayer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.self_attention, self.feed_forward = SelfAttention(shape), FeedForward(shape)


class DecoderLayer(EncoderLayer):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.cross_attention = CrossAttention(shape)
