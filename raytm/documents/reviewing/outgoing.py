"""Writing documents as one XLIFF 1.2 file for a reviewer. What a reviewer did to it stays."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path

from lxml import etree

from raytm.core.errors import InputError
from raytm.core.storage import write_bytes
from raytm.documents.reviewing.codes import NAMESPACE, add_element, for_xml, write_line
from raytm.documents.reviewing.sent import (
    DEVELOPER,
    SET_ASIDE,
    SentDocument,
    SentFile,
    SentUnit,
    was_sent,
)
from raytm.documents.saved import save_file
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.formats.elements import Element
from raytm.formats.inline import TAG, plain_text
from raytm.formats.xliff import AUTHOR, EARLIER, sent_mark
from raytm.segments.results import Translation
from raytm.segments.units import Unit

_HOLDERS = "xliff", "file", "header", "body", "group", "trans-unit"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Outgoing:
    """The file to send. Each document fills its section, and then the file is written."""

    def __init__(self, path: Path, languages: tuple[str, str], overwrite: bool = False) -> None:
        if UNKNOWN_LANGUAGE in languages:
            raise InputError(f"{path} must name its two languages.\nGive --from and --to.")
        self.path, self._languages = path, languages
        self._before = self._read()
        self._replaces = overwrite and bool(self._before)
        self._earlier = _earlier(path, languages[1]) if self._before and not overwrite else None
        self._sections: list[Section] = []

    def section(self, name: str, units: Sequence[Unit], is_alone: bool) -> "Section":
        """A document that `is_alone` may have had another name when it was last sent."""
        earlier = None
        if self._earlier:
            earlier = self._earlier.named(name) or (is_alone and self._earlier.like(name, units))
        self._sections.append(Section(name, units, earlier or None, self._languages))
        return self._sections[-1]

    def write(self) -> list[str]:
        """Returns what the user must be told."""
        notices = list[str]()
        sections = [each for each in self._sections if each.is_filled]
        continued = {each.earlier for each in sections}
        for document in self._earlier.documents if self._earlier else ():
            has_work = document.notes or any(sent.has_work for sent in document.units)
            if document not in continued and has_work:
                sections.append(gone := Section(document.name, [], document, self._languages))
                gone.fill({})
                if not all(sent.is_set_aside for sent in gone.leftovers):
                    notices.append(f"{self.path}: the work on {document.name} is set aside")
        if not sections:
            raise InputError(f"there is no document to put into {self.path}.\nCheck the input.")
        root = etree.Element(f"{{{NAMESPACE}}}xliff", version="1.2", nsmap={None: NAMESPACE})
        root.extend(each.element for each in sections)
        etree.cleanup_namespaces(root)
        _indent(root, 1)
        content = etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
        if self._read() != self._before:
            raise InputError(
                f"{self.path} changed while raytm was at work, and is left as it is.\nRun again."
            )
        if content != self._before:
            if self._replaces:
                copy = save_file(self.path, self._before)
                notices.append(f"{self.path}: it is replaced, and the old file is saved as {copy}")
            write_bytes(self.path, content)
        return notices

    def _read(self) -> bytes:
        return self.path.read_bytes() if self.path.is_file() else b""


class Section:
    """One document's <file>."""

    def __init__(
        self,
        name: str,
        units: Sequence[Unit],
        earlier: SentDocument | None,
        languages: tuple[str, str],
    ) -> None:
        self.units, self.earlier, self.is_filled = units, earlier, False
        self.partners = earlier.partners(units) if earlier else {}
        self.kept = {id: sent for id, sent in self.partners.items() if sent.has_work}
        leftovers = earlier.leftovers(units, self.partners) if earlier else {}
        self.removed = sum(not sent.is_set_aside for sent in leftovers)
        self.leftovers = {sent: now for sent, now in leftovers.items() if sent.has_work}
        """The work that has lost its source, each with the unit that has replaced it."""
        kind = re.sub(r"[^a-z0-9]", "", Path(name).suffix.lower()) or "text"
        self.element = etree.Element(f"{{{NAMESPACE}}}file", nsmap={None: NAMESPACE})
        self.element.set("original", for_xml(name))
        for side, language in zip(("source", "target"), languages, strict=True):
            self.element.set(f"{side}-language", language.replace("_", "-"))
        self.element.set("datatype", f"x-{kind}")

    def fill(self, answers: Mapping[str, Translation]) -> int:
        """Returns how many of the drafts that were sent before have another text now."""
        header, body = add_element(self.element, "header"), add_element(self.element, "body")
        header.extend(map(deepcopy, self.earlier.notes if self.earlier else ()))
        add_element(header, "tool", tool_id=AUTHOR, tool_name=AUTHOR)
        earlier = {
            now.id: f'{EARLIER} of "{plain_text(sent.source)}": {plain_text(sent.target)}'
            for sent, now in self.leftovers.items()
            if now and sent.is_reviewed
        }
        changed = 0
        for unit in self.units:
            if unit.id in self.kept:
                _add_copy(body, self.kept[unit.id], unit.id)
                continue
            sent = self.partners.get(unit.id)
            notes = [note.text or "" for note in sent.element.iterfind("{*}note")] if sent else []
            notes = [n for n in (*notes, earlier.get(unit.id, "")) if n.startswith(EARLIER)]
            mark = _add_unit(body, unit, answers[unit.id], notes).get("extradata")
            changed += bool(sent and mark != sent.element.get("extradata"))
        _set_aside(body, [*self.leftovers], {unit.id for unit in self.units})
        self.is_filled = True
        return changed


def _earlier(path: Path, target: str) -> SentFile:
    remedy = "Name another file, or give --overwrite, which saves a copy and replaces it."
    if not was_sent(path):
        raise InputError(f"{path} exists, and raytm did not make it from a document.\n{remedy}")
    if not (file := SentFile(path)).is_into(target):
        raise InputError(f"{path} exists, and is not a translation into {target}.\n{remedy}")
    return file


def _add_unit(body: Element, unit: Unit, answer: Translation, notes: list[str]) -> Element:
    element = add_element(body, "trans-unit", id=unit.id)
    element.set(_SPACE, "preserve")
    if unit.limit:
        element.attrib.update({"maxwidth": str(unit.limit), "size-unit": "char"})
    write_line(add_element(element, "source"), unit.source.markup(), unit)
    if TAG.sub("", answer.text).strip():
        is_final = answer.origin and not any(flag.is_fault for flag in answer.flags)
        state = "final" if is_final else "needs-review-translation"
        write_line(add_element(element, "target", state=state), answer.text, unit)
    else:
        add_element(element, "target", state="needs-translation")
    element.set("extradata", sent_mark(element))
    contexts = {"x-context": unit.context, "x-structure": unit.structure}
    if any(contexts.values()):
        group = add_element(element, "context-group", purpose="information")
        for kind in filter(contexts.get, contexts):
            add_element(group, "context", contexts[kind], context_type=kind)
    for note in unit.notes:
        add_element(element, "note", note, from_=DEVELOPER)
    for note in *(f"{flag.kind}: {flag.message}" for flag in answer.flags), *notes:
        add_element(element, "note", note, from_=AUTHOR)
    for match in answer.matches:
        details = {"match_quality": f"{match.score}%", "origin": AUTHOR, "extradata": match.use}
        alternative = add_element(element, "alt-trans", **details)
        add_element(alternative, "source", match.source)
        add_element(alternative, "target", match.target)
    return element


def _add_copy(parent: Element, sent: SentUnit, id: str) -> None:
    parent.append(copy := deepcopy(sent.element))
    copy.set("id", for_xml(id))


def _set_aside(body: Element, work: Sequence[SentUnit], ids: set[str]) -> None:
    """Keep a reviewer's work on sources that are gone, where no tool offers it for translation."""
    group = add_element(body, "group", id=SET_ASIDE, translate="no") if work else body
    for sent in work:
        id = sent.id if sent.is_set_aside else f"earlier {sent.id}"
        while id in ids:
            id += "+"
        ids.add(id)
        _add_copy(group, sent, id)


def _indent(element: Element, depth: int) -> None:
    """Put each element on a line, down to those that hold text."""
    if len(element) and etree.QName(element).localname in _HOLDERS:
        element.text = "\n" + "  " * depth
        for child in element:
            child.tail = element.text
            if isinstance(child.tag, str):
                _indent(child, depth + 1)
        element[-1].tail = element.text[:-2]
