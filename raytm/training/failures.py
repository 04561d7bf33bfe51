"""Which of a worker's failures Ray Train tries again, and which end the run at once."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ray.exceptions import RayError
from ray.train import UserCallback
from ray.util.queue import Queue

from raytm.core.errors import InputError
from raytm.core.storage import as_input_error, is_storage_error


class Crash(Exception):
    """An exception of the loop, as its summary and its traceback, since it may not pickle."""


def may_pass(error: BaseException, in_bucket: bool) -> bool:
    """Whether a process, a device or a link was lost. Any other error would come again."""
    import torch

    if is_storage_error(error):
        return in_bucket and not isinstance(error, PermissionError)
    lost = RayError, torch.AcceleratorError, torch.distributed.DistError
    # These two have no class of their own.
    named = any(name in str(error) for name in ("/gloo/", "DataLoader worker (pid"))
    return isinstance(error, lost) or named


@contextmanager
def marking_final_errors(in_bucket: bool) -> Iterator[None]:
    """On a worker: an error that another try would meet again becomes an InputError or a Crash."""
    # Ray Train's controller loads this module too, and would wait for PyTorch.
    import torch

    try:
        yield
    except Exception as error:
        if may_pass(error, in_bucket):
            raise
        if isinstance(error, torch.OutOfMemoryError):
            raise InputError(
                "the GPU's memory is too small for a pass.\n"
                "Halve training.micro_batch_tokens, which does not change the gradient."
            ) from None
        summary = f"{type(error).__name__}: {str(error).strip()}"
        raise as_input_error(error) or Crash(summary, traceback.format_exc()) from None


class FailureCallback(UserCallback):
    """On the controller, which would restart the workers after any error that this lets pass."""

    def __init__(self, messages: Queue) -> None:
        self._messages = messages

    def after_exception(self, run_context: Any, worker_exceptions: dict[int, Exception]) -> None:
        for error in worker_exceptions.values():
            if isinstance(error, InputError | Crash):
                raise error
        self._messages.put(next(iter(worker_exceptions.values())))
