"""What training and search need of a network, be it ours or one of Hugging Face's."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from raytm.nn.controls import EOS
from raytm.nn.layers import FeedForward
from raytm.nn.packing import Packed

TERM_WEIGHT = 2.0
"""How much more a copied piece counts in the loss. Leaving a term out is the worst mistake."""


@dataclass(frozen=True)
class Batch:
    source: Packed
    target: Packed
    """The decoder's input: its start, then the reference."""
    labels: Tensor
    weights: Tensor
    """How much each label counts. A filler counts for nothing."""
    guides: Tensor
    """Rows of (sentence, packed target token, source place): where a copied piece comes from."""

    @classmethod
    def of(
        cls,
        sources: Sequence[Sequence[int]],
        targets: Sequence[Sequence[int]],
        guides: Sequence[tuple[int, int, int]] = (),
        multiple: int = 64,
        reused: Sequence[tuple[int, int, int]] = (),
    ) -> Self:
        """Each target runs from the decoder's start to the end of the sentence.

        The `guides` are for the pieces of terms, and `reused` for those of a near match.
        """
        inputs = Packed.of([target[:-1] for target in targets], multiple)
        labels = [piece for target in targets for piece in target[1:]]
        fillers = len(inputs.ids) - len(labels)
        copied = torch.tensor([*guides, *reused]).long().view(-1, 3)
        weights = torch.tensor([1.0] * len(labels) + [0.0] * fillers)
        weights.index_fill_(0, copied[: len(guides), 1], TERM_WEIGHT)
        source = Packed.of(sources, multiple)
        return cls(source, inputs, torch.tensor(labels + [0] * fillers), weights, copied)

    @classmethod
    def weightless(cls) -> Self:
        """A batch whose gradient is zero."""
        batch = cls.of([[EOS]], [[EOS, EOS]])
        return replace(batch, weights=0 * batch.weights)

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

    def forward(self, batch: Batch, smoothing: float = 0.0, dropout: float = 0.0) -> Tensor:
        """The loss, under the name that DistributedDataParallel calls."""
        return self.loss(batch, smoothing, dropout)

    def place(self, device: torch.device, dtype: torch.dtype | None = None) -> Self:
        if device.type == "cuda":
            # cuDNN builds its attention kernel again for each new shape, so for nearly every batch.
            torch.backends.cuda.enable_cudnn_sdp(False)
        return self.to(device, dtype)

    def unfreeze(self) -> Self:
        return self.requires_grad_(True)

    def compile_blocks(self) -> None:
        """Attention is fused already, and its shapes change with each batch."""
        for module in self.modules():
            if isinstance(module, FeedForward):
                module.compile(dynamic=True)

    def trainable_weights(self) -> dict[str, Tensor]:
        """The weights that training changes."""
        return {name: each.data for name, each in self.named_parameters() if each.requires_grad}
