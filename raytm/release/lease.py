"""The lease on an output folder: a file that says who is at work there, and until when."""

import os
import re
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
from raytm.core.records import read_note
from raytm.core.storage import children, create, write_bytes

DEFAULT_MINUTES = 10
_THIS_PROCESS = uuid.uuid4().hex


class _Holder(BaseModel):
    host: str
    pid: int
    expires: float
    process: str = ""
    """Tells apart two processes with one id, as in a container that was restarted."""

    @classmethod
    def me(cls, seconds: float) -> bytes:
        expires = time.time() + seconds
        holder = cls(
            host=socket.gethostname(), pid=os.getpid(), expires=expires, process=_THIS_PROCESS
        )
        return holder.model_dump_json().encode()

    def is_alive(self) -> bool:
        if self.expires <= time.time():
            return False
        if self.host != socket.gethostname():
            return True
        if self.pid == os.getpid():
            return self.process == _THIS_PROCESS
        try:
            return psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE
        except psutil.Error as error:
            return not isinstance(error, psutil.NoSuchProcess)


def _refuse_if_held(path: Path) -> None:
    # A lease is written whole, so a damaged one is left from a crash.
    if (holder := read_note(_Holder, path)) and holder.is_alive():
        raise Busy(
            f"{path.parent.parent} is in use by process {holder.pid} on {holder.host}.\n"
            "Try again when it ends, or stop it: its finished work is kept. If it has died, its "
            f"lease expires in {holder.expires - time.time():.0f} seconds."
        )


class Lease:
    """The right to write in a run. Whoever creates the file with the next number has it."""

    def __init__(self, output: Path, minutes: float = DEFAULT_MINUTES) -> None:
        self._folder, self._seconds = output / "leases", minutes * 60
        self._path: Path | None = None

    def _files(self) -> list[Path]:
        return [path for path in children(self._folder) if re.fullmatch(r"\d+\.json", path.name)]

    @contextmanager
    def held(self) -> Iterator[None]:
        while True:
            earlier = self._files()
            for path in earlier[-1:]:
                _refuse_if_held(path)
            self._path = self._folder / f"{int(earlier[-1].stem) + 1 if earlier else 1:06}.json"
            if create(self._path, _Holder.me(self._seconds)):
                break
        self.check()
        for path in earlier:
            path.unlink(missing_ok=True)
        try:
            with self._renewing(self._path):
                yield
        finally:
            # It stays, expired, so that its number is never given out again.
            with suppress(OSError):
                write_bytes(self._path, _Holder.me(0))

    def check(self) -> None:
        """Stop a holder that slept past its expiry and was replaced."""
        if self._path and self._files()[-1:] not in ([self._path], []):
            raise Busy(
                f"another process has taken over {self._folder.parent}, as this one's lease "
                "expired.\nLet that one finish. Raise release.lease_minutes if this recurs."
            )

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
