"""Filling the untranslated segments of an XLIFF file, and leaving the rest as it is written."""

from collections.abc import Sequence

from raytm.core.errors import InputError
from raytm.documents.job import Job, Translated, is_language
from raytm.documents.pieces import SegmentBuilder, write
from raytm.documents.tags import with_attribute
from raytm.documents.xliff_matches import alternatives, candidates
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element, language_of, name_of, text_of
from raytm.formats.inline import InlineCode, follow_marker, open_markers, parts_of, plain_text
from raytm.formats.xliff import (
    AUTHOR,
    EARLIER,
    MEMOQ,
    PHRASE,
    SENT,
    XliffSegment,
    segments_by_unit,
    sent_mark,
    words_of,
)
from raytm.segments.segment import Segment
from raytm.segments.units import Unit

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_TOOLS_OWN = ".sdlxliff", ".mqxliff", ".mxliff"
"""The tools that read these take matches from their own memories."""
_Filled = list[tuple[XliffSegment, Element, Translated]]
"""Segments, each with its source and its translation."""


def translate_xliff(text: str, job: Job) -> str:
    xml = XmlEditor(text, job.path)
    if name_of(xml.root) != "xliff":
        raise InputError(f"{job.path} is XML, but not XLIFF.\nName its format with --format.")
    is_version_2 = xml.root.get("version", "1").startswith("2")
    holders, sent = dict[Element, None](), set[Element]()
    for unit, segments in segments_by_unit(xml.root.iter("{*}trans-unit", "{*}unit")):
        if not (filled := _translate(xml, segments, job)):
            continue
        if name_of(unit) == "unit":
            _fill_unit(xml, unit, filled, job)
        else:
            _fill_trans_unit(xml, unit, segments, filled, job)
        if unit.get("extradata", "").startswith(SENT):
            sent.add(unit)
        holders[xml.root if is_version_2 else next(unit.iterancestors("{*}file"), xml.root)] = None
    names = ("srcLang", "trgLang") if is_version_2 else ("source-language", "target-language")
    for holder in holders:
        _set_languages(xml, holder, names, job)
    return _marked_as_sent(xml, sent, job) if sent else str(xml)


def _marked_as_sent(xml: XmlEditor, units: set[Element], job: Job) -> str:
    """In a file that is for a reviewer, a new target must not pass for a correction."""
    new = XmlEditor(str(xml), job.path)
    for before, after in zip(
        *(each.root.iter("{*}trans-unit") for each in (xml, new)), strict=True
    ):
        if before in units:
            new.set_attribute(after, "extradata", sent_mark(after))
    return str(new)


def _set_languages(xml: XmlEditor, holder: Element, names: tuple[str, str], job: Job) -> None:
    source, target = map(holder.get, names)
    units = holder.iter("{*}trans-unit", "{*}segment")
    texts = ((words_of(unit.find("{*}source")), words_of(unit.find("{*}target"))) for unit in units)
    if job.is_other_target(target, any(new and new != old for old, new in texts)):
        xml.set_attribute(holder, names[1], job.target)
    elif not target and names[1] == "trgLang":
        raise InputError(f"{job.path} does not name its target language.\nGive --from and --to.")
    if source and job.knows_target and not is_language(source, job.source):
        job.warn(f"its source language is {source}, and the engine reads {job.source}")


def _translate(xml: XmlEditor, segments: Sequence[XliffSegment], job: Job) -> _Filled:
    filled: _Filled = []
    for each in segments:
        if each.state != "untranslated" or each.source is None or not words_of(each.source):
            continue
        # Where a target is cut into segments, one that it lacks has no place to go.
        if each.target is not None or each.unit.find("{*}target//{*}mrk[@mid]") is None:
            source = read_segment(xml, each.source)
            unit = Unit(each.id, source, context=each.context, notes=each.notes, limit=each.limit)
            filled.append((each, each.source, job.translate_message(unit)))
    return filled


def _fill_unit(xml: XmlEditor, unit: Element, filled: _Filled, job: Job) -> None:
    """Fill a unit of version 2."""
    for segment, source, new in filled:
        _set_target(xml, source, segment.target, write(new.segment, escape_text), job)
        holder = next(source.iterancestors())
        xml.set_attribute(holder, "state", "final" if new.is_final else "translated")
        xml.set_attribute(
            holder, "subState", f"raytm:{'memory' if new.is_final else 'needs-review'}"
        )
    p, notes = xml.prefix(unit), unit.find("{*}notes")
    head = candidates(xml, unit, [(segment, new.matches) for segment, _, new in filled])
    if (written := _notes(filled, "category", p)) and notes is not None:
        xml.set_content(notes, xml.content(notes) + written)
    elif written:
        head += f"<{p}notes>{written}</{p}notes>"
    if head:
        first = next(unit.iterchildren("{*}notes", "{*}originalData", "{*}segment", "{*}ignorable"))
        xml.insert(xml.places[first].start, head, first)


def _fill_trans_unit(
    xml: XmlEditor, unit: Element, segments: Sequence[XliffSegment], filled: _Filled, job: Job
) -> None:
    """Fill a unit of version 1.2, which has one state for all of its segments."""
    first, source, new = filled[0]
    target, segmented = unit.find("{*}target"), unit.find("{*}seg-source")
    content = write(new.segment, escape_text)
    if segmented is not None and name_of(source) == "mrk":
        is_cut = target is not None and first.target is not None
        content = _with_segments(xml, target if is_cut else segmented, filled)
    for segment, _, new in filled:
        if segment.status is not None:
            xml.set_attribute(segment.status, "conf", "Translated" if new.is_final else "Draft")
            xml.set_attribute(segment.status, "origin", "tm" if new.is_final else "mt")
    finals = [segment for segment, _, new in filled if new.is_final]
    is_final = len(finals) == len(filled) and all(
        each in finals or each.state in ("reviewed", "locked") for each in segments
    )
    state = "final" if is_final else "needs-review-translation"
    notes = _notes(filled, "from", xml.prefix(unit))
    if job.path.suffix.lower() not in _TOOLS_OWN:
        notes += "".join(alternatives(xml, segment, new.matches) for segment, _, new in filled)
    _set_target(xml, source if segmented is None else segmented, target, content, job, state, notes)
    _set_status(xml, unit, MEMOQ, "status", "ManuallyConfirmed" if is_final else "PreTranslated")
    _set_status(xml, unit, PHRASE, "confirmed", "1" if is_final else "0")


def _set_status(xml: XmlEditor, unit: Element, tool: str, name: str, value: str) -> None:
    """Change a tool's own attribute, if the unit has it."""
    if unit.get(tool + name):
        prefix = next(key for key, each in unit.nsmap.items() if key and each == tool[1:-1])
        xml.set_attribute(unit, f"{prefix}:{name}", value)


def _with_segments(xml: XmlEditor, holder: Element, filled: _Filled) -> str:
    """The content of a target or a source that is cut into segments, with their translations."""
    contents = {source if s.target is None else s.target: new for s, source, new in filled}
    _, done, end, _ = xml.places[holder]
    parts = list[str]()
    for mark in sorted(contents, key=xml.places.__getitem__):
        content = write(contents[mark].segment, escape_text)
        parts += xml.read(done, xml.places[mark].start), content.join(xml.tags(mark))
        done = xml.places[mark].end
    return "".join(parts) + xml.read(done, end)


def _set_target(
    xml: XmlEditor,
    source: Element,
    target: Element | None,
    content: str,
    job: Job,
    state: str = "",
    after: str = "",
) -> None:
    name = f"{xml.prefix(source)}target"
    start = f"<{name}>" if target is None else xml.tags(target)[0]
    if target is None and (space := source.get(_SPACE)):
        start = with_attribute(start, "xml:space", space)
    declared = target is not None and job.knows_target and language_of(target)
    if declared and not is_language(declared, job.target):
        start = with_attribute(start, "xml:lang", job.target)
    if state:
        start = with_attribute(start, "state", state)
    written = f"{start}{content}</{name}>{after}"
    if target is None:
        xml.insert(xml.places[source].end, written, source)
    else:
        xml.replace(xml.places[target].start, xml.places[target].end, written)


def _notes(filled: _Filled, attribute: str, prefix: str) -> str:
    """The flags, and the stale targets that the translations replace."""
    notes = list[str]()
    for segment, source, new in filled:
        own = [f"{flag.kind}: {flag.message}" for flag in new.flags]
        if words_of(segment.target) not in ("", words_of(source)):
            own.append(f"{EARLIER}: {plain_text(segment.target)}")
        notes += own if segment.is_whole else (f"{segment.id}: {note}" for note in own)
    start, end = f'<{prefix}note {attribute}="{AUTHOR}">', f"</{prefix}note>"
    return "".join(start + escape_text(note) + end for note in notes)


def read_segment(xml: XmlEditor, source: Element) -> Segment:
    """The source with each code as the file writes it."""
    builder, parts = SegmentBuilder(), parts_of(source)
    markers = open_markers(source)
    for part in parts:
        if isinstance(part, str):
            # Of markers that overlap, the latest decides.
            if next(reversed(markers.values()), "yes") == "no":
                builder.placeholder(escape_text(part), part)
            else:
                builder.text(part)
        elif name_of(part.node) in ("sm", "em"):
            follow_marker(markers, part.node)
            _add_code(builder, part, xml.whole(part.node))
        elif part.is_protected:
            builder.placeholder(xml.whole(part.node), text_of(part.node))
            if part.is_span:
                next(end for end in parts if isinstance(end, InlineCode) and end.node is part.node)
        else:
            tags = xml.tags(part.node) if part.is_span else [xml.whole(part.node)] * 2
            _add_code(builder, part, tags[part.kind == "close"])
    return builder.segment()


def _add_code(builder: SegmentBuilder, code: InlineCode, written: str) -> None:
    match code.role():
        case "open", name:
            builder.open(name, written)
        case "close", name:
            builder.close(name, written)
        case "edge", _:
            builder.edge(written)
        case "word", _:
            builder.placeholder(written, code.field)
        case "line break", _:
            builder.line_break(written)
        case "boundary", _:
            builder.boundary(written)
        case _:
            builder.point(written)
