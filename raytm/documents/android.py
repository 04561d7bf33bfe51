"""Android's string resources."""

import re

from lxml import etree

from raytm.core.errors import InputError
from raytm.documents.job import Details, Job
from raytm.documents.members import Member
from raytm.documents.pieces import WHITE_SPACE, SegmentBuilder
from raytm.documents.xml import XmlEditor, escape_text, nodes_of
from raytm.formats.elements import Element, name_of

_ESCAPE = re.compile(r'(\\u[0-9a-fA-F]{4}(?:\\u[dD][c-fC-F]\w\w)?|\\.|")', re.DOTALL)
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", '"': r"\"", "\n": r"\n", "\t": r"\t"})
_LIMIT = re.compile(r"CHAR[ _]LIMIT\s*[=:]\s*(\d{1,6})\b")
_MESSAGES = "string", "string-array", "plurals"


def translate_android(text: str, job: Job) -> str:
    job.editor = xml = XmlEditor(text, job.path)
    if xml.root.tag != "resources":
        raise InputError(f"{job.path} has no <resources>.\nName its format with --format.")
    for resource in xml.root.iterchildren(etree.Element):
        name, product = resource.get("name", ""), resource.get("product")
        # Each kind of resource has names of its own.
        name = name if resource.tag in _MESSAGES else f"{resource.tag}/{name}"
        id = job.identify(f"{name}:{product}" if product else name)
        is_open = resource.tag in _MESSAGES and "false" not in (
            resource.get("translatable"),
            xml.root.get("translatable"),
        )
        items = resource.findall("item") if is_open else []
        if resource.tag == "plurals" and items:
            job.members.append(
                Member(
                    id, None, xml.places[resource].start, xml.places[resource].end, is_parent=True
                )
            )
            for item in items:
                own = job.identify(f"{id}[{item.get('quantity')}]")
                _add_message(xml, item, id, _details(resource, own), job)
        elif resource.tag == "string" and is_open:
            _add_message(xml, resource, None, _details(resource, id), job)
        else:
            place, is_optional = xml.places[resource], not any(map(_is_text, items))
            job.members.append(Member(id, None, place.start, place.end, is_optional=is_optional))
            for number, item in enumerate(items):
                if _is_text(item):
                    details = _details(resource, f"{id}[{number}]") | {
                        "structure": f"{id}[]",
                        "member": id,
                    }
                    xml.set_content(item, _translate(xml, item, job, details))
    return str(xml)


def _is_text(element: Element) -> bool:
    is_reference = (element.text or "").lstrip().startswith(("@", "?"))
    return not is_reference and element.get("translatable") != "false"


def _add_message(
    xml: XmlEditor, element: Element, parent: str | None, details: Details, job: Job
) -> None:
    start, content_start, content_end, end = xml.places[element]
    value = (content_start, content_end) if content_end < end else None
    job.members.append(
        Member(details["id"], parent, start, end, False, value, not _is_text(element))
    )
    if _is_text(element) and job.wants(details["id"]):
        xml.set_content(element, _translate(xml, element, job, details))


def _details(resource: Element, id: str) -> Details:
    details, before = Details(id=id, message=True), resource.getprevious()
    if (
        before is not None
        and before.tag is etree.Comment
        and (note := " ".join((before.text or "").split()))
    ):
        limit = _LIMIT.search(note)
        details["notes"], details["limit"] = (note,), int(limit[1]) if limit else None
    return details


def _translate(xml: XmlEditor, message: Element, job: Job, details: Details) -> str | None:
    builder, is_quoted = SegmentBuilder(), False
    old = xml.content(message).strip()
    is_cdata = old.startswith("<![CDATA[") and old.endswith("]]>") and not len(message)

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

    def escape(text: str) -> str:
        text = re.sub("(?<= ) ", r"\\u0020", text.translate(_ESCAPES))
        return text.replace("]]>", "]]]]><![CDATA[>") if is_cdata else escape_text(text)

    read(message)
    details["numbers"] = job.numbers_of(message.get("quantity"))
    details["printf"] = False if message.get("formatted") == "false" else None
    new = job.rewrite(builder.segment(), escape, **details)
    if new is None:
        return None
    # Android trims a string, unless its spaces are quoted or escaped.
    before = r"\u0020" * bool(re.match(r'" |\\u0020|\\ ', old))
    after = r"\u0020" * old.endswith((' "', r"\u0020")) * (not old.endswith(r"\""))
    new = before + re.sub(r"^(?=[@?])", r"\\", new.strip(" ")) + after
    return f"<![CDATA[{new}]]>" if is_cdata else new


def _unescape(escape: str) -> str:
    if len(escape) > 2:
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")
    return {"n": "\n", "t": "\t"}.get(escape[1], escape[1])
