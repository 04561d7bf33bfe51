"""The two formats of `raytm translate`. Each input line gives exactly one output line."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic_core import from_json

from raytm.checking.results import Translation
from raytm.formats.lines import read_arrived
from raytm.translation.lines import NOT_UTF8

Format = Literal["text", "jsonl"]
_BATCH_LINES = 500

# Some programs take these for the end of a line, and would lose the alignment.
_BREAKS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_AS_SPACES = str.maketrans(dict.fromkeys(_BREAKS, " "))
_AS_ESCAPES = str.maketrans({character: f"\\u{ord(character):04x}" for character in _BREAKS})


@dataclass(frozen=True)
class InputLine:
    """A line as it was read."""

    line: str | dict[str, Any]
    error: str | None = None


def read_request(line: str, kind: Format) -> InputLine:
    if kind == "text" or not line.strip():
        return InputLine(line.translate(_AS_SPACES))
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
        yield [read_request(line, kind) for line in lines]


def write_translation(request: InputLine, translation: Translation, kind: Format) -> str:
    if kind == "text":
        return translation.text
    fields = {key: value for key, value in asdict(translation).items() if value is not None}
    # The user's own keys, such as an id, go through.
    given = request.line if isinstance(request.line, dict) else {}
    others = {k: v for k, v in given.items() if k not in ("text", "terms", "flags", "error")}
    return json.dumps(others | fields, ensure_ascii=False).translate(_AS_ESCAPES)
