"""XLIFF 1.2 and 2, with the statuses of Trados, memoQ and Phrase: its segments, and their rows."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count

from raytm.formats.elements import Element, name_of, read_elements, text_of
from raytm.formats.inline import plain_text, tagged_texts
from raytm.formats.rows import BilingualFile, Row, weblate_status
from raytm.languages.tags import closest_pair
from raytm.segments.units import State

SDL, MEMOQ = "{http://sdl.com/FileTypes/SdlXliff/1.0}", "{MQXliff}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"
AUTHOR = "raytm"
"""Who raytm's own notes are from."""
EARLIER = "earlier translation"
"""How a note starts that keeps a translation of another source."""
SENT = "raytm-sent:"
"""In a unit's `extradata`, with the checksum of the target that a reviewer was sent."""
_SIZE = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}sizeRestriction"

# A segment's marks are its states and statuses, in any tool's words. A confirmation outweighs the
# others, since a reviewer's tool may set its own mark and leave those of the tool before it.
_CONFIRMED = {
    *("final", "signed-off", "reviewed", "confirmed"),
    *("Translated", "ApprovedTranslation", "ApprovedSignOff"),
    *("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"),
}
_REJECTED = {"RejectedTranslation", "RejectedSignOff", "Rejected"}
_UNREVIEWED = {
    *("needs-translation", "needs-review-translation", "raytm:needs-review"),
    *("origin=mt", "origin=nmt", "PreTranslated", "MachineTranslated", *_REJECTED),
}
_WORKED_ON = {"Draft", "PartiallyEdited"}
_COPIED = {"origin=source", "NotStarted"}
_NOT_STARTED = {None, "new", "initial", "needs-translation", "needs-l10n"}
_MACHINE_QUALIFIERS = {"mt-suggestion", "leveraged-mt"}


@dataclass(slots=True)
class XliffSegment:
    """What raytm takes for a unit. XLIFF's own unit may hold several."""

    id: str
    unit: Element
    source: Element | None
    target: Element | None
    marks: set[str | None]
    stage: str | None
    """The one mark that says how far it has come."""
    status: Element | None = None
    """The element that holds its own marks: version 2's <segment>, or Trados's <sdl:seg>."""
    is_whole: bool = True
    """Whether it is the only segment of its unit."""

    @property
    def state(self) -> State:
        if self.is_kept or self._is_locked:
            return "locked"
        return self.progress

    @property
    def progress(self) -> State:
        """Its state if it were not locked. A copy of the source or a stale target is none."""
        marks, words = self.marks, words_of(self.target)
        if not marks.isdisjoint(_CONFIRMED):
            return "reviewed"
        if not words:
            return "untranslated"
        if self.was_edited and marks.isdisjoint(_REJECTED):
            return "reviewed"
        is_untouched = self.stage in _NOT_STARTED or not marks.isdisjoint(_COPIED)
        if is_untouched and words == words_of(self.source):
            return "untranslated"
        if "needs-translation" in marks and marks.isdisjoint(_WORKED_ON):
            return "untranslated"
        return "reviewed" if marks.isdisjoint(_UNREVIEWED) else "draft"

    @property
    def was_edited(self) -> bool:
        """Whether raytm sent its unit out for review with another target."""
        sent = self.unit.get("extradata", "")
        return sent.startswith(SENT) and sent != sent_mark(self.unit)

    @property
    def is_rejected(self) -> bool:
        return not self.marks.isdisjoint(_REJECTED)

    @property
    def is_kept(self) -> bool:
        """Whether it, its group or its file needs no translation."""
        return self._inherited("translate") == "no"

    @property
    def context(self) -> str:
        """Its msgctxt if it was made from a PO file, and otherwise the name of its resource."""
        for each in self.unit.iterfind("{*}context-group/{*}context"):
            if each.get("context-type", "").endswith(("msgctxt", "x-context")):
                return each.text or ""
        return self.unit.get("resname") or self.unit.get("name") or ""

    @property
    def notes(self) -> tuple[str, ...]:
        notes = (*self.unit.iterfind("{*}note"), *self.unit.iterfind("{*}notes/{*}note"))
        theirs = (each for each in notes if AUTHOR not in (each.get("from"), each.get("category")))
        return tuple(text for each in theirs if (text := (each.text or "").strip()))

    @property
    def limit(self) -> int | None:
        """A unit's limit is for all of its segments together."""
        is_in_characters = self._inherited("size-unit") in ("char", None)
        written = self.unit.get(_SIZE) or (is_in_characters and self._inherited("maxwidth")) or ""
        found = re.fullmatch(r"(?:\d+,)?(\d{1,9})", written)
        return int(found[1]) if found and self.is_whole else None

    @property
    def date(self) -> datetime | None:
        """When its tool last saved it, or else the date of its file."""
        values = () if self.status is None else self.status.iterfind(f"{SDL}value")
        try:
            if trados := next((v.text for v in values if v.get("key") == "modified_on"), None):
                return datetime.strptime(trados, "%m/%d/%Y %H:%M:%S")
            if milliseconds := int(self.unit.get(f"{PHRASE}modified-at", 0)):
                return datetime.fromtimestamp(milliseconds / 1000, UTC)
            written = self.unit.get(f"{MEMOQ}lastchangedtimestamp") or self._inherited("date")
            # memoQ writes the year 1 for never.
            return datetime.fromisoformat(written) if written and written > "0002" else None
        except (ValueError, OverflowError, OSError):
            return None

    @property
    def _is_locked(self) -> bool:
        locks = [self.unit.get(f"{MEMOQ}locked"), self.unit.get(f"{PHRASE}locked")]
        locks += [] if self.status is None else [self.status.get("locked")]
        return any(lock not in (None, "false") for lock in locks)

    def _inherited(self, name: str) -> str | None:
        holder: Element | None = self.unit
        while holder is not None and not holder.get(name):
            holder = holder.getparent()
        return None if holder is None else holder.get(name)


def segments_by_unit(units: Iterable[Element]) -> Iterator[tuple[Element, list[XliffSegment]]]:
    """Each <trans-unit> or <unit> with its segments.

    A segment has its unit's id, followed by its own if the unit has several. Ids start again in
    each <file>, so those of a later file follow its name.
    """
    file, files, prefix = None, 0, ""
    for number, unit in enumerate(units, 1):
        if (holder := next(unit.iterancestors("{*}file"), None)) is not file and holder is not None:
            file, files = holder, files + 1
            prefix = f"{file.get('original') or file.get('id') or files}/" if files > 1 else ""
        read = _version_2 if name_of(unit) == "unit" else _version_1
        segments, name = list(read(unit)), prefix + (unit.get("id") or str(number))
        for each in segments:
            each.is_whole = len(segments) == 1
            each.id = name if each.is_whole else f"{name}#{each.id}"
        yield unit, segments


def languages_of(unit: Element) -> tuple[str, str]:
    """Version 1.2 puts them on <file> and version 2 on <xliff>. The target is optional."""
    for parent in unit.iterancestors("{*}file", "{*}xliff"):
        if source := parent.get("source-language") or parent.get("srcLang"):
            return source, parent.get("target-language") or parent.get("trgLang") or ""
    return "", ""


def words_of(element: Element | None) -> str:
    return " ".join(text_of(element).split())


def sent_mark(unit: Element) -> str:
    """What stays the same for as long as nobody edits the unit's target."""
    target = unit.find("{*}target")
    _, text = tagged_texts(unit.find("{*}source"), target) or ("", plain_text(target))
    # A tool may indent the text. A no-break space is a person's doing.
    text = re.sub(r"[ \t\r\n]+", " ", text).strip(" ")
    return f"{SENT}{zlib.crc32(text.encode()):08x}"


def _version_2(unit: Element) -> Iterator[XliffSegment]:
    for number, segment in enumerate(unit.iterchildren("{*}segment"), 1):
        texts, state = (segment.find("{*}source"), segment.find("{*}target")), segment.get("state")
        name, marks = segment.get("id") or str(number), {state, segment.get("subState")}
        yield XliffSegment(name, unit, *texts, marks, state, segment)


def _version_1(unit: Element) -> Iterator[XliffSegment]:
    target, segmented = unit.find("{*}target"), unit.find("{*}seg-source")
    state = None if target is None else target.get("state")
    marks = {state, unit.get(f"{MEMOQ}status"), _origin(unit.get(f"{PHRASE}trans-origin"))}
    # Phrase writes the number of the step in which it was confirmed.
    if unit.get("approved") == "yes" or unit.get(f"{PHRASE}confirmed", "0") not in ("0", "false"):
        marks.add("confirmed")
    qualifier = None if target is None else target.get("state-qualifier")
    if qualifier in _MACHINE_QUALIFIERS and state != "translated":
        marks.add("origin=mt")
    if qualifier and qualifier.startswith("rejected-"):
        marks.add("Rejected")
    sources = _marked_segments(segmented)
    targets = _marked_segments(target) if sources else {}
    whole = XliffSegment("", unit, unit.find("{*}source"), target, marks, state)
    if not sources or (not targets and _has_own_target(whole)):
        yield whole
        return
    statuses = {each.get("id"): each for each in unit.iter(f"{SDL}seg")}
    for name, source in sources.items():
        # Trados writes the id of a segment that was split with an escaped space.
        status = statuses.get(name.replace("_x0020_", " "))
        stage = state if status is None else status.get("conf")
        own = set() if status is None else {stage, _origin(status.get("origin"))}
        yield XliffSegment(name, unit, source, targets.get(name), marks | own, stage, status)


def _has_own_target(whole: XliffSegment) -> bool:
    words = words_of(whole.target)
    return bool(words) and (words != words_of(whole.source) or whole.progress != "untranslated")


def _origin(name: str | None) -> str | None:
    return name and f"origin={name}"


def _marked_segments(element: Element | None) -> dict[str, Element]:
    """The segments into which version 1.2 cuts a source or a target, by their `mid`."""
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def xliff_rows(file: BilingualFile) -> Iterator[Row]:
    """A row for each segment. As a glossary, a file with a glossary module gives only that."""
    if file.glossary and (terms := list(_rows(file, module=True))):
        return iter(terms)
    return _rows(file, module=False)


def _rows(file: BilingualFile, module: bool) -> Iterator[Row]:
    languages: set[str] = set()
    numbers = count(1)
    found, unreviewed = False, 0
    for unit, segments in segments_by_unit(read_elements(file, "trans-unit", "unit")):
        locales = languages_of(unit)
        codes = locales[0] or file.source, locales[1] or file.target
        languages.update(codes)
        source, target, far = closest_pair(codes, file.source, file.target)
        if not (source and target):
            continue
        found, step = True, 1 if source == codes[0] else -1
        for segment in _terms(unit) if module else segments:
            first, second = plain_text(segment.source), plain_text(segment.target)
            if second.strip() and not _is_given(segment, file, first == second):
                # A document takes the drafts that were sent out from it, so they are not missed.
                unreviewed += first != second and not unit.get("extradata", "").startswith(SENT)
                second = ""
            status = weblate_status(unit.get("weblate-flags", "").split(","))
            # A file or a group that needs no translation holds no terms.
            if second in ("", first) and not module:
                is_kept = unit.get("translate") == "no" if file.glossary else segment.is_kept
                status = "do-not-translate" if is_kept else status
            ours, theirs = (first, second)[::step]
            row = Row(next(numbers), ours, theirs, status, distance=far, id=segment.id)
            if file.whole:
                row = row._replace(
                    tagged=tagged_texts(*(segment.source, segment.target)[::step]),
                    context=segment.context,
                    date=segment.date,
                    limit=segment.limit,
                    locales=locales if step == 1 else (locales[1], locales[0]),
                )
            yield row
    if not found:
        raise file.lacks_pair(languages)
    file.warn_of_unreviewed(unreviewed, "Confirm each one that is right, or set its state to final")


def _is_given(segment: XliffSegment, file: BilingualFile, is_copy: bool) -> bool:
    # A glossary writes a name as its own translation, and seldom has states.
    is_name = file.glossary and is_copy and segment.marks <= {None}
    return file.drafts or is_name or segment.progress == "reviewed"


def _terms(unit: Element) -> Iterator[XliffSegment]:
    for entry in unit.iter("{*}glossEntry"):
        term = entry.find("{*}term")
        for translation in entry.findall("{*}translation") or [None]:
            yield XliffSegment(unit.get("id", ""), unit, term, translation, {"final"}, "final")
