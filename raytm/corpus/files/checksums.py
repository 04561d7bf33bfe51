"""A checksum inside a Parquet or Arrow file, where other readers of those formats do not look."""

import mmap
from pathlib import Path

import xxhash

from raytm.core.errors import Damaged

_MARK = b"\xffraytm\xff\x01"
"""No text can hold it, since it is not UTF-8. With the digest, it keeps Arrow's alignment."""
_DIGEST_BYTES = 8


def last_bytes(path: Path) -> bytes:
    return b"ARROW1" if path.suffix == ".arrow" else b"PAR1"


def with_checksum(content: bytes, path: Path) -> bytes:
    """Both formats end with a footer and its length, and find all else by offsets before it."""
    end = len(content) - len(last_bytes(path))
    footer = end - 4 - int.from_bytes(content[end - 4 : end], "little")
    view = memoryview(content)
    return b"".join([view[:footer], _MARK, xxhash.xxh3_64_digest(content), view[footer:]])


def verify(content: bytes | mmap.mmap, path: Path) -> None:
    """Raise `Damaged` if a byte has changed. The files of release f01b833 have no checksum."""
    if (mark := content.rfind(_MARK)) < 0:
        return
    digest, footer = mark + len(_MARK), mark + len(_MARK) + _DIGEST_BYTES
    with memoryview(content) as view:
        hasher = xxhash.xxh3_64(view[:mark])
        hasher.update(view[footer:])
    if hasher.digest() != content[digest:footer]:
        raise Damaged(path, "its checksum does not match")


def verify_on_disk(path: Path) -> None:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        verify(content, path)
