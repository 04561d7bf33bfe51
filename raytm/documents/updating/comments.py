"""Giving the kept entries of a PO or XLIFF file the comments that their source has now."""

import re
from collections.abc import Iterable

from raytm.documents.document import Document
from raytm.documents.editing import line_end
from raytm.documents.formats import FORMATS
from raytm.documents.xml import XmlEditor
from raytm.formats.elements import Element, name_of

_PO_COMMENTS = re.compile(r"(?:#[^\r\n]*\s*)*")
_FROM_THE_CODE = "#.", "#:"
_DEVELOPERS = "developer", "description", "meaning", "location"
"""How extractors label their notes. Any other note may be a translator's, and stays."""


def with_new_comments(source: Document, target: Document, ids: Iterable[str]) -> dict[str, str]:
    """Of the members with these ids, the new text of each one whose comments are outdated."""
    if source.format not in (FORMATS["po"], FORMATS["xliff"]) or not (ids := list(ids)):
        return {}
    ours, theirs = ({member.id: member for member in each.members} for each in (source, target))
    old = {id: target.text[theirs[id].start : theirs[id].end] for id in ids}
    if source.format is FORMATS["po"]:
        newline = line_end(target.text)
        new = {
            id: _po_entry(source.text[ours[id].start : ours[id].end], old[id], newline)
            for id in ids
        }
    else:
        donor, xml = XmlEditor(source.text, source.path), XmlEditor(target.text, target.path)
        given, units = ({p.start: e for e, p in each.places.items()} for each in (donor, xml))
        for id in ids:
            _renew_unit(donor, given[ours[id].start], xml, units[theirs[id].start])
        new = {id: xml.read(theirs[id].start, theirs[id].end) for id in ids}
    return {id: text for id, text in new.items() if text != old[id]}


def _po_entry(template: str, entry: str, newline: str) -> str:
    """As after msgmerge, extracted comments and references are the template's."""
    heads = [_PO_COMMENTS.findall(text)[0] for text in (template, entry)]
    ours, theirs = (re.findall(r"#[^\r\n]*", head) for head in heads)
    wanted, present = ([c for c in each if c.startswith(_FROM_THE_CODE)] for each in (ours, theirs))
    flags = _po_flags(theirs) | {n: flag for n, flag in _po_flags(ours).items() if n != "fuzzy"}
    if _words(wanted) == _words(present) and flags == _po_flags(theirs):
        return entry
    lines = [
        *(each for each in theirs if not each.startswith((*_FROM_THE_CODE, "#,", "#|"))),
        *wanted,
        *[f"#, {', '.join(flags.values())}"] * bool(flags),
        *(each for each in theirs if each.startswith("#|")),
    ]
    return "".join(line + newline for line in lines) + entry[len(heads[1]) :]


def _po_flags(comments: list[str]) -> dict[str, str]:
    """By their names, such as `max-length` for `max-length:20`."""
    flags = (f.strip() for each in comments if each.startswith("#,") for f in each[2:].split(","))
    return {flag.partition(":")[0]: flag for flag in flags if flag}


def _words(comments: list[str]) -> list[str]:
    """Each tool wraps them in its own way."""
    return [word for each in comments for word in each[2:].split()]


def _renew_unit(donor: XmlEditor, given: Element, xml: XmlEditor, unit: Element) -> None:
    for name in "maxwidth", "size-unit":
        if (value := given.get(name)) and value != unit.get(name):
            xml.set_attribute(unit, name, value)
    ours, theirs = _notes(given), _notes(unit)
    new = [donor.whole(note) for words, note in ours.items() if words not in theirs]
    gone = [note for words, note in theirs.items() if words not in ours and _is_developers(note)]
    holder = unit.find("{*}notes")
    if holder is not None and not new and len(gone) == len(holder):
        # Version 2 allows no empty <notes>.
        gone = [holder]
    for note in gone:
        start, end = xml.places[note].start, xml.places[note].end
        before = xml.original[max(0, start - 200) : start]
        xml.replace(start - len(before) + len(before.rstrip()), end, "")
    if not new:
        return
    if name_of(unit) == "unit" and holder is None:
        first = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
        tag = f"{xml.prefix(unit)}notes"
        xml.insert(xml.places[first].start, f"<{tag}>{''.join(new)}</{tag}>", first)
    elif holder is not None:
        xml.set_content(holder, xml.content(holder) + "".join(new))
    else:
        *_, last = unit.iterchildren("{*}source", "{*}seg-source", "{*}target")
        for written in new:
            xml.insert(xml.places[last].end, written, last)


def _notes(unit: Element) -> dict[str, Element]:
    """Its notes and its places in the code, by their words."""
    groups = (g for g in unit.iterfind("{*}context-group") if "location" in g.get("purpose", ""))
    notes = *unit.iterfind("{*}note"), *unit.iterfind("{*}notes/{*}note"), *groups
    return {" ".join(" ".join(map(str, note.itertext())).split()): note for note in notes}


def _is_developers(note: Element) -> bool:
    return name_of(note) != "note" or (note.get("from") or note.get("category")) in _DEVELOPERS
