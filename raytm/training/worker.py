"""What runs on each of Ray Train's workers, and what its controller makes of their failures."""

import time
import traceback
from pathlib import Path
from typing import Any

import ray.train
import torch
from pyarrow.fs import FileSystem, FSSpecHandler, LocalFileSystem, PyFileSystem
from ray.exceptions import RayError
from ray.train import Checkpoint, CheckpointUploadMode, UserCallback
from ray.train.torch import get_device
from ray.util.queue import Queue

from raytm.core.errors import InputError
from raytm.core.storage import as_input_error, filesystem, is_remote, is_storage_error
from raytm.training.history import History
from raytm.training.job import Job
from raytm.training.loop import Reporter, train
from raytm.training.ranks import Ranks

_SECONDS_BETWEEN_UPDATES = 0.5


class Crash(Exception):
    """An exception of the loop, as its summary and its traceback, since it may not pickle."""


def arrow_location(path: Path) -> tuple[FileSystem, str]:
    if not is_remote(path):
        return LocalFileSystem(), str(path)
    system, name = filesystem(path)
    return PyFileSystem(FSSpecHandler(system)), name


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
        if history.finished or time.monotonic() >= self._next_update:
            self._next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            self._messages.put(history.status(progress))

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
    try:
        train(job, this_rank(), _RayReporter(messages))
    except Exception as error:
        if may_pass(error, job):
            raise
        summary = f"{type(error).__name__}: {str(error).strip()}"
        raise as_input_error(error) or Crash(summary, traceback.format_exc()) from None


def may_pass(error: BaseException, job: Job) -> bool:
    """Whether a process, a device or a link was lost. Any other error would come again."""
    if is_storage_error(error):
        return is_remote(job.checkpoints) and not isinstance(error, PermissionError)
    lost = RayError, torch.AcceleratorError, torch.distributed.DistError
    # These two have no class of their own.
    named = any(name in str(error) for name in ("/gloo/", "DataLoader worker (pid"))
    return isinstance(error, lost) or named


class FailureCallback(UserCallback):
    """Ray Train retries after any error. This ends the run at once where that cannot help."""

    def __init__(self, messages: Queue) -> None:
        self._messages = messages

    def after_exception(self, run_context: Any, worker_exceptions: dict[int, Exception]) -> None:
        for error in worker_exceptions.values():
            if isinstance(error, InputError | Crash):
                raise error
        self._messages.put(next(iter(worker_exceptions.values())))
