"""Leases on an output folder: files that say who is at work there, and until when."""

import os
import socket
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import psutil
from pydantic import BaseModel

from raytm.core.errors import Busy
from raytm.core.storage import children, create, write_bytes

_SHARED = "run-"


class _Holder(BaseModel):
    host: str
    pid: int
    expires: float

    @classmethod
    def me(cls, seconds: float) -> bytes:
        holder = cls(host=socket.gethostname(), pid=os.getpid(), expires=time.time() + seconds)
        return holder.model_dump_json().encode()

    def is_alive(self) -> bool:
        gone = self.host == socket.gethostname() and not psutil.pid_exists(self.pid)
        return self.expires > time.time() and not gone


def _refuse_if_held(path: Path) -> None:
    with suppress(FileNotFoundError):
        holder = _Holder.model_validate_json(path.read_bytes())
        if holder.is_alive():
            raise Busy(
                f"{path.parent.parent} is in use by process {holder.pid} on {holder.host}.\n"
                f"Try again when it ends. If it has died, its lease expires in "
                f"{holder.expires - time.time():.0f} seconds."
            )


class Lease:
    """The right to retrain or prune. Whoever creates the file with the next number has it."""

    def __init__(self, output: Path, minutes: float) -> None:
        self._folder, self._seconds = output / "leases", minutes * 60

    def _files(self, shared: bool) -> list[Path]:
        files = (path for path in children(self._folder) if path.suffix == ".json")
        return [path for path in files if path.name.startswith(_SHARED) == shared]

    @contextmanager
    def held(self) -> Iterator[None]:
        while True:
            earlier = self._files(shared=False)
            for path in earlier[-1:]:
                _refuse_if_held(path)
            self._own = self._folder / f"{int(earlier[-1].stem) + 1 if earlier else 1:06}.json"
            if create(self._own, _Holder.me(self._seconds)):
                break
        self.check()
        for path in earlier:
            path.unlink(missing_ok=True)
        try:
            with self._renewing(self._own):
                yield
        finally:
            # It stays, expired, so that its number is never given out again.
            with suppress(OSError):
                write_bytes(self._own, _Holder.me(0))

    def check(self) -> None:
        """Stop a holder that slept past its expiry and was replaced."""
        if self._files(shared=False)[-1] != self._own:
            raise Busy(
                f"another process has taken over {self._folder.parent}, as this one's lease "
                "expired.\nLet that one finish. Raise release.lease_minutes if this recurs."
            )

    @contextmanager
    def shared(self) -> Iterator[None]:
        """Keep `prune` away from a run's stages. Any number of runs may."""
        path = self._folder / f"{_SHARED}{uuid.uuid4().hex}.json"
        write_bytes(path, _Holder.me(self._seconds))
        try:
            with self._renewing(path):
                yield
        finally:
            path.unlink(missing_ok=True)

    def check_no_runs(self) -> None:
        for path in self._files(shared=True):
            _refuse_if_held(path)
            path.unlink(missing_ok=True)

    @contextmanager
    def _renewing(self, path: Path) -> Iterator[None]:
        ended = Event()

        def renew() -> None:
            while not ended.wait(self._seconds / 5):
                # The next renewal may succeed, and `check` notices if it came too late.
                with suppress(Exception):
                    write_bytes(path, _Holder.me(self._seconds))

        thread = Thread(target=renew, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
