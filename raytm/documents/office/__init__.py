"""DOCX, PPTX and XLSX."""

import re
from collections.abc import Mapping
from zipfile import ZipFile

from raytm.core.errors import InputError
from raytm.documents.archives import translate_archive
from raytm.documents.found import Details
from raytm.documents.job import Job
from raytm.documents.office.language import in_target_language
from raytm.documents.office.places import Places
from raytm.documents.office.runs import styles_of, translate_paragraph
from raytm.documents.office.workbook import Workbook, text_of
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element, name_of
from raytm.segments.segment import Segment

_PART = re.compile(r"(?:word|ppt|xl)/(?!theme/).*\.xml", re.IGNORECASE)
_HAS_TEXT = re.compile(r'<(?:\w+:)?(?:t|strCache)[\s>]|\sdescr="[^"]')
_OLE = b"\xd0\xcf\x11\xe0"


def translate_office(content: bytes, job: Job) -> bytes:
    if content.startswith(_OLE):
        raise InputError(
            f"{job.path} is encrypted, or is an old Office file under a new name.\n"
            "Open it, remove any password, and save it as DOCX, PPTX or XLSX."
        )
    return translate_archive(content, job, "Office", _PART, _translate_parts)


def _translate_parts(archive: ZipFile, parts: dict[str, str], job: Job) -> dict[str, str]:
    places, styles = Places(archive, parts), styles_of(parts.get("word/styles.xml", ""))
    workbook = Workbook(archive, parts, job)
    new = parts | {name: str(table) for name, table in workbook.tables.items()}
    for name, text in parts.items():
        if _HAS_TEXT.search(text):
            xml = XmlEditor(text, f"{job.path}, {name}")
            for element, details in places.texts_of(name, xml):
                _translate_element(xml, element, workbook, styles, job, details)
            new[name] = str(xml)
    workbook.kept.report(job)
    if job.changes:
        new |= workbook.recalculating()
    if job.changes and job.knows_target:
        new = {name: in_target_language(name, text, job) for name, text in new.items()}
    return new


def _translate_element(
    xml: XmlEditor,
    element: Element,
    workbook: Workbook,
    styles: Mapping[str, str],
    job: Job,
    details: Details,
) -> None:
    name = name_of(element)
    text = text_of(element) if name in ("si", "is") else None
    if name in ("docPr", "cNvPr"):
        if description := job.rewrite(Segment(element.get("descr", "")), **details):
            xml.set_attribute(element, "descr", description)
    elif name == "strCache":
        for value in element.iter("{*}v"):
            if (value.text or "") not in workbook.kept:
                xml.set_content(
                    value, job.rewrite(Segment(value.text or ""), escape_text, **details)
                )
    elif text and text in workbook.kept:
        workbook.kept.note(text)
    elif text and text in workbook.headers:
        if (new := workbook.headers[text]) != text:
            tag = f"{xml.prefix(element)}t"
            xml.set_content(element, f'<{tag} xml:space="preserve">{escape_text(new)}</{tag}>')
    else:
        translate_paragraph(xml, element, styles, job, details)
