"""Translation memories: TMX 1.1 to 1.4 are read, and 1.4 is written."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import BinaryIO

from lxml import etree

import raytm
from raytm.formats.elements import Element, language_of, read_elements
from raytm.formats.inline import TAG, plain_text, tagged_texts
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.tags import closest_pair, subtags_of

_ID, _CONTEXT = "x-id", "x-context"
_NUMBERS, _OTHER_SOURCE = "x-raytm-counts", "x-raytm-other-source"
_START = "x-raytm-starts-memory"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tmx_rows(file: BilingualFile) -> Iterator[Row]:
    languages: set[str] = set()
    found = False
    for number, unit in enumerate(read_elements(file, "tu"), 1):
        segments: dict[str, Element] = {}
        properties: list[Element] = []
        for child in unit.iterchildren("{*}tuv", "{*}prop"):
            segment = next(child.iterchildren("{*}seg"), None)
            if segment is None:
                properties.append(child)
            elif plain_text(segment).strip():
                segments.setdefault(language_of(child), segment)
        languages.update(segments)
        ours, theirs, far = closest_pair(tuple(segments), file.source, file.target)
        found = found or bool(ours and theirs)
        source, target = (
            segments.get(ours) if ours else None,
            segments.get(theirs) if theirs else None,
        )
        if not file.whole:
            yield Row(number, plain_text(source), plain_text(target), distance=far)
            continue
        row = Row(
            number,
            plain_text(source),
            plain_text(target),
            distance=far,
            tagged=tagged_texts(source, target),
            id=unit.get("tuid", ""),
            date=_date(unit, None if target is None else target.getparent()),
            locales=(ours, theirs),
        )
        yield _with_properties(row, properties) if properties else row
    if not found:
        raise file.lacks_pair(languages)


def _date(unit: Element, variant: Element | None) -> datetime | None:
    for name in "changedate", "creationdate":
        if written := (variant is not None and variant.get(name)) or unit.get(name):
            with suppress(ValueError):
                return datetime.fromisoformat(written)
    return None


def _with_properties(row: Row, properties: list[Element]) -> Row:
    for each in properties:
        kind, text = each.get("type"), each.text or ""
        # Trados's x-Context is something else: the hashes of a unit's neighbours.
        if kind in (_CONTEXT, "context"):
            row = row._replace(context=text)
        elif kind in (_ID, "id"):
            row = row._replace(id=text)
        elif kind == _NUMBERS:
            row = row._replace(numbers=tuple(map(int, re.findall("[0-9]{1,9}", text))))
        elif kind == _START:
            row = row._replace(starts_memory=True)
        elif kind == _OTHER_SOURCE:
            row = row._replace(other_sources=(*row.other_sources, text))
    return row


def can_hold(row: Row) -> bool:
    """XML has no way to write most control characters."""
    texts = row.source, row.target, row.id, row.context, *row.other_sources
    return not _NOT_XML.search("".join(texts))


def write_tmx(stream: BinaryIO, rows: Iterable[Row], source: str, target: str) -> int:
    """Returns the number of units."""
    header = {
        "creationtool": "raytm",
        "creationtoolversion": raytm.__version__,
        "segtype": "paragraph",
        "o-tmf": "raytm",
        "adminlang": "en",
        "srclang": "*all*",
        "datatype": "unknown",
    }
    stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
    stream.write(etree.tostring(etree.Element("header", header)) + b"\n<body>\n")
    count = 0
    for count, row in enumerate(rows, 1):  # noqa: B007
        stream.write(etree.tostring(_unit(row, source, target), encoding="UTF-8") + b"\n")
    stream.write(b"</body>\n</tmx>\n")
    return count


def _unit(row: Row, source: str, target: str) -> Element:
    unit = etree.Element("tu")
    # A tuid may have no white space.
    is_tuid = row.id.split() == [row.id]
    if is_tuid:
        unit.set("tuid", row.id)
    if row.date:
        date = row.date.astimezone(UTC) if row.date.tzinfo else row.date
        unit.set("changedate", f"{date.year:04}{date:%m%dT%H%M%SZ}")
    for kind, text in (
        (_ID, "" if is_tuid else row.id),
        (_CONTEXT, row.context),
        (_NUMBERS, " ".join(map(str, row.numbers))),
        *((_OTHER_SOURCE, each) for each in row.other_sources),
        (_START, "yes" * row.starts_memory),
    ):
        if text:
            etree.SubElement(unit, "prop", type=kind).text = text
    for side, language in enumerate((source, target)):
        variant = etree.SubElement(unit, "tuv", {_LANGUAGE: _tag(row.locales[side] or language)})
        segment, plain = etree.SubElement(variant, "seg"), (row.source, row.target)[side]
        if row.tagged:
            _fill(segment, row.tagged[side], plain)
        else:
            segment.text = plain
    return unit


def _tag(code: str) -> str:
    """As BCP 47 writes it: sr-Latn-RS for `sr_RS@latin`."""
    language, *rest = subtags_of(code.partition(".")[0])
    cased = (each.upper() if len(each) == 2 else each.title() for each in rest)
    return "-".join([language, *cased])


def _fill(segment: Element, tagged: str, plain: str) -> None:
    """Write each tag as a code that is read as the same tag, and leaves the same plain text."""
    parts = TAG.split(tagged)
    segment.text, opened = parts[0], dict[str, list[Element]]()
    for at, (tag, gap) in enumerate(zip(parts[1::2], _gaps(parts, plain), strict=True)):
        number = re.sub(r"\D", "", tag)
        if tag.startswith("<g"):
            code = etree.SubElement(segment, "bpt", i=str(at + 1), x=number)
            opened.setdefault(number, []).append(code)
        elif tag.startswith("</g") and opened.get(number):
            code = etree.SubElement(segment, "ept", i=opened[number].pop().get("i", ""))
        elif tag.startswith("</g"):
            code = etree.SubElement(segment, "it", pos="end", x=number)
        elif tag.startswith(("<br", "<hr")):
            code = etree.SubElement(segment, "ph", x=number, type="lb")
        else:
            code = etree.SubElement(segment, "ph", x=number)
            # An empty code parts the words on either side of it.
            code.text = gap.strip() or ("" if gap else "<x/>")
        code.tail = parts[2 * at + 2]
    for code in (code for codes in opened.values() for code in codes):
        code.tag = "it"
        del code.attrib["i"]
        code.set("pos", "begin")


def _gaps(parts: list[str], plain: str) -> list[str]:
    """What the plain text has in place of each tag: a field, a space or nothing."""
    gaps, done = list[str](), len(parts[0])
    for at in range(1, len(parts), 2):
        after, is_last = parts[at + 1], at + 2 == len(parts)
        is_word = parts[at].startswith("{") or (
            parts[at].startswith("<x") and plain.startswith(tuple("%${"), done)
        )
        if is_last:
            end = len(plain) - len(after)
        elif is_word and after:
            end = plain.find(after, done + 1 + plain.startswith("%", done))
        else:
            end = done + (not plain.startswith(after, done))
        gaps.append(plain[done : max(done, end)])
        done = max(done, end) + len(after)
    return gaps
