"""Rectangles of cells, and their addresses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LAST = 2**31
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d{1,9}"
ADDRESS = rf"{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}"
_CORNER = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?")


class Area(NamedTuple):
    """Rows and columns count from 1."""

    sheet: str | None
    """In lower case. None is every sheet."""
    top: int
    left: int
    bottom: int
    right: int

    def column(self, offset: int) -> "Area":
        return self._replace(left=self.left + offset, right=self.left + offset)

    def row(self, offset: int) -> "Area":
        return self._replace(top=self.top + offset, bottom=self.top + offset)

    def relative_to(self, anchor: "Area") -> "Area":
        """How far a formula that was written for the anchor is moved to reach these cells."""
        row, column = anchor.top, anchor.left
        return Area(
            None, self.top - row, self.left - column, self.bottom - row, self.right - column
        )


ANYWHERE = Area(None, -_LAST, -_LAST, _LAST, _LAST)
UNMOVED = Area(None, 0, 0, 0, 0)


def area_of(address: str, sheet: str | None, moves: Area = UNMOVED) -> Area:
    """All that an address reaches when its formula is moved. What follows a $ stays."""
    rows, columns = list[int](), list[int]()
    for corner in filter(None, map(_CORNER.fullmatch, address.upper().split(":"))):
        column_is_fixed, letters, row_is_fixed, digits = corner.groups("")
        column = sum((ord(c) - 64) * 26**power for power, c in enumerate(reversed(letters)))
        across = (0,) if column_is_fixed else (moves.left, moves.right)
        down = (0,) if row_is_fixed else (moves.top, moves.bottom)
        columns += [column + by for by in across] if letters else [1, _LAST]
        rows += [int(digits) + by for by in down] if digits else [1, _LAST]
    return Area(sheet, min(rows), min(columns), max(rows), max(columns))


def areas_of(addresses: str, sheet: str | None) -> Iterator[Area]:
    return (area_of(address, sheet) for address in re.findall(ADDRESS, addresses))


def address_of(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(65 + letter) + letters
    return f"{letters}{row}"
