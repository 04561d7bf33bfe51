"""Plain or compressed files, as bytes. The suffix says which."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from raytm.core.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A bucket's client would fetch 50 MB for a table's header, or for one window of a large file.
_READ_AHEAD_BYTES = 1 << 20


def _open_gzip(stream: IO[bytes], mode: str) -> Any:
    # With no name or time in the header, the same text gives the same bytes.
    return gzip.GzipFile("", mode, fileobj=stream, mtime=0)


_ARCHIVES: dict[str, Callable[..., Any]] = {
    ".gz": _open_gzip,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
    ".zstd": zstd.open,
}


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _ARCHIVES


def format_suffix(path: Path) -> str:
    """The suffix that says what the file holds: `.tsv` for `corpus.TSV.gz`."""
    return (Path(path.stem) if is_compressed(path) else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as its suffix says."""
    decompress = _ARCHIVES.get(path.suffix.lower())
    try:
        with (
            path.open("rb", buffering=_READ_AHEAD_BYTES) as opened,
            # A file in a bucket cannot peek.
            opened if isinstance(path, Path) else io.BufferedReader(opened) as file,
            decompress(file, "rb") if decompress else file as stream,
        ):
            yield stream
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.\nCheck the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder.\nName a file in it.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        if decompress and not isinstance(error, PermissionError):
            raise InputError(
                f"{path}: the archive is cut short or damaged ({error}).\n"
                f"Copy it again, or rename it if it is not a {path.suffix} file."
            ) from None
        raise InputError(
            f"{path} cannot be read ({error}).\nCheck the path and its permissions."
        ) from None


@contextmanager
def compressing(stream: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    """A stream that writes to `stream`, compressed as the suffix of `path` says.

    The archive is finished on exit, even after an exception. `stream` stays open.
    """
    compress = _ARCHIVES.get(path.suffix.lower())
    if compress is None:
        yield stream
        return
    with compress(stream, "wb") as archive:
        yield archive
