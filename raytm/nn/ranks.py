"""A worker's place among the others. With one worker nothing is exchanged."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, distributed


@dataclass(frozen=True)
class Ranks:
    rank: int = 0
    count: int = 1
    device: torch.device = field(default_factory=lambda: torch.device("cpu"))

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def sum(self, tensor: Tensor) -> Tensor:
        """Replace `tensor` with its sum over all ranks."""
        if self.count > 1:
            distributed.all_reduce(tensor)
        return tensor

    def agree(self, value: float) -> float:
        """The first rank's `value`. A decision on each rank's own clock would hang the rest."""
        return self.sum(torch.tensor(value * self.leads, dtype=torch.float64)).item()

    def share(self, tensor: Tensor) -> Tensor:
        """This rank's rows of `tensor`, as a view."""
        return tensor.tensor_split(self.count)[self.rank]

    def gather(self, tensor: Tensor) -> None:
        """Fill the rest of `tensor` with the other ranks' shares."""
        if self.count > 1:
            for rank, share in enumerate(tensor.tensor_split(self.count)):
                if len(share):
                    distributed.broadcast(share, rank)
