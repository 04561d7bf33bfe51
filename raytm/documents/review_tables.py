"""The review as a spreadsheet, with the doubtful units first."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from raytm.documents.generated import write_table
from raytm.documents.review_page.rows import Results

TABLE_SUFFIXES = ".xlsx", ".csv"
_WIDTHS = 24, 24, 60, 60, 12, 50, 60


def write_review_table(path: Path, results: Results, source: str, target: str) -> None:
    header = "file", "unit", source, target, "verdict", "flags", "near match"
    rows = [header, *_rows(results)]
    is_workbook = path.suffix.lower() == ".xlsx"
    write_table(path, workbook_of("review", rows, _WIDTHS) if is_workbook else _csv(rows))


def _rows(results: Results) -> Iterator[Sequence[str]]:
    units = [(file, id, *each) for file, own in results.items() for id, each in own.items()]
    units.sort(key=lambda unit: (-sum(f.is_fault for f in unit[3].flags), -len(unit[3].flags)))
    for file, id, source, translation in units:
        flags = translation.flags
        verdict = "fault" if any(flag.is_fault for flag in flags) else "warning" * bool(flags)
        notes = "\n".join(f"{flag.kind}: {flag.message}" for flag in flags)
        near = (f"{m.score}%, {m.use}: {m.source} → {m.target}" for m in translation.matches)
        cells = file, id, source, translation.text, verdict, notes, "\n".join(near)
        yield [cell.encode(errors="replace").decode() for cell in cells]


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    def as_text(cell: str) -> str:
        """A spreadsheet would take it for a formula."""
        return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell

    csv.writer(text := io.StringIO()).writerows(map(as_text, row) for row in rows)
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def workbook_of(name: str, rows: Sequence[Sequence[str]], widths: Sequence[int]) -> bytes:
    """An XLSX file in which every cell is text. The first row is the header."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet(name)
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        bold = book.add_format({"bold": True})
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width, text)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(widths) - 1)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(number, column, cell, text if number else bold)
    return content.getvalue()
