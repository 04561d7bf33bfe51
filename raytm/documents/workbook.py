"""The strings that a workbook's formulas and tables depend on."""

import html
import re

from raytm.checking.segments import Segment
from raytm.documents.job import Job
from raytm.documents.xml import XmlEditor

_FORMULA = re.compile(
    r"<(?:\w+:)?(f|formula[12]?|definedName|\w+Formula)(?:\s[^<>]*)?(?<!/)>([^<]+)"
)
_LITERAL = re.compile(r'"((?:[^"]|"")*)"|\[@?([^\[\]]+)\]')
_PIVOT_FIELD = re.compile(r'<(?:\w+:)?cacheField\s[^<>]*?\bname="([^"]*)"')
_LINE_BREAK = re.compile("_x000[aA]_")


def fixed_strings(parts: dict[str, str], job: Job) -> tuple[dict[str, str], dict[str, str]]:
    """What each such string must become, by its folded text, and the parts of tables, changed.

    A string that becomes "" stays as it is: a formula compares cells with it, or names a column.
    A table's column must have the name that its first cell has, and no two may share one.
    """
    fixed, tables = dict[str, str](), dict[str, XmlEditor]()
    for name, text in parts.items():
        if name.startswith("xl/"):
            fixed |= dict.fromkeys(map(str.casefold, _named_in(text)), "")
        if name.startswith("xl/tables/"):
            tables[name] = XmlEditor(text, f"{job.path}, {name}")
    columns = [
        (table, column, _LINE_BREAK.sub("\n", column.get("name", "")))
        for table in tables.values()
        for column in table.root.iter("{*}tableColumn")
    ]
    taken = {name.casefold() for _, _, name in columns}
    for table, column, name in columns:
        if name.casefold() not in fixed:
            new = job.rewrite(Segment(name)) or name
            is_free = new.casefold() == name.casefold() or new.casefold() not in taken
            fixed[name.casefold()] = new if is_free and new != name else ""
            taken.add(new.casefold())
        if new := fixed[name.casefold()]:
            table.set_attribute(column, "name", new.replace("\n", "_x000a_"))
    return fixed, {name: str(table) for name, table in tables.items()}


def _named_in(part: str) -> list[str]:
    names = [html.unescape(name) for name in _PIVOT_FIELD.findall(part)]
    for kind, formula in set(_FORMULA.findall(part)):
        for literal, column in _LITERAL.findall(html.unescape(formula)):
            text = literal.replace('""', '"') or re.sub("'(.)", r"\1", column)
            # A validation lists its choices in one string.
            names += map(str.strip, text.split(",")) if kind == "formula1" else [text]
    return names
