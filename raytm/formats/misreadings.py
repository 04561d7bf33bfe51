"""The rows of a glossary in CSV whose commas or quotes were not meant as they were read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from raytm.core.errors import InputError
from raytm.formats.cells import Cells
from raytm.formats.dialects import role_of, status_of
from raytm.formats.layout import Layout, language_columns
from raytm.formats.name_lists import filled
from raytm.formats.rows import BilingualFile, Fault, Row

_SEPARATOR = re.compile(r"[,;\t](?!\n|$)")
_BETWEEN_CELLS = re.compile(r"\D[,;\t]\S|[,;\t][^\s\d]")
_MERGED = Fault(
    "merged-rows",
    "a quote opens a cell that runs on over the next rows",
    'Remove the stray quotes, or put quotes around the whole cell and write one inside it as "".',
)


class Misreadings:
    """Sets such rows aside, each as a row that has only its first cell and its fault."""

    def __init__(self, sample: Sequence[Cells], layout: Layout, file: BilingualFile) -> None:
        self.rows: list[Row] = []
        terms = {*layout.source, *layout.target, *language_columns(layout.labels, file)}
        self._terms = terms or {layout.roles["source"]}
        header = next((cells for number, cells in sample if number == layout.header), [])
        # Columns that were chosen by number may lie beyond the header.
        named = max(filled(header), default=-1) + 1
        self._named = named if named > max(self._terms) else 0
        self._ends_in_text = bool(self._named) and not (
            named - 1 in self._terms or role_of(header[named - 1])
        )
        body = [row for row in sample if row[0] > layout.header and row[1][0][:1] != "#"]
        widths = Counter([len(cells) for _, cells in body] + [len(header)] * bool(header))
        self._usual = max(2, min(widths, key=lambda width: (-widths[width], width), default=0))
        # A column that most rows fill is one of remarks, though the header does not name it.
        overflowing = [cells for _, cells in body if self._overflows(cells)]
        if 2 * len(overflowing) > len(body) > 1 and not any(map(self._splits_a_term, overflowing)):
            self._named = 0
        if not header:
            _refuse_mixture(body, file)

    def sound(self, body: Iterable[Cells]) -> Iterator[Cells]:
        for number, cells in body:
            is_plain = len(cells) <= 2 and "\n" not in "".join(cells)
            if not is_plain and (fault := self._fault(cells)):
                self.rows.append(Row(number, cells[0].partition("\n")[0][:60], "", fault=fault))
            else:
                yield number, cells

    def _fault(self, cells: list[str]) -> Fault | None:
        if any(self._holds_rows(at, cells) for at, cell in enumerate(cells) if "\n" in cell):
            return _MERGED
        if cells[0].startswith("#"):
            return None
        is_split = len(cells) > self._usual and self._splits_a_term(cells)
        if is_split or (self._overflows(cells) and not self._ends_in_text):
            return Fault(
                "split-cell",
                f"the row is read as {len(cells)} cells, {' | '.join(cells)[:100]!r}, "
                "which is more than the table has",
                "Put double quotes around a term that has a comma or a semicolon. "
                "If the last cell is a remark, name its column in a header.",
            )
        return None

    def _holds_rows(self, at: int, cells: list[str]) -> bool:
        """A cell may well have several lines, but not lines that look like the table's rows."""
        text = cells[at].strip()
        if "\n" not in text:
            return False
        if at in self._terms:
            return bool(_SEPARATOR.search(text)) or len(cells) > max(self._usual, self._named)
        return all(map(_BETWEEN_CELLS.search, filter(None, text.split("\n")[1:])))

    def _overflows(self, cells: list[str]) -> bool:
        beyond = enumerate(cells[self._named :], self._named) if self._named else ()
        return any(cell.strip() and not (at == 2 and status_of(cell)) for at, cell in beyond)

    def _splits_a_term(self, cells: list[str]) -> bool:
        """A comma in a term has a space after it, and in most files one between cells has not."""
        spaced = {at: cell[0] == " " for at, cell in enumerate(cells) if at and cell.strip()}
        if all(spaced.values()):
            return False
        return any(spaced.get(at + 1) and not status_of(cells[at + 1]) for at in self._terms)


def _refuse_mixture(body: Sequence[Cells], file: BilingualFile) -> None:
    """In a list of names, `Acme, Inc.` would be the only entry, from Acme to Inc."""
    wide = [(number, cells) for number, cells in body if len(filled(cells)) > 1]
    if wide and sum(len(cells) == 1 for _, cells in body) > len(wide):
        number, cells = wide[0]
        raise InputError(
            f"{file.path}, line {number}: most rows have one cell, but this one has "
            f"{len(cells)}: {' | '.join(cells)[:100]!r}.\nIn a list of names, put double quotes "
            f"around one that has a comma. Give a table the header {file.source},{file.target}."
        )
