"""Files that raytm makes for people to work on, and replaces only while nobody has."""

from contextlib import suppress
from pathlib import Path

import xxhash

from raytm.core.digests import digest
from raytm.core.errors import InputError
from raytm.core.stages import fingerprint_of
from raytm.core.storage import is_stream, write_bytes
from raytm.model.cache import user_cache

_SEAL = b"\n<!-- raytm "


def check_replaceable(path: Path) -> None:
    """Raise unless the file is missing, empty, or as raytm last wrote it."""
    if is_stream(path) or not path.is_file() or not path.stat().st_size:
        return
    note, content = _note_of(path), path.read_bytes().replace(b"\r\n", b"\n")
    is_noted = note.is_file() and note.read_bytes() == digest(path).encode()
    if not is_noted and content != _sealed(content.rpartition(_SEAL)[0]):
        raise InputError(
            f"{path} exists, and may hold a person's work.\nName another file, or delete it."
        )


def write_page(path: Path, content: bytes) -> None:
    """A page ends with its own hash, and so is known on any machine."""
    check_replaceable(path)
    write_bytes(path, _sealed(content.replace(b"\r\n", b"\n")))


def write_table(path: Path, content: bytes) -> None:
    """A table has no room for its hash, which is kept in the user's cache."""
    check_replaceable(path)
    write_bytes(path, content)
    if not is_stream(path):
        with suppress(OSError):
            write_bytes(_note_of(path), digest(path).encode())


def _sealed(content: bytes) -> bytes:
    return content + _SEAL + xxhash.xxh3_64_hexdigest(content).encode() + b" -->\n"


def _note_of(path: Path) -> Path:
    return user_cache() / "written" / fingerprint_of(ascii(path.resolve()))
