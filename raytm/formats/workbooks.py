"""Excel and OpenDocument workbooks, as numbered rows of cells."""

import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from raytm.core.errors import InputError
from raytm.formats.cells import Cells
from raytm.formats.compression import open_bytes
from raytm.formats.rows import BilingualFile

log = logging.getLogger(__name__)

# The reader holds the whole rectangle around a sheet's filled cells in memory.
MAX_SHEET_CELLS = 100_000_000
MAX_SPARSE_SHEET_CELLS = 5_000_000
"""The limit for a rectangle of which less than one cell in a hundred is filled."""

_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,20}:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,10})["'][^<>]*(?<!/)>\s*<\w"""
)
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# RuntimeError is a zip file's password, and SyntaxError is lxml's.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, ValueError)
_BLOCK_BYTES, _OVERLAP_BYTES = 1 << 22, 500


def workbook_cells(file: BilingualFile) -> Iterator[Cells]:
    import fastexcel
    import nanoarrow

    with open_bytes(file.path) as stream:
        content = stream.read()
    try:
        if content.startswith(b"PK"):
            _check_extents(content, file.path)
        book = fastexcel.read_excel(content)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        # A workbook often opens with a cover or notes; the table is its longest visible sheet.
        sheet = max(sheets, key=lambda sheet: (sheet.visible == "visible", sheet.height))
        columns = [column.to_pylist() for column in nanoarrow.Array(sheet).iter_children()]
    except (fastexcel.FastExcelError, *_DAMAGE) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"{file.path} is not a readable workbook ({reason}).\n"
            "Save it again as .xlsx without a password, or as CSV."
        ) from None
    if sum(other.height > 0 and other.visible == "visible" for other in sheets) > 1:
        log.warning(f"{file.path}: only the longest sheet, {sheet.name!r}, is read.")
    # The reader drops empty columns on the left, but users count from column A.
    margin = [""] * (sheet.selected_columns[0].absolute_index if columns else 0)
    for number, row in enumerate(zip(*columns, strict=True), 1):
        yield number, margin + [cell or "" for cell in row]


class _Extent(NamedTuple):
    """The last column and row of a sheet that hold a value, and how many cells do."""

    sheet: str
    column: int
    row: int
    filled: int


def _check_extents(content: bytes, path: Path) -> None:
    for sheet, column, row, filled in _extents(content):
        if column * row > min(MAX_SHEET_CELLS, max(MAX_SPARSE_SHEET_CELLS, 100 * filled)):
            raise InputError(
                f"{path}: the sheet {sheet!r} reaches to column {_letters(column)} and row {row}, "
                f"which makes {column * row:,} cells, and only {filled:,} are filled.\n"
                "Delete the stray cells (Ctrl+End goes there), or save the table as CSV."
            )


def _extents(content: bytes) -> Iterator[_Extent]:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                if name == "content.xml":
                    yield from _ods_extents(part)
                elif "worksheets/" in name.lower():
                    yield _xlsx_extent(Path(name).stem, part)


def _xlsx_extent(name: str, sheet: IO[bytes]) -> _Extent:
    columns, last_row, filled, rest = {b""}, 0, 0, b""
    while block := sheet.read(_BLOCK_BYTES):
        text = rest + block
        cells = _FILLED_CELL.findall(text)
        columns.update(column for column, _ in cells)
        last_row = max([last_row, *(int(row) for _, row in cells)])
        filled += len(cells) - len(_FILLED_CELL.findall(rest))
        rest = text[-_OVERLAP_BYTES:]
    numbers = (reduce(lambda number, letter: number * 26 + letter - 64, c, 0) for c in columns)
    return _Extent(name, max(numbers), last_row, filled)


def _ods_extents(content: IO[bytes]) -> Iterator[_Extent]:
    """OpenDocument gives no cell's place, only how often each row and cell is repeated."""
    from lxml import etree

    row = last_column = last_row = filled = 0
    tags = [f"{_ODS}table", f"{_ODS}table-row"]
    for _, element in etree.iterparse(content, tag=tags, resolve_entities=False):
        if element.tag == tags[0]:
            yield _Extent(element.get(f"{_ODS}name", ""), last_column, last_row, filled)
            row = last_column = last_row = filled = 0
        else:
            rows, column = int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
            row += rows
            for cell in element:
                columns = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                column += columns
                if len(cell):
                    last_column, last_row = max(last_column, column), row
                    filled += rows * columns
        element.clear()


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column > 0 else ""
