"""The inline codes of TMX and XLIFF: what each one does, and a text with tags for them or none."""

import html
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from raytm.formats.elements import Element, name_of
from raytm.segments.patterns import BLOCK_TAGS

TAG = re.compile(r'(</?g\d+>|<[xr]\d+/>|\{x\d+\}|<[bh]r id="\d+"/>)')
"""What stands for a file's own code in a line of text."""
LINE_BREAK = re.compile(r"((?<![ \t])[ \t]*+[\r\n\u2028\u2029]\s*)")
_FIELD = re.compile(r"%\S|[${]+\s*[A-Za-z_]")
"""How the original of a code starts if it stands for a word."""

_SPANS = {"g", "pc", "hi"}
_OPENING, _CLOSING = {"bpt", "bx", "sc"}, {"ept", "ex", "ec"}
_ALONE, _MARKERS = {"ph", "x", "it", "ut"}, {"sm", "em"}
_BREAK_TYPES = {"lb", "pb", "cb", "br", "tab", "newline", "linebreak", "softreturn"}
_NATIVE_BREAK = re.compile(
    r"""^\s+$ | ^\\[rnt] | \\(?:line|par|tab)\b | \bmq:ch\ val="\s
    | </?(?:\w+:)?(?:br|cr|tab|p|div|li|t[dhr]|h[1-6])(?![\w:-])""",
    re.I | re.X,
)


_NATIVE_TAG = re.compile(r"<(?P<closes>/)?(?P<name>\w+)[^<>]*>")

_Opened = dict[str, list[str]]
"""The names of the open codes, by what their closings refer to. memoQ uses a number twice."""
Role = Literal["open", "close", "edge", "word", "line break", "boundary", "point"]


class InlineCode(NamedTuple):
    node: Element
    kind: Literal["open", "close", "alone"]
    name: str
    """What it shares with the same code in a translation, and an opening with its closing."""
    native: str = ""
    """What the original document has where it stands, if the file says."""
    is_break: bool = False
    is_remark: bool = False
    """Whether it is no code of the original document, as a comment or a term's mark is not."""

    @property
    def field(self) -> str:
        """The original document's placeholder, such as %s, if the code is one."""
        is_field = self.kind == "alone" and not self.is_break and _FIELD.match(self.native)
        return self.native if is_field else ""

    @property
    def is_span(self) -> bool:
        """Whether its element holds text, and so the code is just one of the element's tags."""
        return self.kind != "alone" and name_of(self.node) not in _OPENING | _CLOSING | _MARKERS

    @property
    def is_protected(self) -> bool:
        return self.node.get("mtype") == "protected" or self.node.get("translate") == "no"

    def role(self) -> tuple[Role, str]:
        """What it does in a sentence, and the name by which it pairs up."""
        if self.kind != "alone":
            return self.kind, self.name
        if name_of(self.node) == "it":
            return "edge", ""
        # Many tools write every tag of a page as a code that stands alone.
        tag = _NATIVE_TAG.fullmatch(self.native.strip().lower())
        if tag and tag["name"] != "br" and BLOCK_TAGS.fullmatch(tag["name"]):
            return "boundary", ""
        if self.is_break or "\n" in self.native.strip(" ")[:2]:
            return "line break", ""
        if tag and not tag[0].endswith("/>") and tag["name"] != "img":
            return "close" if tag["closes"] else "open", f"<{tag['name']}"
        return "word" if self.field else "point", ""


def plain_text(segment: Element | None) -> str:
    """The text without its codes. One that parts two words leaves a space, and a field stays."""
    if segment is None or not len(segment):
        return "" if segment is None else segment.text or ""
    text, parts = "", list(document_parts(segment))
    for at, part in enumerate(parts):
        if isinstance(part, str):
            text += part
        elif part.field:
            text += part.field
        elif (part.is_break or (part.kind == "alone" and not part.native)) and text[-1:].strip():
            rest = (parts[index] for index in range(at, len(parts)))
            following = next((each[0] for each in rest if isinstance(each, str)), " ")
            if following.isalnum() or (part.is_break and not following.isspace()):
                text += " "
    return text


def tagged_texts(source: Element | None, target: Element | None) -> tuple[str, str] | None:
    """Both texts with a `TAG` for each code, numbered in the source's order. None without any."""
    if not any(side is not None and len(side) for side in (source, target)):
        return None
    numbers: dict[str, int] = {}

    def write(part: str | InlineCode) -> str:
        if isinstance(part, str):
            return part
        number = numbers.setdefault(part.name, len(numbers) + 1)
        if part.kind == "alone":
            return f'<br id="{number}"/>' if part.is_break else f"<x{number}/>"
        return f"<g{number}>" if part.kind == "open" else f"</g{number}>"

    first, second = ("".join(map(write, document_parts(side))) for side in (source, target))
    return (first, second) if numbers else None


def parts_of(element: Element, opened: _Opened | None = None) -> Iterator[str | InlineCode]:
    """A segment's texts and codes, in their order."""
    opened = {} if opened is None else opened
    if element.text:
        yield element.text
    for child in element:
        tag = name_of(child)
        if tag in _OPENING or tag in _CLOSING or tag in _ALONE:
            yield _code(child, tag, opened)
        elif tag in _MARKERS:
            name = f"marker {child.get('startRef') or child.get('id')}"
            yield InlineCode(child, "open" if tag == "sm" else "close", name, is_remark=True)
        elif tag == "cp" or not isinstance(child.tag, str) or child.get("mtype") == "x-sdl-deleted":
            yield InlineCode(child, "alone", "", is_remark=True)
        else:
            name = _name(child, child.get("type", "")) if tag in _SPANS else tag
            yield InlineCode(child, "open", name, is_remark=tag not in _SPANS)
            yield from parts_of(child, opened)
            yield InlineCode(child, "close", name, is_remark=tag not in _SPANS)
        if child.tail:
            yield child.tail


def open_markers(segment: Element) -> dict[str, str]:
    """By id, the `translate` of each XLIFF 2 marker that an earlier segment of its unit opened."""
    markers = dict[str, str]()
    for unit in (u for u in segment.iterancestors("{*}unit") if u.find(".//{*}sm") is not None):
        for earlier in takewhile(lambda each: each is not segment, unit.iter(segment.tag)):
            for marker in earlier.iter("{*}sm", "{*}em"):
                follow_marker(markers, marker)
    return markers


def follow_marker(markers: dict[str, str], marker: Element) -> None:
    if name_of(marker) == "em":
        markers.pop(marker.get("startRef", ""), None)
    elif translate := marker.get("translate"):
        markers[marker.get("id", "")] = translate


def document_parts(element: Element | None) -> Iterator[str | InlineCode]:
    """Without the codes that are only remarks."""
    for part in () if element is None else parts_of(element):
        if isinstance(part, str) or not part.is_remark:
            yield part
        elif name_of(part.node) == "cp":
            yield " "


def _code(element: Element, tag: str, opened: _Opened) -> InlineCode:
    native = _native(element)
    types = (element.get(key, "") for key in ("ctype", "subType", "type"))
    is_break = bool(_NATIVE_BREAK.search(native)) or any(
        re.sub(r"^x-|^xlf:|-", "", each.lower()) in _BREAK_TYPES for each in types if each
    )
    name = _name(element, native)
    if tag in _ALONE:
        return InlineCode(element, "alone", name, native, is_break)
    partner = next(filter(None, map(element.get, ("i", "rid", "startRef", "id"))), "")
    if tag in _OPENING:
        opened.setdefault(partner, []).append(name)
        return InlineCode(element, "open", name, native, is_break)
    name = opened[partner].pop() if opened.get(partner) else name
    return InlineCode(element, "close", name, native, is_break)


def _name(element: Element, content: str) -> str:
    """XLIFF pairs a code with its translation's by `id`, and TMX by `x`, which is optional."""
    given = element.get("copyOf") or element.get("id") or element.get("x")
    return f"#{given}" if given else content


def _native(code: Element) -> str:
    written = code.text or code.get("equiv-text") or code.get("equiv")
    if reference := code.get("dataRef"):
        units = code.iterancestors("{*}unit")
        data = (each for unit in units for each in unit.iterfind("{*}originalData/{*}data"))
        written = next((each.text for each in data if each.get("id") == reference), written)
    # Some tools escape it twice.
    return html.unescape(written or "")
