"""An XLIFF file that raytm sent out, and which of its units belongs to which unit of a document."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast, get_args

from rapidfuzz import fuzz, process

from raytm.documents.alignment import equal_items
from raytm.documents.job import is_language
from raytm.documents.reviewing.codes import (
    Wording,
    add_element,
    read_line,
    wording_of_element,
    wording_of_unit,
    write_line,
)
from raytm.formats.compression import open_bytes
from raytm.formats.elements import Element, parse_xml
from raytm.formats.encodings import decode
from raytm.formats.inline import plain_text
from raytm.formats.xliff import AUTHOR, SENT, XliffSegment, segments_by_unit, sent_mark, words_of
from raytm.memory.index import locale_distance
from raytm.segments.results import Flag, Kind, MatchUse, NearMatch
from raytm.segments.units import Unit

_KINDS = get_args(Kind)
SET_ASIDE = "raytm-earlier"
"""The id of the group that keeps a reviewer's work on sources that are gone."""
_LIKE_SOURCES = 60
"""The least share of characters, in percent, that a source has in common with its new version."""
DEVELOPER = "developer"
"""Who the notes are from that the document itself has."""


@dataclass(frozen=True, eq=False)
class SentUnit:
    element: Element
    segments: list[XliffSegment]
    """A reviewer's tool may have cut it into sentences."""

    @property
    def id(self) -> str:
        return self.element.get("id", "")

    @property
    def source(self) -> Element | None:
        return self.element.find("{*}source")

    @property
    def target(self) -> Element | None:
        return self.element.find("{*}target")

    @cached_property
    def wording(self) -> Wording:
        return wording_of_element(self.source)

    @property
    def flags(self) -> list[Flag]:
        """Those that it was sent with."""
        notes = (each for each in self.element.iterfind("{*}note") if each.get("from") == AUTHOR)
        parts = ((each.text or "").partition(": ") for each in notes)
        return [Flag(cast(Kind, kind), message) for kind, _, message in parts if kind in _KINDS]

    @property
    def matches(self) -> list[NearMatch]:
        """Those that it was sent with, as far as a reviewer's tool has kept them."""
        matches = []
        for each in self.element.iterfind(f"{{*}}alt-trans[@origin='{AUTHOR}']"):
            score, use = each.get("match-quality", "").rstrip("%"), each.get("extradata")
            if score.isdecimal() and use in get_args(MatchUse):
                source, target = (
                    plain_text(each.find(name)) for name in ("{*}source", "{*}target")
                )
                matches.append(NearMatch(source, target, int(score), cast(MatchUse, use)))
        return matches

    def line_for(self, unit: Unit) -> str | None:
        """Its target with the tags of the document's unit, or None if its codes are broken."""
        return read_line(self.source, self.target, unit)

    def was_sent_as(self, line: str, unit: Unit) -> bool:
        """Whether this is the translation that the reviewer got."""
        element = self.element.makeelement("trans-unit")
        write_line(add_element(element, "source"), unit.source.markup(), unit)
        write_line(add_element(element, "target"), line, unit)
        return sent_mark(element) == self.element.get("extradata")

    @cached_property
    def is_edited(self) -> bool:
        """If a tool has dropped its mark, it may be."""
        return self.element.get("extradata") != sent_mark(self.element)

    @property
    def is_refused(self) -> bool:
        """Whether the reviewer asks for another translation."""
        is_returned = not self.is_edited and words_of(self.target)
        return any(
            (each.is_rejected and each.progress != "reviewed")
            or (is_returned and each.progress == "untranslated")
            for each in self.segments
        )

    @cached_property
    def is_reviewed(self) -> bool:
        """Whether a person has edited, confirmed or refused its target."""
        is_confirmed = any(each.progress == "reviewed" for each in self.segments)
        return self.is_edited or is_confirmed or self.is_refused

    @property
    def is_correction(self) -> bool:
        """Whether it must be named if it is not used. One that is set aside has been already."""
        return (self.is_edited or self.is_refused) and not self.is_set_aside

    @property
    def is_set_aside(self) -> bool:
        return any(each.get("id") == SET_ASIDE for each in self.element.iterancestors("{*}group"))

    @property
    def has_work(self) -> bool:
        """Whether it has anything that a person wrote or decided."""
        remarks = self.element.iter("{*}note", "{*}alt-trans")
        authors = (each.get("from") or each.get("origin") for each in remarks)
        has_remarks = any(each not in (AUTHOR, DEVELOPER) for each in authors)
        marks = () if self.target is None else self.target.iter("{*}mrk")
        return self.is_reviewed or has_remarks or any(m.get("mtype") != "seg" for m in marks)


class SentDocument:
    """One <file>."""

    def __init__(self, element: Element) -> None:
        self.element, self.name = element, element.get("original", "")
        self.units = [SentUnit(*each) for each in segments_by_unit(element.iter("{*}trans-unit"))]

    @property
    def notes(self) -> list[Element]:
        """Those on the whole of it, or on a group of its units."""
        notes = self.element.iter("{*}note")
        return [note for note in notes if next(note.iterancestors("{*}trans-unit"), None) is None]

    def partners(self, units: Sequence[Unit]) -> dict[str, SentUnit]:
        """By their ids in the document as it is now, the units whose sources have not changed.

        A key is found wherever it is. A place, such as a line, may have moved, so it is found by
        the order of the sources.
        """
        wordings = {unit.id: wording_of_unit(unit) for unit in units}
        keys = {unit.id for unit in units if not unit.structure}
        found = {s.id: s for s in self.units if s.id in keys and s.wording == wordings[s.id]}
        ours = [id for id in wordings if id not in found]
        theirs = [each for each in self.units if found.get(each.id) is not each]
        links = equal_items([wordings[id] for id in ours], [each.wording for each in theirs])
        found |= {ours[link.first]: theirs[link.second] for link in links}
        moved, taken = defaultdict[Wording, deque[SentUnit]](deque), set(found.values())
        for each in theirs:
            if each not in taken:
                moved[each.wording].append(each)
        for id in ours:
            if id not in found and moved[wordings[id]]:
                found[id] = moved[wordings[id]].popleft()
        return found

    def leftovers(
        self, units: Sequence[Unit], partners: Mapping[str, SentUnit]
    ) -> dict[SentUnit, Unit | None]:
        """Its units that have no partner. One that a person worked on has its likely successor."""
        new, taken = {u.id: u for u in units if u.id not in partners}, set(partners.values())
        places = {id: " ".join(wording_of_unit(unit)) for id, unit in new.items() if unit.structure}

        def successor(sent: SentUnit) -> Unit | None:
            if sent.id in new and sent.id not in places:
                return new[sent.id]
            text = " ".join(sent.wording)
            like = process.extractOne(text, places, scorer=fuzz.ratio, score_cutoff=_LIKE_SOURCES)
            return new[like[2]] if like else None

        return {s: successor(s) if s.has_work else None for s in self.units if s not in taken}

    def resembles(self, units: Sequence[Unit]) -> bool:
        """Whether this was made from a document of another name, or from a version of it."""
        sent = {each.wording for each in self.units}
        return 2 * len(sent.intersection(map(wording_of_unit, units))) > len(sent)


class SentFile:
    def __init__(self, path: Path) -> None:
        with open_bytes(path) as stream:
            self.path, self.root = path, parse_xml(decode(stream.read(), path)[0], path)
        self.documents = [SentDocument(each) for each in self.root.iterfind("{*}file")]
        self._by_name = {each.name: each for each in self.documents}

    def is_into(self, language: str) -> bool:
        targets = (each.element.get("target-language", language) for each in self.documents)
        return all(
            is_language(each, language) and locale_distance(each, language) is not None
            for each in targets
        )

    def named(self, name: str) -> SentDocument | None:
        return self._by_name.get(name)

    def like(self, name: str, units: Sequence[Unit]) -> SentDocument | None:
        """The document under another name, or in another folder."""
        is_alone = len(self.documents) == 1
        likely = (d for d in self.documents if is_alone or Path(d.name).name == Path(name).name)
        return next((each for each in likely if each.resembles(units)), None)

    def document_of(self, path: Path, units: Sequence[Unit]) -> SentDocument | None:
        parts = path.absolute().parts
        names = ("/".join(parts[at:]) for at in range(1, len(parts)))
        return next(filter(None, map(self.named, names)), None) or self.like(path.name, units)


def was_sent(path: Path) -> bool:
    """Whether raytm made this XLIFF file from a document."""
    with open_bytes(path) as stream:
        # Without its NULs, the markup of UTF-16 reads as ASCII.
        start = stream.read(1 << 20).replace(b"\0", b"").replace(b"'", b'"')
    return any(mark.encode() in start for mark in (f'extradata="{SENT}', f'tool-id="{AUTHOR}"'))
