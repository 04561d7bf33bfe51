"""The texts of an Office file, each named as its reader would find it: by slide, cell or number."""

import html
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from lxml import etree

from raytm.documents.found import Details
from raytm.documents.xml import XmlEditor
from raytm.formats.elements import Element, name_of

_NOUNS = {
    "p": "paragraph",
    "si": "string",
    "is": "string",
    "text": "note",
    "strCache": "series",
    "docPr": "image",
    "cNvPr": "image",
}
_ATTRIBUTE = re.compile(r'([\w:]+)="([^"]*)"')
_SHARED_CELL = re.compile(r'<(?:\w+:)?c\s([^<>]*\bt="s"[^<>]*)>\s*<(?:\w+:)?v>(\d{1,9})<')
_MAX_RELATIONS_BYTES = 10_000_000


class Places:
    def __init__(self, archive: ZipFile, parts: Mapping[str, str]) -> None:
        self._names = {"word/document.xml": ""}
        """What each part is called, if not by its file."""
        self._cells: dict[int, tuple[int, str]] = {}
        """For each shared string, the rank and the name of the first cell that shows it."""
        for number, (part, _) in enumerate(
            listed(archive, parts, "ppt/presentation.xml", "sldId"), 1
        ):
            self._names[part] = f"slide {number}"
        for part, sheet in listed(archive, parts, "xl/workbook.xml", "sheet"):
            self._names[part] = sheet
            for attributes, string in _SHARED_CELL.findall(parts.get(part, "")):
                if int(string) not in self._cells:
                    cell = dict(_ATTRIBUTE.findall(attributes)).get("r", "")
                    self._cells[int(string)] = len(self._cells), f"{sheet}!{cell}"

    def texts_of(self, part: str, xml: XmlEditor) -> list[tuple[Element, Details]]:
        """An element comes after those inside it, as a paragraph does after its text boxes."""
        stem = posixpath.basename(part).removesuffix(".xml")
        name, counts, texts = self._names.get(part, stem), Counter[str](), []
        for _, element in etree.iterwalk(xml.root, tag=[f"{{*}}{each}" for each in _NOUNS]):
            tag, parent, rank = name_of(element), element.getparent(), len(self._cells)
            counts[noun := _NOUNS[tag]] += 1
            id = f"{name}, {noun} {counts[noun]}".removeprefix(", ")
            if tag == "si":
                rank, id = self._cells.get(counts[noun] - 1, (rank, id))
            elif tag == "is" and parent is not None and parent.get("r"):
                id = f"{name}!{parent.get('r')}"
            in_table = next(element.iterancestors("{*}tc"), None) is not None
            structure = f"{stem.rstrip('0123456789')} {'cell' if in_table else noun}"
            span = xml.places[element].start, xml.places[element].end
            texts.append((rank, element, Details(id=id, structure=structure, span=span, part=part)))
        texts.sort(key=lambda text: text[0])
        return [(element, details) for _, element, details in texts]


def listed(
    archive: ZipFile, parts: Mapping[str, str], index: str, tag: str
) -> Iterator[tuple[str, str]]:
    """The slides or sheets that an index lists, in its order: each one's part and name."""
    folder, file = posixpath.split(index)
    entry = archive.NameToInfo.get(f"{folder}/_rels/{file}.rels")
    if not entry or entry.file_size > _MAX_RELATIONS_BYTES:
        return
    relations = _elements(archive.read(entry).decode(errors="replace"), "Relationship")
    targets = {each.get("Id"): each.get("Target", "") for each in relations}
    for each in _elements(parts.get(index, ""), tag):
        if target := targets.get(each.get("r:id")):
            part = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            yield part, html.unescape(each.get("name", ""))


def _elements(text: str, tag: str) -> Iterator[dict[str, str]]:
    for attributes in re.findall(rf"<(?:\w+:)?{tag}\s([^<>]*)>", text):
        yield dict(_ATTRIBUTE.findall(attributes))
