"""Android's string resources."""

import re

from lxml import etree

from raytm.core.errors import InputError
from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.nodes import Catalogue, Form, Node
from raytm.documents.catalogues.syntaxes import PLAIN, PRINTF
from raytm.documents.job import Job
from raytm.documents.pieces import WHITE_SPACE, SegmentBuilder, write
from raytm.documents.xml import XmlEditor, escape_text, nodes_of
from raytm.formats.elements import Element, name_of
from raytm.languages.cldr import CATEGORIES
from raytm.segments.segment import Segment

_ESCAPE = re.compile(r'(\\u[0-9a-fA-F]{4}(?:\\u[dD][c-fC-F]\w\w)?|\\.|")', re.DOTALL)
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", '"': r"\"", "\n": r"\n", "\t": r"\t"})
_UNWRITABLE = re.compile(r"(?<= ) |[\x00-\x08\x0b\x0c\x0e-\x1f]")
_MESSAGES = "string", "string-array", "plurals"


def _read_android(text: str, job: Job) -> Catalogue:
    xml, nodes = XmlEditor(text, job.path), list[Node]()
    if xml.root.tag != "resources":
        raise InputError(f"{job.path} has no <resources>.\nName its format with --format.")
    for resource in xml.root.iterchildren(etree.Element):
        name, product = resource.get("name", ""), resource.get("product")
        # Each kind of resource has names of its own.
        name = name if resource.tag in _MESSAGES else f"{resource.tag}/{name}"
        key = f"{name}:{product}" if product else name
        is_open = resource.tag in _MESSAGES and "false" not in (
            resource.get("translatable"),
            xml.root.get("translatable"),
        )
        if is_open and resource.tag == "string":
            nodes.append(node := _node(xml, resource, key))
        else:
            items = resource.findall("item") if is_open else []
            children = [_node(xml, item, item.get("quantity", "")) for item in items]
            node = Node(key, xml.places[resource].start, xml.places[resource].end)
            node.children, node.kind = children, "plural" if resource.tag == "plurals" else "list"
            node.is_optional = not any(child.text for child in children)
            nodes.append(node)
        before = resource.getprevious()
        node.note = before.text or "" if before is not None and before.tag is etree.Comment else ""
    return Catalogue(nodes, lambda node, new: _write(new, text[slice(*node.value or (0, 0))]))


def _node(xml: XmlEditor, element: Element, key: str) -> Node:
    node = Node(key, xml.places[element].start, xml.places[element].end, xml.value(element))
    is_reference = (element.text or "").lstrip().startswith(("@", "?"))
    if is_reference or element.get("translatable") == "false":
        node.is_optional = True
        return node
    node.text, node.syntax = _segment(xml, element), PRINTF
    node.form = Form(key) if element.get("quantity") in CATEGORIES else None
    if element.get("formatted") == "false":
        node.syntax, node.printf = PLAIN, False
    return node


def _segment(xml: XmlEditor, message: Element) -> Segment:
    builder, is_quoted = SegmentBuilder(), False

    def read_text(text: str) -> None:
        nonlocal is_quoted
        for at, part in enumerate(_ESCAPE.split(text)):
            if part == '"':
                is_quoted = not is_quoted
            elif at % 2:
                builder.text(_unescape(part))
            else:
                builder.text(part if is_quoted else WHITE_SPACE.sub(" ", part))

    def read(element: Element) -> None:
        for node in nodes_of(element):
            if isinstance(node, str):
                read_text(node)
            elif name_of(node) == "g" or node not in xml.places:
                if xml.whole(node).startswith("<!--"):
                    builder.point(xml.whole(node))
                else:
                    builder.placeholder(
                        xml.whole(node), node.text or "" if node in xml.places else ""
                    )
            elif len(node) or node.text:
                builder.open(node.tag, xml.tags(node)[0])
                read(node)
                builder.close(node.tag, xml.tags(node)[1])
            else:
                (builder.line_break if node.tag == "br" else builder.point)(xml.whole(node))

    read(message)
    return builder.segment()


def _write(translation: Segment, old: str) -> str:
    old = old.strip()
    is_cdata = old.startswith("<![CDATA[") and old.endswith("]]>") and not translation.codes

    def escape(text: str) -> str:
        text = _UNWRITABLE.sub(lambda sign: f"\\u{ord(sign[0]):04x}", text.translate(_ESCAPES))
        return text.replace("]]>", "]]]]><![CDATA[>") if is_cdata else escape_text(text)

    # Android trims a string, unless its spaces are quoted or escaped.
    before = r"\u0020" * bool(re.match(r'" |\\u0020|\\ ', old))
    after = r"\u0020" * old.endswith((' "', r"\u0020")) * (not old.endswith(r"\""))
    new = before + re.sub(r"^(?=[@?])", r"\\", write(translation, escape).strip(" ")) + after
    return f"<![CDATA[{new}]]>" if is_cdata else new


def _unescape(escape: str) -> str:
    if len(escape) > 2:
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
    return {"n": "\n", "t": "\t"}.get(escape[1], escape[1])


translate_android = CatalogueFormat(_read_android)
