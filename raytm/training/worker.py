"""What runs on each of Ray Train's workers."""

import time
from pathlib import Path

import ray.train
import torch
from ray.train import Checkpoint, CheckpointUploadMode
from ray.train.torch import get_device
from ray.util.queue import Queue

from raytm.core.storage import arrow_location, is_remote
from raytm.nn.ranks import Ranks
from raytm.training.failures import marking_final_errors
from raytm.training.history import History
from raytm.training.job import Job
from raytm.training.loop import Reporter, train

_SECONDS_BETWEEN_UPDATES = 0.5


def this_rank() -> Ranks:
    context = ray.train.get_context()
    return Ranks(context.get_world_rank(), context.get_world_size(), get_device())


class _RayReporter(Reporter):
    """`ray.train.report` stops every rank, so the progress bar is fed through a queue."""

    def __init__(self, messages: Queue) -> None:
        self._messages, self._next_update = messages, 0.0

    def warn(self, message: str) -> None:
        if this_rank().leads:
            self._messages.put(message)

    def after_step(self, history: History, progress: float) -> None:
        if history.finished:
            self._messages.put(history.status(progress))
        elif time.monotonic() >= self._next_update:
            self._next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            # `put` would hold up the next step until the queue's process has answered.
            self._messages.actor.put.remote(history.status(progress))  # type: ignore[attr-defined]

    def after_checkpoint(self, history: History, folder: Path | None) -> None:
        checkpoint = None
        if folder:
            system, path = arrow_location(folder)
            checkpoint = Checkpoint(path, system)
        ray.train.report(
            history.metrics(), checkpoint, checkpoint_upload_mode=CheckpointUploadMode.NO_UPLOAD
        )


def train_on_worker(job: Job, threads: int, messages: Queue) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    with marking_final_errors(is_remote(job.checkpoints)):
        train(job, this_rank(), _RayReporter(messages))
