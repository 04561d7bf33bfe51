"""XLIFF 1.2 and 2, with the dialects of Trados and memoQ. Only untranslated targets are filled."""

import html
import re

from raytm.core.errors import InputError
from raytm.documents.job import Job, is_language
from raytm.documents.pieces import SegmentBuilder, write
from raytm.documents.tags import with_attribute
from raytm.documents.xml import XmlEditor, escape_text, nodes_of
from raytm.formats.elements import Element, language_of, name_of, text_of
from raytm.formats.inline import FIELD
from raytm.formats.xliff import MEMOQ, SDL, segment_marks
from raytm.segments.patterns import BLOCK_TAGS
from raytm.segments.results import Flag
from raytm.segments.segment import Segment

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_UNTRANSLATED = {None, "new", "initial", "needs-translation", "needs-l10n"}
_SETTLED = {"final", "signed-off", "reviewed"}
_NATIVE_TAG = re.compile(r"<(?P<closes>/)?(?P<name>\w+)[^<>]*>")
_OPENING, _CLOSING = {"bpt", "bx", "sc", "sm"}, {"ept", "ex", "ec", "em"}


def translate_xliff(text: str, job: Job) -> str:
    xml = XmlEditor(text, job.path)
    if name_of(xml.root) != "xliff":
        raise InputError(f"{job.path} is XML, but not XLIFF.\nName its format with --format.")
    if xml.root.get("version", "1").startswith("2"):
        filled = [_fill_unit(xml, unit, job) for unit in _open_units(xml.root, "unit")]
        if any(filled):
            _set_languages(xml, xml.root, ("srcLang", "trgLang"), job)
        return str(xml)
    for file in xml.root.iter("{*}file"):
        filled = [_fill_trans_unit(xml, unit, job) for unit in _open_units(file, "trans-unit")]
        if any(filled):
            _set_languages(xml, file, ("source-language", "target-language"), job)
    return str(xml)


def _set_languages(xml: XmlEditor, holder: Element, names: tuple[str, str], job: Job) -> None:
    source, target = map(holder.get, names)
    units = holder.iter("{*}trans-unit", "{*}segment")
    texts = ((_words(unit.find("{*}source")), _words(unit.find("{*}target"))) for unit in units)
    if job.is_other_target(target, any(new and new != old for old, new in texts)):
        xml.set_attribute(holder, names[1], job.target)
    elif not target and names[1] == "trgLang":
        raise InputError(f"{job.path} does not name its target language.\nGive --from and --to.")
    if source and job.knows_target and not is_language(source, job.source):
        job.warn(f"its source language is {source}, and the engine reads {job.source}")


def _open_units(holder: Element, name: str) -> list[Element]:
    def is_open(unit: Element) -> bool:
        wishes = (each.get("translate") for each in (unit, *unit.iterancestors()))
        is_locked = unit.get(f"{MEMOQ}locked", "false") != "false" or unit.get("approved") == "yes"
        return next(filter(None, wishes), "yes") != "no" and not is_locked

    return list(filter(is_open, holder.iter(f"{{*}}{name}")))


def _words(element: Element | None) -> str:
    return " ".join(text_of(element).split())


def _is_wanted(source: Element, target: Element | None, state: str | None) -> bool:
    """Whether the target is empty, or is a copy that nobody has called a translation."""
    if state in _SETTLED or not _words(source):
        return False
    return not _words(target) or (state in _UNTRANSLATED and _words(target) == _words(source))


def _fill_unit(xml: XmlEditor, unit: Element, job: Job) -> bool:
    """Fill a unit of version 2. Returns whether any of it was wanted."""
    flags, filled = list[Flag](), False
    for segment in unit.iterchildren("{*}segment"):
        source, target = segment.find("{*}source"), segment.find("{*}target")
        if source is not None and _is_wanted(source, target, segment.get("state")):
            _set_target(xml, source, target, _translate(xml, source, flags, job), job)
            xml.set_attribute(segment, "state", "translated")
            xml.set_attribute(segment, "subState", "raytm:needs-review")
            filled = True
    if flags:
        p, notes = xml.prefix(unit), unit.find("{*}notes")
        written = "".join(_note(flag, 'category="raytm"', p) for flag in flags)
        if notes is not None:
            xml.set_content(notes, xml.content(notes) + written)
        else:
            first = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
            xml.insert(xml.places[first].start, f"<{p}notes>{written}</{p}notes>", first)
    return filled


def _fill_trans_unit(xml: XmlEditor, unit: Element, job: Job) -> bool:
    """Fill a unit of version 1.2. Returns whether any of it was wanted."""
    source, target, flags = unit.find("{*}seg-source"), unit.find("{*}target"), list[Flag]()
    source = unit.find("{*}source") if source is None else source
    if source is None:
        return False
    state = None if target is None else target.get("state")
    if marks := segment_marks(source):
        content = _fill_marks(xml, unit, marks, source, target, flags, job)
    elif _is_wanted(source, target, state) and not _is_confirmed(unit):
        content = _translate(xml, source, flags, job)
    else:
        content = None
    if content is None:
        return False
    notes = "".join(_note(flag, 'from="raytm"', xml.prefix(unit)) for flag in flags)
    _set_target(xml, source, target, content, job, "needs-review-translation", notes)
    if unit.get(f"{MEMOQ}status"):
        prefix = next(key for key, name in unit.nsmap.items() if key and name == MEMOQ[1:-1])
        xml.set_attribute(unit, f"{prefix}:status", "PreTranslated")
    return True


def _is_confirmed(unit: Element) -> bool:
    return unit.get(f"{MEMOQ}status") in ("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread")


def _fill_marks(
    xml: XmlEditor,
    unit: Element,
    marks: dict[str | None, Element],
    source: Element,
    target: Element | None,
    flags: list[Flag],
    job: Job,
) -> str | None:
    """The content of a segmented unit's target, or None if it stays as it is."""
    targets, state = segment_marks(target), None if target is None else target.get("state")
    if not targets and not _is_wanted(source, target, state):
        return None
    statuses = {each.get("id"): each for each in unit.iter(f"{SDL}seg")}
    contents: dict[Element, str] = {}
    for name, mark in marks.items():
        # Trados writes the id of a segment that was split with an escaped space.
        status = statuses.get((name or "").replace("_x0020_", " "))
        is_locked = status is not None and status.get("locked") == "true"
        known = state if status is None else status.get("conf")
        if is_locked or not _is_wanted(mark, targets.get(name), known):
            continue
        if targets and name not in targets:
            continue
        contents[targets.get(name, mark)] = _translate(xml, mark, flags, job)
        if status is not None:
            xml.set_attribute(status, "conf", "Draft")
            xml.set_attribute(status, "origin", "mt")
    if not contents:
        return None
    _, done, end, _ = xml.places[target if targets else source]
    parts = list[str]()
    for mark in sorted(contents, key=xml.places.__getitem__):
        parts += xml.read(done, xml.places[mark].start), contents[mark].join(xml.tags(mark))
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


def _note(flag: Flag, author: str, prefix: str) -> str:
    return f"<{prefix}note {author}>{flag.kind}: {escape_text(flag.message)}</{prefix}note>"


def _translate(xml: XmlEditor, source: Element, flags: list[Flag], job: Job) -> str:
    """The content of the source's target. Its flags are added to `flags`."""
    translated = job.translate(_read(xml, source), message=True)
    flags += translated.flags
    return write(translated.segment, escape_text)


def _read(xml: XmlEditor, source: Element) -> Segment:
    builder = SegmentBuilder()

    def read(element: Element) -> None:
        for node in nodes_of(element):
            if isinstance(node, str):
                builder.text(node)
                continue
            name, kind = name_of(node), node.get("ctype") or node.get("subType")
            partner = node.get("rid") or node.get("startRef") or node.get("id") or ""
            if node.get("mtype") == "protected" or node.get("translate") == "no":
                builder.placeholder(xml.whole(node), text_of(node))
            elif name in ("g", "pc", "mrk"):
                builder.open(name, xml.tags(node)[0])
                read(node)
                builder.close(name, xml.tags(node)[1])
            elif name in _OPENING:
                builder.open(f"#{partner}", xml.whole(node))
            elif name in _CLOSING:
                builder.close(f"#{partner}", xml.whole(node))
            elif kind in ("lb", "xlf:lb"):
                builder.line_break(xml.whole(node))
            elif name == "it":
                builder.edge(xml.whole(node))
            else:
                _add_standalone(builder, xml.whole(node), _native_code(node))

    read(source)
    return builder.segment()


def _native_code(code: Element) -> str:
    """What the original document has where this code stands, if the file says."""
    if reference := code.get("dataRef"):
        units = code.iterancestors("{*}unit")
        data = (each for unit in units for each in unit.iterfind("{*}originalData/{*}data"))
        return next((each.text or "" for each in data if each.get("id") == reference), "")
    return (code.text or code.get("equiv-text") or "") if name_of(code) in ("ph", "x") else ""


def _add_standalone(builder: SegmentBuilder, written: str, native: str) -> None:
    """Many tools write every tag of a page as a code that stands alone."""
    # Some escape the tag twice.
    tag = _NATIVE_TAG.fullmatch(html.unescape(native).strip().lower())
    if "\n" in native.strip(" ")[:2] or (tag and tag["name"] == "br"):
        builder.line_break(written)
    elif tag and BLOCK_TAGS.fullmatch(tag["name"]):
        builder.boundary(written)
    elif tag and not tag[0].endswith("/>") and tag["name"] != "img":
        (builder.close if tag["closes"] else builder.open)(f"<{tag['name']}", written)
    elif FIELD.match(native):
        builder.placeholder(written, native)
    else:
        builder.point(written)
