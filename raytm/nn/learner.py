"""One step of training, on one rank. Ray Train's loop and the benchmarks all take it here."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from raytm.nn.network import Batch, Network
from raytm.nn.optimiser import Optimiser
from raytm.nn.precision import Precision, fastest_for_muon, fastest_precision, multiplying_in
from raytm.nn.ranks import Ranks


class Learner:
    def __init__(
        self,
        network: Network,
        ranks: Ranks,
        precision: Precision | None = None,
        muon: bool = True,
        smoothing: float = 0.1,
    ) -> None:
        """By default the precision is the device's fastest."""
        self._ranks, self._smoothing = ranks, smoothing
        self.network = network.unfreeze().place(ranks.device)
        self.precision = precision or fastest_precision(ranks.device)
        # bfloat16 may be asked for where it is only emulated, which Muon could not afford.
        of_muon = "float32" if precision == "float32" else fastest_for_muon(ranks.device)
        self.optimiser = Optimiser(self.network, ranks, of_muon if muon else None)
        self._replica: nn.Module = self.network
        if ranks.count > 1:
            self._replica = replica = DistributedDataParallel(self.network)
            replica.broadcast_buffers = False
            # DDP regroups the gradients after its first pass, which changes how their sums round.
            # With that pass made here, the first step after a resume is like any other.
            self._pass(Batch.weightless(), 1, 0.0)

    def _pass(self, batch: Batch, tokens: int, dropout: float) -> Tensor:
        with multiplying_in(self.precision, device := self._ranks.device):
            loss = self._replica(batch.to(device), self._smoothing, dropout) / tokens
        # DDP takes the mean over the ranks, and the whole batch's gradient is their sum.
        (loss * self._ranks.count).backward()
        return loss.detach()

    def backward(self, passes: Sequence[Batch], tokens: int, dropout: float = 0.0) -> Tensor:
        """Leave the whole batch's gradient on every rank. Returns this rank's part of the loss.

        `passes` are this rank's share of the batch, which has `tokens` over all ranks.
        """
        # A rank with no rows makes a pass too, or the all-reduce hangs.
        *first, last = passes or [Batch.weightless()]
        # Gradients are reduced once, while the last pass goes backward.
        with getattr(self._replica, "no_sync", nullcontext)():
            earlier = sum(self._pass(batch, tokens, dropout) for batch in first)
        return earlier + self._pass(last, tokens, dropout)

    def step(
        self, passes: Sequence[Batch], tokens: int, rate: float, dropout: float, seed: int
    ) -> Tensor:
        """Update the weights. With a `seed` for each step, a checkpoint needs no generator."""
        torch.manual_seed(seed % 2**63)
        loss = self.backward(passes, tokens, dropout)
        self.optimiser.step(rate)
        return loss

    @torch.no_grad()
    def measure(self, passes: Sequence[Batch]) -> Tensor:
        """The sum of the loss without smoothing, and the tokens that it is over, on all ranks."""
        device = self._ranks.device
        totals = torch.zeros(2, dtype=torch.float64, device=device)
        for batch in (each.to(device) for each in passes):
            with multiplying_in(self.precision, device):
                totals[0] += self.network.loss(batch)
            totals[1] += batch.weights.sum()
        return self._ranks.sum(totals)

    def is_finite(self) -> bool:
        weights = self.network.trainable_weights().values()
        return bool(torch.stack([each.square().sum() for each in weights]).sum().isfinite())

    def state(self) -> dict[str, Tensor]:
        """Everything that the next steps depend on."""
        return self.network.trainable_weights() | self.optimiser.state()

    def load(self, state: Mapping[str, Tensor]) -> None:
        weights = self.network.trainable_weights()
        for name, each in weights.items():
            each.copy_(state[name])
        self.optimiser.load({name: each for name, each in state.items() if name not in weights})
