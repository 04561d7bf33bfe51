"""An XLSX file's formulas, rules and tables, which depend on the texts of its cells."""

import html
import re
from collections.abc import Mapping
from zipfile import ZipFile

from raytm.documents.job import Job
from raytm.documents.office.places import listed
from raytm.documents.spreadsheets.areas import ANYWHERE, Area, areas_of
from raytm.documents.spreadsheets.dependencies import Dependencies, Formula, KeptTexts
from raytm.documents.tags import with_attribute
from raytm.documents.xml import XmlEditor, parse_xml
from raytm.formats.elements import Element, name_of
from raytm.segments.segment import Segment

_DEPENDS = re.compile(
    r"<(?:\w+:)?(?:f|formula[12]?|cfRule|filterColumn|definedName|cacheField|\w+Formula)[\s>]"
)
_PIVOT_NAME = re.compile(r'<(?:\w+:)?(?:cacheField\s[^<>]*?\bname|s\s+v)="([^"]*)"')
_LINE_BREAK = re.compile("_x000[aA]_")
_INDEX = "xl/workbook.xml"


class Workbook:
    """What its cells must become so that its formulas and tables still work."""

    def __init__(self, archive: ZipFile, parts: Mapping[str, str], job: Job) -> None:
        self._parts = {name: text for name, text in parts.items() if name.startswith("xl/")}
        self.tables = {
            name: XmlEditor(text, f"{job.path}, {name}")
            for name, text in parts.items()
            if name.startswith("xl/tables/")
        }
        if job.parsed is None:
            depends = any(map(_DEPENDS.search, self._parts.values()))
            job.parsed = self._dependencies(archive, job).texts() if depends else set()
        self.kept = KeptTexts(job.parsed)
        self.headers: dict[str, str] = {}
        """Each column's new name, which its first cell must have too."""
        self._rename_columns(job)
        if "xl/vbaProject.bin" in archive.NameToInfo:
            job.warn("its macros are not read; check that none looks for the text of a cell")

    def recalculating(self) -> dict[str, str]:
        """The part that has Excel calculate anew, if a formula may show a translated text."""
        if _INDEX not in self._parts or not any('t="str"' in t for t in self._parts.values()):
            return {}
        return {
            _INDEX: re.sub(
                r"<(?:\w+:)?calcPr\b[^<>]*>",
                lambda tag: with_attribute(tag[0], "fullCalcOnLoad", "1"),
                self._parts[_INDEX],
            )
        }

    def _dependencies(self, archive: ZipFile, job: Job) -> Dependencies:
        def root_of(name: str) -> Element:
            return parse_xml(self._parts.get(name, "<none/>"), f"{job.path}, {name}")

        found, sheets = Dependencies(), dict(listed(archive, self._parts, _INDEX, "sheet"))
        strings = [*map(text_of, root_of("xl/sharedStrings.xml").iter("{*}si"))]
        for name in root_of(_INDEX).iter("{*}definedName"):
            found.define(name.get("name", ""), name.text or "")
        for part, text in self._parts.items():
            if part in sheets or part.startswith("xl/worksheets/"):
                sheet = sheets.get(part, part).casefold()
                _read_cells(root := root_of(part), sheet, strings, found)
                _read_rules(root, sheet, found)
                for table, _ in listed(archive, self._parts, part, "tablePart"):
                    _read_table(root_of(table), sheet, found)
            elif part.startswith("xl/pivotCache/pivotCacheDefinition"):
                found.keep(map(html.unescape, _PIVOT_NAME.findall(text)))
                for source in root_of(part).iter("{*}worksheetSource"):
                    home = source.get("sheet", "").casefold() or None
                    found.rule(Formula(source.get("ref") or source.get("name", ""), home))
        return found

    def _rename_columns(self, job: Job) -> None:
        columns = [
            (table, column, _column_name(column))
            for table in self.tables.values()
            for column in table.root.iter("{*}tableColumn")
        ]
        taken = {name.casefold() for _, _, name in columns}
        for table, column, name in columns:
            if name not in self.headers and name not in self.kept:
                id = f"{table.root.get('name')}, column {column.get('id')}"
                new = job.rewrite(Segment(name), id=id, structure="column") or name
                # No two columns may share a name.
                if new.casefold() != name.casefold() and new.casefold() in taken:
                    new += f" ({name})"
                taken.add(new.casefold())
                self.headers[name] = new
            if (new := self.headers.get(name, name)) != name:
                table.set_attribute(column, "name", new.replace("\n", "_x000a_"))


def text_of(string: Element) -> str:
    texts = (*string.iterfind("{*}t"), *string.iterfind("{*}r/{*}t"))
    return "".join(text.text or "" for text in texts).replace("\r\n", "\n")


def _column_name(column: Element) -> str:
    return _LINE_BREAK.sub("\n", column.get("name", ""))


def _read_cells(root: Element, sheet: str, strings: list[str], found: Dependencies) -> None:
    shared, row, column, line = dict[str, tuple[str, Area]](), 0, 0, None
    for cell in root.iter("{*}c"):
        # A cell need not say where it is, and then follows the one before it.
        if (parent := cell.getparent()) is not line and parent is not None:
            number, line = parent.get("r", ""), parent
            row, column = int(number) if number.isdecimal() else row + 1, 0
        following = Area(sheet, row, column + 1, row, column + 1)
        place = next(areas_of(cell.get("r", ""), sheet), following)
        row, column, value = place.top, place.left, cell.findtext("{*}v", "")
        if (formula := cell.find("{*}f")) is not None:
            text, anchor = formula.text or "", place
            if formula.get("t") == "shared":
                text, anchor = shared.setdefault(formula.get("si", ""), (text, place))
            found.add(place, own := Formula(text, sheet, place.relative_to(anchor)))
            if formula.get("t") == "array" and ":" in formula.get("ref", ""):
                found.rule(own)
        elif (inline := cell.find("{*}is")) is not None:
            found.add(place, text_of(inline))
        elif cell.get("t") == "s" and value.isdecimal() and int(value) < len(strings):
            found.add(place, strings[int(value)])


def _read_rules(root: Element, sheet: str, found: Dependencies) -> None:
    """Conditional formats, validations and filters."""
    for rule in root.iter("{*}cfRule", "{*}dataValidation"):
        holder = next(rule.iterancestors("{*}conditionalFormatting"), rule)
        areas = [*areas_of(holder.get("sqref") or holder.findtext("{*}sqref", ""), sheet)]
        written = rule.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f")
        formulas, kind = [each.text for each in written if each.text], rule.get("type", "")
        is_numeric = all(re.fullmatch(r"[-\d.]+", formula) for formula in formulas)
        for formula in formulas:
            for area in areas or [ANYWHERE]:
                found.rule(Formula(formula, sheet, area.relative_to(areas[0] if areas else area)))
            if kind == "list" and formula.startswith('"'):
                found.keep(choice.strip() for choice in formula.strip('"').split(","))
        if kind in ("list", "textLength", "duplicateValues", "uniqueValues") or (
            kind == "cellIs" and not is_numeric
        ):
            found.read(areas)
    for column in root.iter("{*}filterColumn"):
        filter, offset = next(column.iterancestors()), column.get("colId", "")
        if len(column) and offset.isdecimal():
            areas = [*areas_of(filter.get("ref", ""), sheet)]
            found.read(each._replace(top=each.top + 1).column(int(offset)) for each in areas)


def _read_table(table: Element, sheet: str, found: Dependencies) -> None:
    columns = [*map(_column_name, table.iter("{*}tableColumn"))]
    for area in areas_of(table.get("ref", ""), sheet):
        found.add_table(table.get("displayName") or table.get("name", ""), area, columns)
    for element in table.iter("{*}*"):
        if name_of(element).endswith("Formula"):
            found.add(None, Formula(element.text or "", sheet))
    _read_rules(table, sheet, found)
