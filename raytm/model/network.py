"""What training and search need of a network, be it ours or one of Hugging Face's."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from raytm.model.layers import FeedForward, Packed


@dataclass(frozen=True)
class Batch:
    source: Packed
    target: Packed
    """The decoder's input: its start, then the reference."""
    labels: Tensor
    weights: Tensor
    guides: Tensor
    """Rows of (sentence, packed target token, source place): where a copied piece comes from."""

    def to(self, device: torch.device) -> Self:
        return type(self)(*(part.to(device, non_blocking=True) for part in vars(self).values()))

    def pin_memory(self) -> Self:
        return type(self)(*(part.pin_memory() for part in vars(self).values()))


class Network(nn.Module, ABC):
    @abstractmethod
    def loss(self, batch: Batch, smoothing: float = 0.0, dropout: float = 0.0) -> Tensor:
        """The loss summed over the batch's target tokens."""

    @abstractmethod
    def encode(self, source: Packed) -> Any:
        """The state of a search. Its `keep(rows, sentences)` goes on from some of its rows."""

    @abstractmethod
    def step(self, ids: Tensor, decoding: Any) -> Tensor:
        """The logits of the token after `ids`, which holds the latest token of each row."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    def unfreeze(self) -> Self:
        return self.requires_grad_(True)

    def compile_blocks(self) -> None:
        """Attention is fused already, and its shapes change with each batch."""
        for module in self.modules():
            if isinstance(module, FeedForward):
                module.compile(dynamic=True)

    def learnt(self) -> dict[str, Tensor]:
        """The weights that training changes."""
        return {name: each.data for name, each in self.named_parameters() if each.requires_grad}
