"""An XML text that is edited in place. lxml reads it, and each element knows where it stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape

from lxml import etree

from raytm.documents.editing import Editor
from raytm.documents.tags import tag_name, with_attribute
from raytm.formats.elements import Element, parse_xml

# This only has to find the tags of a text that lxml has accepted.
_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!(?:[^<>"']++|"[^"]*"|'[^']*')*+"""
    r"""|(?P<tag><(?:[^>"']++|"[^"]*"|'[^']*')*+>)""",
    re.DOTALL,
)


class Place(NamedTuple):
    start: int
    content_start: int
    content_end: int
    end: int


class XmlEditor(Editor):
    def __init__(self, text: str, name: object) -> None:
        """`name` is what an error calls the text."""
        super().__init__(text)
        self.root = parse_xml(text, name)
        self.places: dict[Element, Place] = {}
        elements, stack = self.root.iter(etree.Element), list[tuple[Element, tuple[int, int]]]()
        for found in _MARKUP.finditer(text):
            if not (tag := found["tag"]):
                continue
            if tag[1] == "/":
                element, start = stack.pop()
                self.places[element] = Place(*start, *found.span())
            elif tag[-2] == "/":
                self.places[next(elements)] = Place(found.start(), *[found.end()] * 3)
            else:
                stack.append((next(elements), found.span()))

    def whole(self, node: Element) -> str:
        """An element, a comment or an entity, as it is written now."""
        if node not in self.places:
            return etree.tostring(node, encoding=str, with_tail=False)
        return self.read(self.places[node].start, self.places[node].end)

    def content(self, element: Element) -> str:
        return self.read(*self.places[element][1:3])

    def value(self, element: Element) -> tuple[int, int] | None:
        """The span of its content, unless it is written as one tag."""
        _, start, end, after = self.places[element]
        return (start, end) if end < after else None

    def tags(self, element: Element) -> tuple[str, str]:
        """The start tag and the end tag, even of an element that is written as one tag."""
        start = self.read(*self.places[element][:2])
        return start[:-2].rstrip() + ">" if start[-2] == "/" else start, f"</{tag_name(start)}>"

    def prefix(self, element: Element) -> str:
        return f"{element.prefix}:" if element.prefix else ""

    def set_content(self, element: Element, new: str | None) -> None:
        start, content_start, content_end, end = self.places[element]
        if content_end < end:
            self.replace(content_start, content_end, new)
        elif new is not None:
            self.replace(start, end, new.join(self.tags(element)))

    def set_attribute(self, element: Element, name: str, value: str) -> None:
        span = self.places[element][:2]
        self.replace(*span, with_attribute(self.read(*span), name, value))

    def insert(self, at: int, new: str, like: Element) -> None:
        """Insert an element at the start or the end of `like`, and indent it the same way."""
        start = self.places[like].start
        indent = re.search(r"(?:\r?\n[ \t]*)?\Z", self.original[max(0, start - 200) : start])
        space = indent[0] if indent else ""
        self.replace(at, at, new + space if at == start else space + new)


def nodes_of(element: Element) -> Iterator[str | Element]:
    """The element's texts and children, in their order."""
    yield element.text or ""
    for child in element:
        yield from (child, child.tail or "")


def escape_text(text: str) -> str:
    return escape(text, {"\r": "&#13;"})
