"""The training loop: a plain function, which Ray Train runs on each worker."""

import logging
import math
import time
from pathlib import Path

import torch

from raytm.core.errors import InputError
from raytm.core.storage import write_json
from raytm.model.folder import save_model
from raytm.model.loading import open_model
from raytm.model.vocabulary import Vocabulary
from raytm.nn.learner import Learner
from raytm.nn.ranks import Ranks
from raytm.nn.transformer import Transformer
from raytm.training.checkpoints import Checkpoints
from raytm.training.events import write_events
from raytm.training.feed import Feed
from raytm.training.history import HISTORY_FILE, History, Point, Validation
from raytm.training.job import Job
from raytm.training.schedule import learning_rate

_STEPS_BETWEEN_CHECKS = 50


class Reporter:
    """What the loop tells of its work. This one serves a loop that runs without Ray Train."""

    def warn(self, message: str) -> None:
        logging.getLogger(__name__).warning("%s", message)

    def after_step(self, history: History, progress: float) -> None:
        """Called on the first rank."""

    def after_checkpoint(self, history: History, folder: Path | None) -> None:
        """Called on every rank. The first has the checkpoint's folder."""


def make_learner(job: Job, vocabulary: Vocabulary, ranks: Ranks) -> Learner:
    torch.manual_seed(job.seed)
    if job.network.init:
        network = open_model(job.network.init).network
    else:
        network = Transformer(job.description.shape, *vocabulary.sizes)
    settings = job.settings
    if settings.compile:
        network.compile_blocks()
    precision = None if settings.precision == "auto" else settings.precision
    return Learner(
        network, ranks, precision, settings.optimizer == "muon", settings.label_smoothing
    )


def _validate(learner: Learner, feed: Feed) -> tuple[float, dict[str, float]]:
    """The loss over all validation sets, and over each."""
    losses, tokens = torch.stack([learner.measure(passes) for passes in feed.valid.values()]).T
    parts = dict(zip(feed.valid, (losses / tokens).tolist(), strict=True))
    return (losses.sum() / tokens.sum()).item(), parts


def _check_finite(learner: Learner, loss: float, step: int) -> None:
    # The weights too, or a bad last update would replace the last good checkpoint.
    if not (math.isfinite(loss) and learner.is_finite()):
        raise InputError(
            f"training diverged by step {step:,}: its loss is not finite, and "
            "the last good checkpoint is kept.\n"
            "Lower training.learning_rate, or set training.precision to float32."
        )


def train(job: Job, ranks: Ranks, reporter: Reporter | None = None) -> None:
    """Train from the latest checkpoint, if there is one, and write the model folder."""
    settings, width, reporter = job.settings, job.description.shape.width, reporter or Reporter()
    feed = Feed(job, ranks)
    learner = make_learner(job, feed.vocabulary, ranks)
    keep = max(job.kept_best, settings.average_best)
    checkpoints = Checkpoints(job.checkpoints, learner, keep)
    history = checkpoints.resume(reporter.warn)
    if job.network.init and not history.step:
        history.before = _validate(learner, feed)[1]
    started, saved = time.monotonic() - history.seconds, history.seconds
    updates, logged = feed.resume(history), history.step

    while not history.finished:
        update, passes = next(updates)
        progress = history.progress(settings, update.batches)
        history.step += 1
        tokens = int(feed.train.lengths[update.rows].sum())
        rate = learning_rate(settings, width, history.step, progress)
        seed = hash((job.seed, history.step, ranks.rank))
        loss = learner.step(passes, tokens, rate, job.network.dropout_in(update.epoch), seed)
        history.batch += 1
        history.tokens += tokens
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
            _check_finite(learner, ranks.sum(loss).item(), history.step)
        if validating or checking:
            so_far = history.model_dump(include={"step", "seconds", "tokens"})
            history.curve.append(Point(**so_far, loss=loss.item(), rate=rate))
        if validating:
            valid_loss, parts = _validate(learner, feed)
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
        stalled = validating and history.has_stalled(settings)
        if progress < 1 and feed.change_phase(history, progress, epochs, stalled):
            updates = feed.resume(history)
        elif progress >= 1 or stalled:
            history.finish(settings, update.batches)
        if saving:
            if ranks.leads:
                write_events(job.logs, history, logged)
            reporter.after_checkpoint(history, checkpoints.save(history) if ranks.leads else None)
            # The interval starts now, or a slow save would be due again at every step.
            saved, logged = ranks.agree(time.monotonic() - started), history.step
        if ranks.leads:
            reporter.after_step(history, 1 if history.finished else progress)

    if ranks.leads:
        checkpoints.average_best(settings.average_best)
        network = learner.network.cpu()
        write_json(job.model / HISTORY_FILE, history.model_dump())
        save_model(job.model, job.description, network, feed.vocabulary, job.glossary.read_bytes())
        checkpoints.drop_previous()
