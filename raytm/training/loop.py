"""The training loop: a plain function, which Ray Train runs on each worker."""

import logging
import time
from pathlib import Path

from raytm.core.storage import write_json
from raytm.model.folder import save_model
from raytm.nn.ranks import Ranks
from raytm.training.checkpoints import Checkpoints
from raytm.training.events import write_events
from raytm.training.history import HISTORY_FILE, History, Point, Validation
from raytm.training.job import Job
from raytm.training.learner import Learner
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


def train(job: Job, ranks: Ranks, reporter: Reporter | None = None) -> None:
    """Train from the latest checkpoint, if there is one, and write the model folder."""
    settings, width, reporter = job.settings, job.description.shape.width, reporter or Reporter()
    learner = Learner(job, ranks)
    keep = max(job.kept_best, settings.average_best)
    checkpoints = Checkpoints(job.checkpoints, learner.network, learner.optimiser, keep)
    history = checkpoints.resume(reporter.warn)
    if job.network.init and not history.step:
        history.before = learner.validate()[1]
    started, saved = time.monotonic() - history.seconds, history.seconds
    updates, logged = learner.feed.resume(history), history.step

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
        stalled = validating and history.has_stalled(settings)
        if progress < 1 and learner.feed.change_phase(history, progress, epochs, stalled):
            updates = learner.feed.resume(history)
        else:
            history.finished = progress >= 1 or stalled
        if saving:
            if ranks.leads:
                write_events(job.logs, history, logged)
            reporter.after_checkpoint(history, checkpoints.save(history) if ranks.leads else None)
            saved, logged = history.seconds, history.step
        if ranks.leads:
            reporter.after_step(history, 1 if history.finished else progress)

    if ranks.leads:
        checkpoints.average_best(settings.average_best)
        network = learner.network.cpu()
        write_json(job.model / HISTORY_FILE, history.model_dump())
        save_model(
            job.model, job.description, network, learner.feed.vocabulary, job.glossary.read_bytes()
        )
        checkpoints.drop_previous()
