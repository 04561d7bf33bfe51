"""A unit's neutral tags as XLIFF's inline codes, and the way back."""

import html
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator

from lxml import etree

from raytm.formats.elements import Element
from raytm.formats.inline import TAG, InlineCode, document_parts
from raytm.segments.selections import may_select
from raytm.segments.units import Unit

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLES = {
    "link": re.compile(r"<a\b|<w:hyperlink|<a:hlinkClick|^\["),
    "bold": re.compile(r'<(?:b|strong|w:b)[ />]| b="1"|^\*\*|^__'),
    "italic": re.compile(r'<(?:i|em|w:i)[ />]| i="1"|^[*_]$'),
    "underlined": re.compile(r'<(?:u|w:u)[ />]| u="sng"'),
}
_LABEL_CHARACTERS = 80

Wording = tuple[str, ...]
"""The texts between a source's codes. It stays the same whatever a tool calls the codes."""


def for_xml(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def add_element(parent: Element, name: str, text: str = "", **attributes: str) -> Element:
    """An underscore in an attribute's name is written as a hyphen."""
    named = {key.replace("_", "-").rstrip("-"): for_xml(v) for key, v in attributes.items()}
    element = etree.SubElement(parent, f"{{{NAMESPACE}}}{name}", named)
    element.text = for_xml(text) or None
    return element


def write_line(element: Element, line: str, unit: Unit) -> None:
    """Put the unit's source or a translation of it into an empty element."""
    markup, uses, holders = dict(unit.tags), Counter[str](), [element]
    for at, part in enumerate(_nested(_split(line, unit), unit)):
        if at % 2 == 0:
            if len(holders[-1]):
                holders[-1][-1].tail = for_xml(part)
            else:
                holders[-1].text = for_xml(part)
        elif part.startswith("</"):
            holders.pop()
        else:
            uses[part] += 1
            # The edges of ranges share a tag, and so do the branches of an ICU message.
            name = re.sub(r"\D", "", part) + f"_{uses[part]}" * (uses[part] > 1)
            kind = "g" if part.startswith("<g") else "x"
            code = add_element(holders[-1], kind, id=name, **_description(part, markup[part]))
            holders += [code] * (kind == "g")


def wording_of_unit(unit: Unit) -> Wording:
    return _wording(_split(unit.source.markup(), unit)[::2])


def wording_of_element(source: Element | None) -> Wording:
    texts = [""]
    for part in document_parts(source):
        if isinstance(part, str):
            texts[-1] += part
        else:
            texts.append("")
    return _wording(texts)


def read_line(source: Element | None, target: Element | None, unit: Unit) -> str | None:
    """The target with the unit's tags, or None if its codes are broken.

    The source has the unit's wording, so its codes stand for the unit's tags in their order.
    """
    wanted = _split(unit.source.markup(), unit)[1::2]
    codes = (part for part in document_parts(source) if isinstance(part, InlineCode))
    tags = defaultdict[tuple[str, str], deque[str]](deque)
    for code, tag in zip(codes, wanted, strict=True):
        tags[code.name, code.kind].append(tag)
    line = ""
    for part in document_parts(target):
        if isinstance(part, str):
            line += part
        elif own := tags[part.name, part.kind] or tags[part.name.partition("_")[0], part.kind]:
            line += own[0]
            own.rotate(-1)
        else:
            return None
    parts = _split(line, unit)
    # A language may need more branches than the source has, or fewer.
    count = set if may_select(line) else Counter
    is_sound = count(parts[1::2]) == count(wanted) and _nested(parts, unit) == parts
    return line if is_sound else None


def _wording(texts: Iterable[str]) -> Wording:
    return tuple(" ".join(for_xml(text).split()) for text in texts)


def _split(line: str, unit: Unit) -> list[str]:
    """Texts and tags in turn. Whatever only looks like one of the unit's tags is text."""
    parts, own = [""], dict(unit.tags)
    for part in TAG.split(line):
        if part in own:
            parts += part, ""
        else:
            parts[-1] += part
    return parts


def _nested(parts: list[str], unit: Unit) -> list[str]:
    """As a document would have them: the tags that are lost or that cross go to the end."""
    stack, paired = list[int](), set[int]()
    for at in range(1, len(parts), 2):
        if parts[at].startswith("<g"):
            stack.append(at)
        elif opened := [each for each in stack if parts[at] == f"</{parts[each][1:]}"]:
            del stack[stack.index(opened[-1]) :]
            paired |= {opened[-1], at}
    kept = parts[:1]
    for at in range(1, len(parts), 2):
        if at in paired or not parts[at].startswith(("<g", "</g")):
            kept += parts[at : at + 2]
        else:
            kept[-1] += parts[at + 1]
    return [*kept, *_lost(set(kept[1::2]), unit)]


def _lost(placed: set[str], unit: Unit) -> Iterator[str]:
    for tag, _ in unit.tags:
        if tag not in placed:
            yield from (tag, "")


def _description(tag: str, markup: str) -> dict[str, str]:
    """What a reviewer's tool shows of a code."""
    if tag.startswith("<g"):
        style = next((name for name, pattern in _STYLES.items() if pattern.search(markup)), None)
        return {"ctype": style} if style else {}
    if tag.startswith(("<br", "<hr")):
        return {"ctype": "lb"}
    label = " ".join(html.unescape(re.sub("<[^<>]*>", "", for_xml(markup))).split())
    return {"equiv_text": label[:_LABEL_CHARACTERS]} if label and tag.startswith("{") else {}
