"""The strings that a workbook's formulas and tables depend on."""

import html
import re

from raytm.documents.job import Job
from raytm.documents.xml import XmlEditor
from raytm.segments.segment import Segment

_FORMULA = re.compile(
    r"<(?:\w+:)?(f|formula[12]?|definedName|\w+Formula)(?:\s[^<>]*)?(?<!/)>([^<]+)"
)
_LITERAL = re.compile(r'"((?:[^"]|"")*)"|\[@?([^\[\]]+)\]')
_PIVOT_FIELD = re.compile(r'<(?:\w+:)?cacheField\s[^<>]*?\bname="([^"]*)"')
_LINE_BREAK = re.compile("_x000[aA]_")


class Dependencies:
    """What a workbook's cells must become so that its formulas and tables still work."""

    def __init__(self, parts: dict[str, str], job: Job) -> None:
        sheets = (text for name, text in parts.items() if name.startswith("xl/"))
        self._kept = {name.casefold() for text in sheets for name in _named_in(text)}
        self.headers: dict[str, str] = {}
        """Each column's new name, which its first cell must have too."""
        self.tables = {
            name: XmlEditor(text, f"{job.path}, {name}")
            for name, text in parts.items()
            if name.startswith("xl/tables/")
        }
        self._rename_columns(job)

    def keeps(self, text: str) -> bool:
        """Whether a formula compares cells with this text, or names a column by it."""
        return text.casefold() in self._kept

    def _rename_columns(self, job: Job) -> None:
        columns = [
            (table, column, _LINE_BREAK.sub("\n", column.get("name", "")))
            for table in self.tables.values()
            for column in table.root.iter("{*}tableColumn")
        ]
        taken = {name.casefold() for _, _, name in columns}
        for table, column, name in columns:
            if name not in self.headers and not self.keeps(name):
                new = (
                    job.rewrite(
                        Segment(name),
                        id=f"{table.root.get('name')}, column {column.get('id')}",
                        structure="column",
                    )
                    or name
                )
                # No two columns may share a name.
                if new.casefold() != name.casefold() and new.casefold() in taken:
                    new += f" ({name})"
                taken.add(new.casefold())
                self.headers[name] = new
            if (new := self.headers.get(name, name)) != name:
                table.set_attribute(column, "name", new.replace("\n", "_x000a_"))


def _named_in(part: str) -> list[str]:
    names = [html.unescape(name) for name in _PIVOT_FIELD.findall(part)]
    for kind, formula in set(_FORMULA.findall(part)):
        for literal, column in _LITERAL.findall(html.unescape(formula)):
            text = literal.replace('""', '"') or re.sub("'(.)", r"\1", column)
            # A validation lists its choices in one string.
            names += map(str.strip, text.split(",")) if kind == "formula1" else [text]
    return names
