"""Reading a memory's file into an index, which is kept if the file is large."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from raytm.core.errors import InputError
from raytm.core.stages import fingerprint_of
from raytm.core.storage import stamp, writing
from raytm.formats.bilingual import FileOptions, read_rows
from raytm.formats.rows import BilingualFile, Row
from raytm.memory.index import Index
from raytm.model.cache import user_cache

_OPTION = re.compile(r"--\w+ \S+ on the command line, or `([^`]+)` in a recipe")
CACHED_FROM_BYTES = 20_000_000
_INDEX_FORMAT = 11
"""Raise this when a reader or either index gives something else for the same file."""


def reviewed_rows(file: FileOptions, source: str, target: str) -> Iterator[Row]:
    options = file.columns, file.encoding
    try:
        yield from read_rows(BilingualFile(file.path, source, target, *options, whole=True))
    except InputError as error:
        # The readers name the options of a glossary.
        raise InputError(_OPTION.sub(r"--memory '{path: FILE, \1}'", str(error))) from None


def index_of(file: FileOptions, source: str, target: str) -> Index:
    """A large file's index is kept, since it loads many times as fast as the file."""
    if not file.path.is_file() or file.path.stat().st_size < CACHED_FROM_BYTES:
        return Index.of(reviewed_rows(file, source, target), target)
    # One name for each file, so that a memory that grows each day leaves no old copies.
    name = fingerprint_of(str(file.path.absolute()), source, target)
    path = user_cache() / "memories" / f"{name}.json"
    state = fingerprint_of(_INDEX_FORMAT, stamp(file.path), file.columns, file.encoding)
    index = _kept_index(file, source, target, path, f'"{state}"\n'.encode())
    index.near_file = path.with_suffix(".npz"), state
    return index


def _kept_index(file: FileOptions, source: str, target: str, path: Path, version: bytes) -> Index:
    with suppress(OSError, ValidationError), path.open("rb") as kept:
        if kept.read(len(version)) == version:
            return Index(*(column.validate_json(kept.readline()) for column in _columns().values()))
    index = Index.of(reviewed_rows(file, source, target), target)
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with writing(path) as stream:
            stream.write(version)
            for name, column in _columns().items():
                stream.writelines([column.dump_json(getattr(index, name)), b"\n"])
    return index


def _columns() -> dict[str, TypeAdapter[Any]]:
    """Each has a line of its own. As one JSON value, they would take twice the memory to read."""
    return {name: TypeAdapter(kind) for name, kind in get_type_hints(Index).items()}
