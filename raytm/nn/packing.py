"""A batch's sentences end to end. Only attention needs them padded, so no other layer pays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import torch
from torch import Tensor


class _Move(torch.autograd.Function):
    """Take rows in another order. The gradient goes back the same way, with nothing to add up."""

    @staticmethod
    def forward(context: Any, rows: Tensor, forth: Tensor, back: Tensor) -> Tensor:
        context.back = back
        return rows.index_select(0, forth)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient.index_select(0, context.back), None, None


@dataclass(frozen=True)
class Packed:
    """Fillers follow the tokens. They pair off with the padding, and neither has a gradient."""

    ids: Tensor
    positions: Tensor
    """Each token's place in its sentence."""
    slots: Tensor
    """Each token's place in the padded batch."""
    tokens: Tensor
    """The token at each place of the padded batch."""
    mask: Tensor
    """Sentences by places: true where there is a token."""
    starts: Tensor
    """Each sentence's first token, and then the first filler."""

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]], multiple: int = 1) -> Self:
        """A CPU builds a kernel for each new shape, so training asks for a `multiple` of rows."""
        lengths, ids = torch.tensor([len(each) for each in sentences]), list(chain(*sentences))
        places = max(int(lengths.max()), int(lengths.min()) + 1)
        mask, fillers = torch.arange(places) < lengths[:, None], multiple - len(ids) % multiple
        real, padding = mask.flatten().nonzero()[:, 0], int(lengths.argmin()) * places + places - 1
        slots = torch.cat([real, torch.full((fillers,), padding)])
        tokens = torch.full((mask.numel(),), len(ids)).index_copy_(0, real, torch.arange(len(ids)))
        starts = torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])
        return cls(torch.tensor(ids + [0] * fillers), slots % places, slots, tokens, mask, starts)

    def to(self, device: torch.device, non_blocking: bool = False) -> Self:
        parts = vars(self).values()
        return type(self)(*(part.to(device, non_blocking=non_blocking) for part in parts))

    def pin_memory(self) -> Self:
        return type(self)(*(part.pin_memory() for part in vars(self).values()))

    def pad(self, tokens: Tensor) -> Tensor:
        return _Move.apply(tokens, self.tokens, self.slots).unflatten(0, self.mask.shape)

    def pack(self, padded: Tensor) -> Tensor:
        return _Move.apply(padded.flatten(0, 1), self.slots, self.tokens)
