"""Plain or compressed files, as bytes and as lines of text."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from raytm.core.errors import InputError

MAX_LINE_CHARACTERS = 10_000_000
NAME_THE_ENCODING = (
    "Save the file as UTF-8, or name its encoding: --encoding cp1252 on the command line, "
    "or `encoding: cp1252` in a recipe."
)
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_BLOCK_BYTES = 1 << 18


def _open_zstd(stream: IO[bytes]) -> Any:
    import pyarrow

    return pyarrow.CompressedInputStream(stream, "zstd")


_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
    ".zstd": _open_zstd,
}


class Window(NamedTuple):
    """Some lines of a plain file."""

    byte: int
    skipped: int
    """The line ends between that byte and the first line."""
    first: int
    """Counted from 0."""
    lines: int


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _DECOMPRESSORS


def format_suffix(path: Path) -> str:
    """The suffix that says what the file holds: `.tsv` for `corpus.TSV.gz`."""
    return (Path(path.stem) if is_compressed(path) else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed as its suffix says."""
    decompress = _DECOMPRESSORS.get(path.suffix.lower())
    try:
        with path.open("rb") as file, decompress(file) if decompress else file as stream:
            yield stream
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.\nCheck the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder.\nName a file in it.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if decompress and not isinstance(error, PermissionError):
            raise InputError(
                f"{path}: the archive is cut short or damaged ({error}).\n"
                f"Copy it again, or rename it if it is not a {path.suffix} file."
            ) from None
        raise InputError(
            f"{path} cannot be read ({error}).\nCheck the path and its permissions."
        ) from None


def read_lines(
    path: Path, encoding: str | None = None, window: Window | None = None
) -> Iterator[str]:
    """The file's lines without their ends. Only LF or CRLF ends a line."""
    with open_bytes(path) as stream:
        if not window:
            yield from decode_lines(stream, str(path), encoding)
            return
        stream.seek(window.byte)
        for _ in range(window.skipped):
            stream.readline()
        blocks = decode_blocks(stream.read, str(path), encoding, count=window.first)
        yield from islice(chain.from_iterable(blocks), window.lines)


def decode_lines(stream: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """`read_lines` for an open stream, which messages call `name`."""
    return chain.from_iterable(decode_blocks(stream.read, name, encoding))


def decode_blocks(
    read: Callable[[int], bytes],
    name: str,
    encoding: str | None = None,
    lenient: bool = False,
    count: int = 0,
) -> Iterator[list[str]]:
    """The whole lines that each call of `read` brings, after `count` earlier ones.

    If `lenient`, a bad line is left for the caller to refuse: its bad bytes become lone
    surrogates, and one past the limit is shortened.
    """
    block = read(_BLOCK_BYTES)
    mark = next((mark for mark in BYTE_ORDER_MARKS if block.startswith(mark)), b"")
    encoding = BYTE_ORDER_MARKS.get(mark) or codec_name(encoding or "utf-8", name)
    # Latin text in UTF-16 is valid UTF-8 too, with a NUL after each letter.
    if encoding == "utf-8" and block.count(0, 0, 64) * 4 > len(block[:64]):
        raise InputError(
            f"{name}, line 1: this is not UTF-8 text.\n"
            + NAME_THE_ENCODING.replace("cp1252", "utf-16-le")
        )
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if lenient else "strict")
    block = block.removeprefix(mark)
    rest = ""
    while True:
        try:
            text = rest + decoder.decode(block, final=not block)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                count += error.object[: error.start].decode(encoding, "replace").count("\n")
            raise InputError(
                f"{name}, line {count + 1}: this is not {encoding.upper()} text.\n"
                + NAME_THE_ENCODING
            ) from None
        lines = text.replace("\r\n", "\n").split("\n")
        if len(lines[0]) > MAX_LINE_CHARACTERS and not lenient:
            raise InputError(
                f"{name}, line {count + 1}: the line is longer than "
                f"{MAX_LINE_CHARACTERS:,} characters.\nEnd each line with LF or CRLF."
            )
        rest = lines.pop()[:MAX_LINE_CHARACTERS]
        count += len(lines)
        yield lines
        if not block:
            break
        block = read(_BLOCK_BYTES)
    if rest:
        yield [rest]


def codec_name(encoding: str, file: str) -> str:
    """The canonical name of a text encoding."""
    try:
        "a".encode(encoding)  # Unlike lookup, this refuses codecs such as base64.
    except (LookupError, ValueError):
        raise InputError(
            f"{file}: there is no encoding called {encoding!r}.\n"
            "Use a name such as utf-8, cp1252, cp1251, gb18030 or utf-16-le."
        ) from None
    return codecs.lookup(encoding).name
