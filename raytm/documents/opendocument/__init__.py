"""OpenDocument's texts, spreadsheets and presentations."""

import html
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote, unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree

from raytm.documents.archives import translate_archive
from raytm.documents.found import Details
from raytm.documents.job import Job
from raytm.documents.opendocument.paragraphs import translate_paragraph
from raytm.documents.opendocument.sheets import cells_of, kept_texts, text_of
from raytm.documents.opendocument.styles import Styles, attribute, in_target_language
from raytm.documents.spreadsheets.areas import address_of
from raytm.documents.spreadsheets.dependencies import KeptTexts
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element, name_of
from raytm.segments.segment import Segment

_PART = re.compile(r"(?:.+/)?(?:content|styles)\.xml|META-INF/manifest\.xml")
_BODY = "content.xml"
_NOUNS = {"p": "paragraph", "h": "paragraph", "title": "image", "desc": "image"}
_HOLDERS = {"note": "footnote", "annotation": "note", "notes": "notes", "table-cell": "cell"}
_HEADING_LINK = re.compile(r'(?<=href="#)([\d.]*)([^"]*)(?=(?:\||%7C)outline")')


def translate_opendocument(content: bytes, job: Job) -> bytes:
    return translate_archive(content, job, "OpenDocument", _PART, _translate_parts)


def _translate_parts(archive: ZipFile, parts: dict[str, str], job: Job) -> dict[str, str]:
    if _BODY not in parts:
        raise BadZipFile(f"it has no {_BODY}")
    editors = {
        name: XmlEditor(text, f"{job.path}, {name}")
        for name, text in parts.items()
        if not name.startswith("META-INF/")
    }
    if job.parsed is None:
        job.parsed = kept_texts(editors[_BODY].root)
    kept, headings = KeptTexts(job.parsed), dict[str, str]()
    for name, xml in editors.items():
        common = editors.get(posixpath.join(posixpath.dirname(name), "styles.xml"), xml)
        styles = Styles([common.root, xml.root])
        for element, details in _texts_of(name, xml, kept):
            if element.prefix == "svg":
                new = job.rewrite(Segment(element.text or ""), escape_text, **details)
                xml.set_content(element, new)
                continue
            translate_paragraph(xml, element, styles, job, details)
            if name_of(element) == "h" and details["id"] in job.results:
                old, result = job.results[details["id"]]
                headings[old] = result.text
    kept.report(job)
    if any(name.startswith(("Basic/", "Scripts/")) for name in archive.namelist()):
        job.warn("its macros are not read; check that none looks for a text")
    if not job.changes:
        return {}
    _show_translations(editors[_BODY], job)
    texts = {name: _with_new_links(str(xml), headings) for name, xml in editors.items()}
    if job.knows_target:
        return {name: in_target_language(text, job) for name, text in texts.items()}
    return texts


def _texts_of(part: str, xml: XmlEditor, kept: KeptTexts) -> Iterator[tuple[Element, Details]]:
    """An element comes after those inside it, as a paragraph does after its footnotes."""
    pages = xml.root.iterfind("{*}body/{*}presentation/{*}page")
    places = {page: f"slide {number}" for number, page in enumerate(pages, 1)}
    for cell, sheet, area in cells_of(xml.root):
        if len(cell):
            places[cell] = f"{sheet}!{address_of(area.top, area.left)}"
    default = "" if part == _BODY else posixpath.dirname(part) or "page style"
    counts = Counter[tuple[str, str]]()
    for _, element in etree.iterwalk(xml.root, tag=[f"{{*}}{name}" for name in _NOUNS]):
        noun, ancestors = _NOUNS[name_of(element)], [*element.iterancestors()]
        names = [*map(name_of, ancestors)]
        if "tracked-changes" in names or (noun == "image" and element.prefix != "svg"):
            continue
        if names[:2] == ["g", "table-cell"] and part != _BODY:
            # A chart writes the address of its data as a description.
            continue
        if names[:1] == ["table-cell"] and not _is_free(ancestors[0], kept):
            continue
        place = next((places[each] for each in ancestors if each in places), default)
        holder = next((_HOLDERS[name] for name in names if name in _HOLDERS), "")
        counts[place, noun] += 1
        id = f"{place}, {noun} {counts[place, noun]}".removeprefix(", ")
        if ancestors and ancestors[0] in places and holder == "cell":
            id = place if element is ancestors[0].find("{*}p") else id
        kind = "heading" if name_of(element) == "h" else holder or noun
        span = xml.places[element].start, xml.places[element].end
        structure = f"{posixpath.basename(part).removesuffix('.xml')} {kind}"
        yield element, Details(id=id, structure=structure, span=span, part=part)


def _is_free(cell: Element, kept: KeptTexts) -> bool:
    """Whether it has a text of its own, and not a value as that is shown."""
    if attribute(cell, "value-type") not in ("", "string") or attribute(cell, "formula"):
        return False
    if attribute(cell, "string-value") or (text := text_of(cell)) in kept:
        kept.note(attribute(cell, "string-value") or text)
        return False
    return True


def _show_translations(xml: XmlEditor, job: Job) -> None:
    """LibreOffice does not calculate its own files anew, so a formula would show its last text."""
    translations = {text: result.text for text, result in job.results.values()}
    for cell, _, _ in cells_of(xml.root):
        if attribute(cell, "formula") and (new := translations.get(text_of(cell))):
            xml.set_attribute(cell, "office:string-value", new)
            for paragraph in cell.iterfind("{*}p"):
                xml.set_content(paragraph, escape_text(new))


def _with_new_links(part: str, headings: dict[str, str]) -> str:
    """A link may name a heading by its words."""

    def link(found: re.Match[str]) -> str:
        new = headings.get(unquote(html.unescape(found[2])))
        return found[1] + quote(new) if new else found[0]

    return _HEADING_LINK.sub(link, part)
