"""One way in to every format that holds two languages, for glossaries and corpora alike."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

from pydantic import AfterValidator, model_validator

from raytm.core.errors import InputError
from raytm.core.settings import Location, Section
from raytm.formats.compression import format_suffix, open_bytes
from raytm.formats.rows import BilingualFile, Columns, Row

MAX_COLUMNS = 16_384
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
# A reader is imported when a file needs it, since its libraries would slow every start.
_TABLES = {
    ".csv": "cells:csv_cells",
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "cells:jsonl_cells"),
    ".parquet": "cells:parquet_cells",
    **dict.fromkeys(WORKBOOK_SUFFIXES, "workbooks:workbook_cells"),
}
_UNITS = {
    ".tbx": "tbx:tbx_rows",
    ".tmx": "tmx:tmx_rows",
    **dict.fromkeys([".po", ".pot"], "po:po_rows"),
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"], "xliff:xliff_rows"),
    ".ts": "qt:qt_rows",
    ".xcstrings": "xcstrings:xcstrings_rows",
}
_XML_ROOTS = {"martif": ".tbx", "tbx": ".tbx", "mtf": ".tbx", "tmx": ".tmx", "xliff": ".xlf"}


def read_rows(file: BilingualFile) -> Iterator[Row]:
    """The rows of a file, in the format that its suffix names, or else as TSV."""
    suffix = format_of(file.path)
    if suffix in _UNITS:
        return resolve_name(f"raytm.formats.{_UNITS[suffix]}")(file)
    from raytm.formats.tables import table_rows

    return table_rows(resolve_name(f"raytm.formats.{_TABLES.get(suffix, 'cells:tsv_cells')}"), file)


def format_of(path: Path) -> str:
    """The suffix of the file's format. For .xml, which says too little, it goes by the root."""
    if (suffix := _suffix(path)) != ".xml":
        return suffix
    from raytm.formats.elements import root_name

    if (root := root_name(path)) not in _XML_ROOTS:
        found = f"its root is <{root}>" if root else "it has no element"
        raise InputError(
            f"{path} is not TBX, TMX, XLIFF or MultiTerm's XML: {found}.\n"
            "Export it in one of those formats, or as CSV."
        )
    return _XML_ROOTS[root]


def _suffix(path: Path) -> str:
    """Lines of text in Tsonga end in .ts too."""
    if (suffix := format_suffix(path)) != ".ts" or not path.is_file():
        return suffix
    with open_bytes(path) as file:
        return suffix if b"<TS" in file.read(1000).replace(b"\0", b"") else ".txt"


def is_tsv(path: Path) -> bool:
    return _suffix(path) not in {*_TABLES, *_UNITS, ".xml"}


def is_xliff(path: Path) -> bool:
    return _UNITS.get(format_of(path)) == _UNITS[".xlf"]


def counted_in(path: Path) -> str:
    """What the numbers of a file's rows count, for messages."""
    return "unit" if _suffix(path) in {*_UNITS, ".xml"} else "line"


def check_columns(columns: Columns) -> Columns:
    if any(isinstance(column, int) and not 1 <= column <= MAX_COLUMNS for column in columns):
        raise ValueError(f"columns count from 1, up to {MAX_COLUMNS:,}")
    if columns[0] == columns[1] or "" in columns:
        raise ValueError("the source and the target need a column each")
    return columns


ColumnPair = Annotated[Columns, AfterValidator(check_columns)]


class FileOptions(Section):
    """A file with two languages, and how to read it."""

    path: Location
    """The file. Its suffix names its format."""
    columns: ColumnPair | None = None
    """The source and target columns, by header name or counted from 1."""
    encoding: str | None = None
    """The encoding of a file that is not UTF-8 and does not declare its own."""

    def files(self) -> list[Path]:
        return [self.path]

    @model_validator(mode="before")
    @classmethod
    def _from_bare_path(cls, value: object) -> object:
        return value if isinstance(value, Mapping | cls) else {"path": value}
