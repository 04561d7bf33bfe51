"""DOCX, PPTX and XLSX: archives of XML parts. A part with nothing to translate stays as it is."""

import re
import shutil
import zlib
from copy import copy
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from raytm.core.errors import InputError
from raytm.documents.job import Details, Job, is_language
from raytm.documents.office_places import Places
from raytm.documents.runs import translate_paragraph
from raytm.documents.workbook import Dependencies
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element, name_of
from raytm.formats.encodings import decode
from raytm.segments.segment import Segment

MAX_UNPACKED_BYTES, MAX_XML_BYTES, MAX_PARTS = 2_000_000_000, 500_000_000, 50_000
_PART = re.compile(r"(?:word|ppt|xl)/(?!theme/).*\.xml", re.IGNORECASE)
_HAS_TEXT = re.compile(r'<(?:\w+:)?(?:t|strCache)[\s>]|\sdescr="[^"]')
_LANGUAGE = re.compile(r'(<w:lang w:val="|<a:\w+Pr\b[^<>]*?\slang=")([\w-]+)')
_OLE = b"\xd0\xcf\x11\xe0"


def translate_office(content: bytes, job: Job) -> bytes:
    if content.startswith(_OLE):
        raise InputError(
            f"{job.path} is encrypted, or is an old Office file under a new name.\n"
            "Open it, remove any password, and save it as DOCX, PPTX or XLSX."
        )
    try:
        with ZipFile(BytesIO(content)) as archive:
            parts = _read_parts(archive, job)
            changed = _translate_parts(parts, Places(archive, parts), job)
            return repack(archive, changed) if changed else content
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(
            f"{job.path} is damaged, or is not an Office file ({error}).\n"
            "Copy it again, or open it in Office and save it anew."
        ) from None


def _read_parts(archive: ZipFile, job: Job) -> dict[str, str]:
    entries = archive.infolist()
    parts = [entry for entry in entries if _PART.fullmatch(entry.filename)]
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(f"{job.path} is encrypted.\nOpen it, and save it without a password.")
    for size, limit, unit in (
        (len(entries), MAX_PARTS, "parts"),
        (sum(entry.file_size for entry in entries), MAX_UNPACKED_BYTES, "bytes"),
        (sum(entry.file_size for entry in parts), MAX_XML_BYTES, "bytes of XML"),
    ):
        if size > limit:
            raise InputError(
                f"{job.path} unpacks to {size:,} {unit}, and the limit is {limit:,}.\n"
                "Split it into smaller documents."
            )
    if not parts:
        raise BadZipFile("it has no part of a document, a presentation or a workbook")
    # A reviewer meets slide2 before slide10, and the body before its headers.
    parts.sort(key=lambda entry: re.sub(r"\d+", lambda n: n[0].zfill(9), entry.filename))
    parts.sort(key=lambda entry: not re.match(r"word/document|ppt/slides/", entry.filename))
    return {
        entry.filename: decode(archive.read(entry), f"{job.path}, {entry.filename}")[0]
        for entry in parts
    }


def _translate_parts(parts: dict[str, str], places: Places, job: Job) -> dict[str, str]:
    """The parts that change."""
    cells = Dependencies(parts, job)
    changed = {name: str(table) for name, table in cells.tables.items()}
    for name, text in parts.items():
        if _HAS_TEXT.search(text):
            xml = XmlEditor(text, f"{job.path}, {name}")
            for element, details in places.texts_of(name, xml):
                _translate_element(xml, element, cells, job, details)
            changed[name] = str(xml)

    def language(found: re.Match[str]) -> str:
        return found[1] + job.target if is_language(found[2], job.source) else found[0]

    if job.changes and job.knows_target:
        # Or a spelling checker would underline every word.
        changed = {name: _LANGUAGE.sub(language, text) for name, text in (parts | changed).items()}
    return {name: text for name, text in changed.items() if text != parts[name]}


def _translate_element(
    xml: XmlEditor, element: Element, cells: Dependencies, job: Job, details: Details
) -> None:
    name = name_of(element)
    text = _text_of(element) if name in ("si", "is") else None
    if name in ("docPr", "cNvPr"):
        if description := job.rewrite(Segment(element.get("descr", "")), **details):
            xml.set_attribute(element, "descr", description)
    elif name == "strCache":
        for value in element.iter("{*}v"):
            if not cells.keeps(value.text or ""):
                xml.set_content(
                    value, job.rewrite(Segment(value.text or ""), escape_text, **details)
                )
    elif text and cells.keeps(text):
        if any(map(str.isalpha, text)):
            job.warn(f'"{text}" is not translated, since a formula or a pivot table depends on it')
    elif text and text in cells.headers:
        if (new := cells.headers[text]) != text:
            tag = f"{xml.prefix(element)}t"
            xml.set_content(element, f'<{tag} xml:space="preserve">{escape_text(new)}</{tag}>')
    else:
        translate_paragraph(xml, element, job, details)


def _text_of(string: Element) -> str:
    texts = (*string.iterfind("{*}t"), *string.iterfind("{*}r/{*}t"))
    return "".join(text.text or "" for text in texts).replace("\r\n", "\n")


def repack(archive: ZipFile, changed: dict[str, str]) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w") as output:
        for entry in archive.infolist():
            with archive.open(entry) as old, output.open(copy(entry), "w") as new:
                if entry.filename in changed:
                    _, encoding = decode(old.read(), entry.filename)
                    new.write(encoding.encode(changed[entry.filename], references=True))
                else:
                    shutil.copyfileobj(old, new)
    return packed.getvalue()
