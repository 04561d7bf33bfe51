"""The state of a server that was given no folder for it. It holds users' texts, so it must go."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "raytm-server-"


@contextmanager
def temporary_state() -> Iterator[Path]:
    """A server holds its folder's lock until it ends, so a killed one's folder is known by that."""
    for left in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # A folder has its state only once it is locked. Another user's cannot be read.
        with suppress(OSError):
            if not left.is_symlink() and (left / "state").is_dir():
                with FileLock(left / "lock", blocking=False):
                    shutil.rmtree(left)
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as folder, FileLock(Path(folder, "lock")):
        (state := Path(folder, "state")).mkdir()
        yield state
