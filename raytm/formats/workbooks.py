"""Excel workbooks, as numbered rows of cells."""

import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from io import BytesIO
from pathlib import Path
from typing import IO

from raytm.core.errors import InputError
from raytm.formats.cells import Cells
from raytm.formats.lines import open_bytes
from raytm.formats.rows import BilingualFile

log = logging.getLogger(__name__)

# The reader holds the whole rectangle around a sheet's filled cells in memory.
MAX_SHEET_CELLS = 100_000_000
MAX_SPARSE_SHEET_CELLS = 5_000_000
"""The limit for a rectangle of which less than one cell in a hundred is filled."""

_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,20}:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,10})["'][^<>]*(?<!/)>\s*<\w"""
)
_BLOCK_BYTES, _OVERLAP_BYTES = 1 << 22, 500


def workbook_cells(file: BilingualFile) -> Iterator[Cells]:
    import fastexcel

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
        columns = [column.to_pylist() for column in sheet.to_arrow().columns]
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(
            f"{file.path} is not a readable workbook ({str(error).splitlines()[0]}).\n"
            "Save it again as .xlsx without a password, or as CSV."
        ) from None
    if sum(other.height > 0 and other.visible == "visible" for other in sheets) > 1:
        log.warning(f"{file.path}: only the longest sheet, {sheet.name!r}, is read.")
    # The reader drops empty columns on the left, but users count from column A.
    margin = [""] * (sheet.selected_columns[0].absolute_index if columns else 0)
    for number, row in enumerate(zip(*columns, strict=True), 1):
        yield number, margin + [cell or "" for cell in row]


def _check_extents(content: bytes, path: Path) -> None:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        for name in archive.namelist():
            if "worksheets/" not in name.lower():
                continue
            with archive.open(name) as sheet:
                column, row, filled = _extent(sheet)
            area = row * reduce(lambda number, letter: number * 26 + letter - 64, column, 0)
            if area > min(MAX_SHEET_CELLS, max(MAX_SPARSE_SHEET_CELLS, 100 * filled)):
                raise InputError(
                    f"{path}: {Path(name).stem} reaches to column {column.decode()} and row {row}, "
                    f"which makes {area:,} cells, and only {filled:,} are filled.\n"
                    "Delete the stray cells (Ctrl+End goes there), or save the table as CSV."
                )


def _extent(sheet: IO[bytes]) -> tuple[bytes, int, int]:
    """The last column and row that hold a value, and how many cells do."""
    columns, last_row, filled, rest = {b""}, 0, 0, b""
    while block := sheet.read(_BLOCK_BYTES):
        text = rest + block
        cells = _FILLED_CELL.findall(text)
        columns.update(column for column, _ in cells)
        last_row = max([last_row, *(int(row) for _, row in cells)])
        filled += len(cells) - len(_FILLED_CELL.findall(rest))
        rest = text[-_OVERLAP_BYTES:]
    return max(columns, key=lambda column: (len(column), column)), last_row, filled
