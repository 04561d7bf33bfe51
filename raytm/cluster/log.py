"""Ray's log, which goes to a file in the run's folder and not to the terminal."""

import io
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from raytm.core.storage import is_remote, write_bytes

FAILURES = logging.getLogger("ray.failures")


def last_line(error: BaseException) -> str:
    """Ray's errors hold a traceback, which ends with the cause."""
    return (str(error).strip() or repr(error)).splitlines()[-1].strip()


class _Log(logging.StreamHandler[TextIO]):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported by the stage that meets it, and not once for each log line."""


def _try(finish: Callable[[], None]) -> None:
    # A log that cannot be saved must not hide the error that ended the run.
    with suppress(Exception):
        finish()


@contextmanager
def _only_to(handler: logging.Handler, logger: logging.Logger) -> Iterator[None]:
    before = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [handler], False
    try:
        yield
    finally:
        logger.handlers, logger.propagate = before


@contextmanager
def logging_to(path: Path | None) -> Iterator[logging.Handler]:
    # These configure their loggers on import, so they must come first.
    import ray.data
    import ray.train  # noqa: F401

    with ExitStack() as exits:
        stream: TextIO
        if path and is_remote(path):
            # An object cannot grow, so it is written at the end.
            stream = text = io.StringIO()
            exits.callback(_try, lambda: write_bytes(path, text.getvalue().encode()))
        else:
            stream = (path or Path(os.devnull)).open("a", encoding="utf-8")
            exits.callback(_try, stream.close)
        handler = _Log(stream)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        for name in ("ray", "ray.data", "ray.train", FAILURES.name):
            exits.enter_context(_only_to(handler, logging.getLogger(name)))
        yield handler
