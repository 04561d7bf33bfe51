"""The hashes of input files, and the check that a file is still the one that was hashed."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import xxhash

from raytm.core.errors import InputError
from raytm.core.records import read_note
from raytm.core.storage import stamp, write_json

BLOCK_BYTES = 1 << 18


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


class HashedFile(NamedTuple):
    path: Path
    stamp: str
    digest: str


def changed_meanwhile(path: Path) -> InputError:
    return InputError(
        f"{path} changed while raytm was at work, and nothing that was made of it since is kept.\n"
        "Run again when nothing is writing to it."
    )


class _Contents(NamedTuple):
    digest: str
    lines: list[int]
    """How many lines end in each block."""


@cache
def _scan(path: Path, stamped: str) -> _Contents:
    """Lines are counted on the way, so that a corpus in a bucket is fetched once less."""
    hasher, lines, ended = xxhash.xxh3_128(), [], True
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            hasher.update(block)
            lines.append(block.count(b"\n"))
            ended = block.endswith(b"\n")
    if not ended:
        lines[-1] += 1
    if stamp(path) != stamped:
        raise changed_meanwhile(path)
    return _Contents(hasher.hexdigest(), lines)


def count_lines(file: HashedFile) -> list[int]:
    """How many lines end in each block of `BLOCK_BYTES`."""
    return _scan(file.path, check_unchanged([file])[file.path]).lines


def check_unchanged(files: Iterable[HashedFile]) -> dict[Path, str]:
    """Raise unless each file has the content that was hashed. Returns their stamps."""
    stamps = {}
    for file in files:
        stamps[file.path] = now = stamp(file.path)
        # A file that was only touched has another stamp, and so has a node's copy of it.
        if now != file.stamp and _scan(file.path, now).digest != file.digest:
            raise changed_meanwhile(file.path)
    return stamps


@contextmanager
def unchanged(files: Iterable[HashedFile]) -> Iterator[None]:
    """Raise unless each file has the content that was hashed, from the block's start to its end."""
    stamps = check_unchanged(files)
    yield
    for path, before in stamps.items():
        if stamp(path) != before:
            raise changed_meanwhile(path)


class Digests:
    """Hashes of input files, remembered by size and time or ETag, so a rerun reads no corpus."""

    def __init__(self, output: Path) -> None:
        self._path = output / "stages" / "digests.json"
        self._known = read_note(dict[str, str], self._path) or {}
        self._new = False
        self.hashed: dict[Path, HashedFile] = {}
        """Each file as it was when `of` was first asked for it."""

    def of(self, path: Path) -> str:
        if path not in self.hashed:
            key = f"{path}:{(stamped := stamp(path))}"
            if key not in self._known:
                self._known[key], self._new = _scan(path, stamped).digest, True
            self.hashed[path] = HashedFile(path, stamped, self._known[key])
        return self.hashed[path].digest

    def save(self) -> None:
        if self._new:
            write_json(self._path, self._known)
