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

    def gather(self, own: Tensor, rows: int) -> Tensor:
        """The whole tensor of `rows` rows, of which each rank has made its share."""
        if self.count == 1:
            return own
        whole = own.new_empty(rows, *own.shape[1:])
        self.share(whole).copy_(own)
        for rank, share in enumerate(whole.tensor_split(self.count)):
            if len(share):
                distributed.broadcast(share, rank)
        return whole
