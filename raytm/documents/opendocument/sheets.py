"""The cells of an OpenDocument spreadsheet, and the formulas and rules that depend on them."""

import re
from collections.abc import Iterator

from raytm.documents.opendocument.paragraphs import repeats
from raytm.documents.opendocument.styles import attribute
from raytm.documents.spreadsheets.areas import ANYWHERE, Area, area_of
from raytm.documents.spreadsheets.dependencies import Dependencies, Formula
from raytm.formats.elements import Element

_SHEET = r"\$?('(?:[^']|'')*+'|[^\s.'\[\]:\"]*+)"
_RANGE = re.compile(rf"{_SHEET}\.([$A-Z\d]++)(?::{_SHEET}\.([$A-Z\d]++))?")
_REFERENCE = re.compile(rf'"[^"]*"|\[{_RANGE.pattern}\]')
_COMPARISON = re.compile(r"(?:[<>=!]+|(?:not-)?between\()[-\d.,;)]+")
_MOST_REPEATS = 100


def cells_of(root: Element) -> Iterator[tuple[Element, str, Area]]:
    """Each cell, the name of its sheet, and all the places that repeat it."""
    for table in root.iterfind("{*}body/{*}spreadsheet/{*}table"):
        name, top = attribute(table, "name"), 1
        for row in table.iter("{*}table-row"):
            left, below = 1, top + repeats(row, "number-rows-repeated")
            for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
                after = left + repeats(cell, "number-columns-repeated")
                yield cell, name, Area(name.casefold(), top, left, below - 1, after - 1)
                left = after
            top = below


def text_of(cell: Element) -> str:
    return "\n".join("".join(map(str, each.itertext())) for each in cell.iterfind("{*}p"))


def kept_texts(root: Element) -> set[str]:
    found = Dependencies()
    conditions = {
        attribute(each, "name"): attribute(each, "condition")
        for each in root.iter("{*}content-validation")
    }
    for cell, _, area in cells_of(root):
        text, formula = text_of(cell), attribute(cell, "formula")
        content = Formula(_as_excel(formula), area.sheet) if formula else text
        if attribute(cell, "number-matrix-rows-spanned") and isinstance(content, Formula):
            found.rule(content)
        condition = conditions.get(attribute(cell, "content-validation-name"), "")
        is_repeated = (area.bottom - area.top + 1) * (area.right - area.left + 1) > _MOST_REPEATS
        if is_repeated or re.search("is-in-list|text-length", condition):
            found.keep([text])
        for row in range(area.top, area.bottom + 1)[:_MOST_REPEATS] if content else ():
            for column in range(area.left, area.right + 1)[:_MOST_REPEATS]:
                found.add(Area(area.sheet, row, column, row, column), content)
    _read_rules(root, found)
    return found.texts()


def _read_rules(root: Element, found: Dependencies) -> None:
    for name in root.iter("{*}named-range", "{*}named-expression"):
        formula = attribute(name, "expression") or f"[{attribute(name, 'cell-range-address')}]"
        found.define(attribute(name, "name"), _as_excel(formula))
    for validation in root.iter("{*}content-validation"):
        sheet = next(_areas(validation, "base-cell-address"), ANYWHERE).sheet
        found.rule(Formula(_as_excel(attribute(validation, "condition")), sheet, ANYWHERE))
    for holder in root.iter("{*}conditional-format"):
        areas = [*_areas(holder, "target-range-address")]
        for rule in holder.iter("{*}condition"):
            value, anchor = attribute(rule, "value"), next(_areas(rule, "base-cell-address"), None)
            for area in areas:
                found.rule(Formula(_as_excel(value), area.sheet, area.relative_to(anchor or area)))
            if not (value.startswith("formula-is") or _COMPARISON.fullmatch(value)):
                found.read(areas)
    for source in root.iter("{*}source-cell-range"):
        found.read(_areas(source, "cell-range-address"))
    for table in root.iter("{*}database-range"):
        for area in _areas(table, "target-range-address"):
            found.add_table(attribute(table, "name"), area, [])
            for condition in table.iter("{*}filter-condition"):
                column = area.column(repeats(condition, "field-number"))
                found.read([column._replace(top=area.top + 1)])


def _areas(element: Element, name: str) -> Iterator[Area]:
    for sheet, first, _, last in _RANGE.findall(attribute(element, name)):
        sheet = re.sub(r"\A'|'\Z", "", sheet).replace("''", "'").casefold()
        yield area_of(f"{first}:{last or first}", sheet or None)


def _as_excel(formula: str) -> str:
    def reference(found: re.Match[str]) -> str:
        if not found[2]:
            return found[0]
        sheets = dict.fromkeys(re.sub(r"\A'|'\Z", "", each) for each in found.group(1, 3) if each)
        cells = ":".join(filter(None, found.group(2, 4)))
        return f"'{':'.join(sheets)}'!{cells}" if sheets else cells

    return _REFERENCE.sub(reference, re.sub(r"\A(?:\w+:)?=?", "", formula))
