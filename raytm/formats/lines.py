"""A file or standard input, as lines of text."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import IO, Any, NamedTuple

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.encodings import NAME_THE_ENCODING, encoding_of

MAX_LINE_CHARACTERS = 10_000_000
STRAY_BREAK = re.compile("[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
"""What some programs take for the end of a line, and so lose the alignment."""
# Bad bytes become a lone surrogate, which no text holds, so that their line can be named.
_UNDECODABLE = "\udcff"
codecs.register_error("raytm.mark", lambda error: (_UNDECODABLE, error.end))


class Window(NamedTuple):
    """Some lines of a plain file."""

    byte: int
    skipped: int
    """The line ends between that byte and the first line."""
    first: int
    """Counted from 0."""
    lines: int


def escape_breaks(json: str) -> str:
    return STRAY_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", json)


def read_lines(
    path: Path | None,
    encoding: str | None = None,
    window: Window | None = None,
    *,
    lenient: bool = False,
) -> Iterator[str]:
    """The lines of a file, or of standard input for None, each as soon as it has arrived.

    Only LF or CRLF ends a line, and the end is left off. If `lenient`, a bad line is left for the
    caller to refuse: its bad bytes become lone surrogates, and one past the limit is shortened.
    """
    with open_bytes(path) if path else _standard_input() as stream:
        if window:
            stream.seek(window.byte)
            for _ in range(window.skipped):
                stream.readline()
        first, limit = (window.first, window.lines) if window else (0, None)
        lines = _decode(stream, str(path or "standard input"), encoding, first, lenient)
        yield from islice(lines, limit)


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise InputError("standard input is closed.\nPipe the text in, or name a file.")
    # A buffer of its own, since Python aborts at exit if a thread is waiting on that of sys.stdin.
    stream: Any = sys.stdin.buffer
    return io.BufferedReader(getattr(stream, "raw", stream))


def read_arrived(path: Path | None, most: int) -> Iterator[list[str]]:
    """The lenient lines in batches. A pipe's batch holds the lines that have arrived so far."""
    lines = read_lines(path, lenient=True)
    if path.is_file() if path else sys.stdin is None or sys.stdin.seekable():
        yield from iter(lambda: list(islice(lines, most)), [])
        return
    arrived: Queue[str | Exception | None] = Queue(most)

    def wait_for_lines() -> None:
        try:
            for line in lines:
                arrived.put(line)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    Thread(target=wait_for_lines, daemon=True).start()
    while True:
        items = [arrived.get()]
        items += [arrived.get() for _ in range(min(arrived.qsize(), most - 1))]
        if batch := [item for item in items if isinstance(item, str)]:
            yield batch
        if isinstance(items[-1], Exception):
            raise items[-1]
        if items[-1] is None:
            return


def _decode(stream: Any, name: str, given: str | None, first: int, lenient: bool) -> Iterator[str]:
    encoding = encoding_of(stream.peek(4), name, given)
    stream.read(len(encoding.mark))
    number, is_utf8 = first + 1, encoding.codec == "utf-8"
    # A pipe may not have given the whole mark yet.
    codec = "utf-8-sig" if is_utf8 else encoding.codec
    text = io.TextIOWrapper(stream, codec, "raytm.mark", newline="\n")
    read = partial(text.readline, MAX_LINE_CHARACTERS + 2)
    try:
        for number, whole in enumerate(iter(read, ""), first + 1):
            line = whole[:-1].removesuffix("\r") if whole[-1] == "\n" else whole
            # Latin text in UTF-16 is valid UTF-8 too, with a NUL after each letter.
            if number == 1 and is_utf8 and line.count("\0", 0, 64) * 4 > len(whole[:64]):
                remedy = NAME_THE_ENCODING.replace("cp1252", "utf-16-le")
                raise encoding.refusal(f"{name}, line 1", remedy)
            if _UNDECODABLE in line and not lenient:
                raise UnicodeError
            if len(line) > MAX_LINE_CHARACTERS:
                if not lenient:
                    raise InputError(
                        f"{name}, line {number}: the line is longer than "
                        f"{MAX_LINE_CHARACTERS:,} characters.\nEnd each line with LF or CRLF."
                    )
                while whole and whole[-1] != "\n":
                    whole = read()
            yield line
    except UnicodeError:
        raise encoding.refusal(f"{name}, line {number}") from None
