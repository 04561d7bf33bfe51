"""The two formats of `raytm translate`. Each input line gives exactly one output line."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any, Literal

from pydantic_core import from_json

from raytm.core.storage import writing
from raytm.formats.compression import compressing
from raytm.formats.lines import STRAY_BREAK, escape_breaks, read_arrived
from raytm.segments.results import Translation
from raytm.translation.lines import NOT_UTF8

Format = Literal["text", "jsonl"]
_BATCH_LINES = 500
_LEFT_OUT_IF_EMPTY = "unapplied", "matches"


@dataclass(frozen=True)
class InputLine:
    """A line as it was read."""

    line: str | dict[str, Any]
    error: str | None = None


def parse_line(line: str, kind: Format) -> InputLine:
    if kind == "text" or not line.strip():
        return InputLine(STRAY_BREAK.sub(" ", line))
    try:
        value = from_json(line.encode(), allow_inf_nan=False)
    except UnicodeError:
        return InputLine("", error=NOT_UTF8)
    except ValueError as error:
        cause = str(error).replace("line 1 ", "")
        return InputLine("", error=f"this is not JSON: {cause}.\nWrite one object on each line.")
    if not isinstance(value, dict):
        return InputLine("", error='this is not a JSON object.\nWrite it as {"text": "…"}.')
    return InputLine(value)


def read_batches(path: Path | None, kind: Format) -> Iterator[list[InputLine]]:
    """The lines of a file or of standard input, a batch at a time."""
    for lines in read_arrived(path, _BATCH_LINES):
        yield [parse_line(line, kind) for line in lines]


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that replaces the old one only when it is whole."""
    if not path:
        yield sys.stdout.buffer
        return
    partial, earlier = path.with_name(f"{path.stem}.partial{path.suffix}"), 0
    # One that an earlier failure left may have more lines than this one will.
    while partial.exists():
        earlier += 1
        partial = path.with_name(f"{path.stem}.partial-{earlier}{path.suffix}")
    try:
        with writing(path, partial) as file, compressing(file, path) as sink:
            yield sink
    finally:
        if partial.exists():
            message = "%s was left as it was. The lines that were finished are in %s."
            logging.getLogger(__name__).warning(message, path, partial)


def write_translation(given_line: InputLine, translation: Translation, kind: Format) -> str:
    if kind == "text":
        return translation.text
    fields = {key: value for key, value in asdict(translation).items() if value is not None}
    for key in _LEFT_OUT_IF_EMPTY:
        if not fields[key]:
            del fields[key]
    # The user's keys, such as an id, go through.
    given = given_line.line if isinstance(given_line.line, dict) else {}
    others = {
        k: v
        for k, v in given.items()
        if k not in ("text", "terms", "flags", "error", *_LEFT_OUT_IF_EMPTY)
    }
    return escape_breaks(json.dumps(others | fields, ensure_ascii=False))
