"""The review as a spreadsheet, with the doubtful units first."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from raytm.documents.generated import write_table
from raytm.segments.results import Translation

TABLE_SUFFIXES = ".xlsx", ".csv"
_Results = Mapping[str, Mapping[str, tuple[str, Translation]]]
_WIDTHS = 24, 24, 60, 60, 12, 50


def write_review_table(path: Path, results: _Results, source: str, target: str) -> None:
    header = "file", "unit", source, target, "verdict", "flags"
    rows = [header, *_rows(results)]
    write_table(path, _xlsx(rows) if path.suffix.lower() == ".xlsx" else _csv(rows))


def _rows(results: _Results) -> Iterator[Sequence[str]]:
    units = [(file, id, *each) for file, own in results.items() for id, each in own.items()]
    units.sort(key=lambda unit: (-sum(f.is_fault for f in unit[3].flags), -len(unit[3].flags)))
    for file, id, source, translation in units:
        flags = translation.flags
        verdict = "fault" if any(flag.is_fault for flag in flags) else "warning" * bool(flags)
        notes = "\n".join(f"{flag.kind}: {flag.message}" for flag in flags)
        cells = file, id, source, translation.text, verdict, notes
        yield [cell.encode(errors="replace").decode() for cell in cells]


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    def as_text(cell: str) -> str:
        """A spreadsheet would take it for a formula."""
        return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell

    csv.writer(text := io.StringIO()).writerows(map(as_text, row) for row in rows)
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def _xlsx(rows: Sequence[Sequence[str]]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("review")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        bold = book.add_format({"bold": True})
        for column, width in enumerate(_WIDTHS):
            sheet.set_column(column, column, width, text)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(_WIDTHS) - 1)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write_string(number, column, cell, text if number else bold)
    return content.getvalue()
