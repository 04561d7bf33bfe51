"""The training loop: a plain function, which Ray Train runs on each worker."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache

import torch
from torch import Tensor

from raytm.core.errors import InputError
from raytm.core.storage import write_json
from raytm.model.folder import save_model
from raytm.model.loading import open_model
from raytm.model.network import Batch
from raytm.model.transformer import Transformer
from raytm.training.checkpoints import Checkpoints
from raytm.training.events import write_events
from raytm.training.feed import Feed, Update
from raytm.training.history import HISTORY_FILE, Point, Validation
from raytm.training.job import Job
from raytm.training.optimiser import Optimiser
from raytm.training.ranks import Ranks
from raytm.training.schedule import learning_rate

_STEPS_BETWEEN_CHECKS = 50
_LOG = logging.getLogger(__name__)


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, bfloat16 is up to 100 times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


class Learner:
    """One rank's network and data, and the passes that it makes over its share of a batch."""

    def __init__(self, job: Job, ranks: Ranks) -> None:
        self._job, self._ranks = job, ranks
        self.feed = Feed(job, ranks)
        torch.manual_seed(job.seed)
        if job.network.init:
            network = open_model(job.network.init).network
        else:
            network = Transformer(job.description.shape, *self.feed.vocabulary.sizes)
        self.network = network.unfreeze().to(ranks.device)
        if job.settings.compile:
            self.network.compile_blocks()
        half = has_bfloat16(ranks.device) and job.settings.precision != "float32"
        self.optimiser = Optimiser(self.network, job.settings.optimizer == "muon", ranks, half)

    def _precision(self) -> AbstractContextManager[object]:
        device, wanted = self._ranks.device, self._job.settings.precision
        enabled = has_bfloat16(device) if wanted == "auto" else wanted == "bfloat16"
        return torch.autocast(device.type, torch.bfloat16, enabled)

    def backward(self, update: Update, passes: list[Batch], step: int) -> Tensor:
        """Leave the whole batch's gradient on every rank. Returns this rank's part of the loss."""
        job, tokens = self._job, int(self.feed.train.lengths[update.rows].sum())
        # Seeding each step means that a checkpoint needs no generator's state.
        torch.manual_seed(hash((job.seed, step, self._ranks.rank)) % 2**63)
        total = torch.zeros((), device=self._ranks.device)
        for batch in (each.to(self._ranks.device) for each in passes):
            with self._precision():
                dropout = job.network.dropout_in(update.epoch)
                loss = self.network.loss(batch, job.settings.label_smoothing, dropout) / tokens
            loss.backward()
            total += loss.detach()
        # A rank with no rows takes part too, or the all-reduce hangs.
        self._ranks.sum(self.optimiser.gradient)
        return total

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


def train(
    job: Job,
    ranks: Ranks,
    report: Callable[[object], object] = lambda status: None,
    warn: Callable[[str], object] = _LOG.warning,
) -> None:
    """Train from the latest checkpoint, if there is one, and write the model folder."""
    settings, width = job.settings, job.description.shape.width
    learner = Learner(job, ranks)
    checkpoints = Checkpoints(
        job.checkpoints, learner.network, learner.optimiser, settings.average_best
    )
    history = checkpoints.resume(warn)
    if job.network.init and not history.step:
        history.before = learner.validate()[1]
    started, saved = time.monotonic() - history.seconds, history.seconds
    updates, logged = learner.feed.resume(history.epoch, history.batch), history.step

    while not history.finished:
        update, passes = next(updates)
        progress = history.progress(settings, update.batches)
        history.step += 1
        loss = learner.backward(update, passes, history.step)
        rate = learning_rate(settings, width, history.step, progress)
        learner.optimiser.step(rate)
        history.batch += 1
        history.tokens += int(learner.feed.train.lengths[update.rows].sum())
        history.seconds = ranks.agree(time.monotonic() - started)

        progress = history.progress(settings, update.batches)
        epochs = history.epoch + history.batch / update.batches
        if history.batch == update.batches:
            history.epoch, history.batch = history.epoch + 1, 0
        validating = (
            progress >= 1 or not history.batch or history.step % settings.validate_every == 0
        )
        saving = validating or history.seconds - saved >= 60 * settings.checkpoint_minutes
        checking = history.step % _STEPS_BETWEEN_CHECKS == 0
        if saving or checking:
            learner.check_finite(ranks.sum(loss).item(), history.step)
        if validating or checking:
            so_far = history.model_dump(include={"step", "seconds", "tokens"})
            history.curve.append(Point(**so_far, loss=loss.item(), rate=rate))
        if validating:
            valid_loss, parts = learner.validate()
            history.validations.append(
                Validation(
                    step=history.step,
                    epoch=epochs,
                    seconds=history.seconds,
                    train_loss=loss.item(),
                    valid_loss=valid_loss,
                    parts=parts,
                )
            )
            history.finished = progress >= 1 or history.has_stalled(settings)
        if saving:
            saved = history.seconds
        if ranks.leads:
            if saving:
                write_events(job.logs, history, logged)
                checkpoints.save(history)
                logged = history.step
            report(history.status(1 if history.finished else progress))

    if ranks.leads:
        checkpoints.average_best()
        network = learner.network.cpu()
        write_json(job.model / HISTORY_FILE, history.model_dump())
        save_model(
            job.model, job.description, network, learner.feed.vocabulary, job.glossary.read_bytes()
        )
        checkpoints.drop_previous()
