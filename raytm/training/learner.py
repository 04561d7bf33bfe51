"""One rank's network and data, and the passes that it makes over its share of a batch."""

import math
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from raytm.core.errors import InputError
from raytm.model.loading import open_model
from raytm.nn.devices import has_bfloat16
from raytm.nn.network import Batch
from raytm.nn.optimiser import Optimiser
from raytm.nn.ranks import Ranks
from raytm.nn.transformer import Transformer
from raytm.training.feed import Feed, Update
from raytm.training.job import Job


class Learner:
    def __init__(self, job: Job, ranks: Ranks) -> None:
        self._job, self._ranks = job, ranks
        self.feed = Feed(job, ranks)
        torch.manual_seed(job.seed)
        if job.network.init:
            network = open_model(job.network.init).network
        else:
            network = Transformer(job.description.shape, *self.feed.vocabulary.sizes)
        self.network = network.unfreeze().place(ranks.device)
        if job.settings.compile:
            self.network.compile_blocks()
        half = has_bfloat16(ranks.device) and job.settings.precision != "float32"
        self.optimiser = Optimiser(self.network, job.settings.optimizer == "muon", ranks, half)
        self._replica: nn.Module = self.network
        if ranks.count > 1:
            self._replica = DistributedDataParallel(self.network, forward_sync_buffers=False)
            # DDP regroups the gradients after its first pass, which changes how their sums round.
            # With that pass made here, the first step after a resume is like any other.
            self._pass(self.feed.weightless(), 0.0, 1)

    def _precision(self) -> AbstractContextManager[object]:
        device, wanted = self._ranks.device, self._job.settings.precision
        enabled = has_bfloat16(device) if wanted == "auto" else wanted == "bfloat16"
        return torch.autocast(device.type, torch.bfloat16, enabled)

    def _pass(self, batch: Batch, dropout: float, tokens: int) -> Tensor:
        smoothing = self._job.settings.label_smoothing
        with self._precision():
            loss = self._replica(batch.to(self._ranks.device), smoothing, dropout) / tokens
        # DDP takes the mean over the ranks, and the whole batch's gradient is their sum.
        (loss * self._ranks.count).backward()
        return loss.detach()

    def backward(self, update: Update, passes: list[Batch], step: int) -> Tensor:
        """Leave the whole batch's gradient on every rank. Returns this rank's part of the loss."""
        job, tokens = self._job, int(self.feed.train.lengths[update.rows].sum())
        # Seeding each step means that a checkpoint needs no generator's state.
        torch.manual_seed(hash((job.seed, step, self._ranks.rank)) % 2**63)
        dropout = job.network.dropout_in(update.epoch)
        # Gradients are reduced once, while the last pass goes backward.
        with getattr(self._replica, "no_sync", nullcontext)():
            earlier = sum(self._pass(batch, dropout, tokens) for batch in passes[:-1])
        return earlier + self._pass(passes[-1], dropout, tokens)

    def check_finite(self, loss: float, step: int) -> None:
        # The weights too, or a bad last update would replace the last good checkpoint.
        if not math.isfinite(
            loss + sum(w.square().sum() for w in self.network.trainable_weights().values())
        ):
            raise InputError(
                f"training diverged by step {step:,}: its loss is not finite, and "
                "the last good checkpoint is kept.\n"
                "Lower training.learning_rate, or set training.precision to float32."
            )

    @torch.no_grad()
    def validate(self) -> tuple[float, dict[str, float]]:
        """The loss over all validation sets, and over each."""
        sets, device = self.feed.valid, self._ranks.device
        totals = torch.zeros(len(sets), 2, dtype=torch.float64, device=device)
        for total, passes in zip(totals, sets.values(), strict=True):
            for batch in (each.to(device) for each in passes):
                with self._precision():
                    total[0] += self.network.loss(batch)
                total[1] += batch.weights.sum()
        losses, tokens = self._ranks.sum(totals).T
        parts = dict(zip(sets, (losses / tokens).tolist(), strict=True))
        return (losses.sum() / tokens.sum()).item(), parts
