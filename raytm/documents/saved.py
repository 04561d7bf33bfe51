"""Where a person's work goes before an update takes it out of the output."""

import csv
import io
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

import xxhash

from raytm.core.storage import write_bytes
from raytm.documents.record import FOLDER

_FORMULA_SIGNS = tuple("=+-@")
"""A spreadsheet would run a cell that starts with one of these."""


class SavedText(NamedTuple):
    unit: str
    reason: str
    source: str
    """The source as it is now, if it still is."""
    text: str


def texts_path(output: Path) -> Path:
    return _folder(output) / f"{output.resolve().name}.saved.csv"


def save_texts(output: Path, texts: Sequence[SavedText]) -> Path:
    """Add them to the output's table of saved texts, which only ever grows."""
    path, lines = texts_path(output), io.StringIO()
    table = csv.writer(lines, lineterminator="\n")
    # Excel reads UTF-8 only after a byte-order mark.
    header = ",".join(("date", *SavedText._fields)) + "\n"
    old = path.read_bytes() if path.exists() else header.encode("utf-8-sig")
    table.writerows((date.today(), *map(_as_text, text)) for text in texts)
    new = lines.getvalue().encode(errors="backslashreplace")
    # A run that was stopped has saved them already.
    if not old.endswith(new):
        write_bytes(path, old + b"\n" * (not old.endswith(b"\n")) + new)
    return path


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell


def save_file(output: Path, content: bytes) -> Path:
    name = f"{output.stem}.saved-{xxhash.xxh3_64_hexdigest(content)[:8]}{output.suffix}"
    write_bytes(path := _folder(output) / name, content)
    return path


def _folder(output: Path) -> Path:
    return (output.resolve() if output.is_symlink() else output).parent / FOLDER
