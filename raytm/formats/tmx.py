"""Translation memories: TMX 1.1 to 1.4."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from raytm.formats.elements import Element, language_of, read_elements
from raytm.formats.inline import plain_text, tagged_texts
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.tags import closest_pair

_ID, _CONTEXT = "x-id", "x-context"
_NUMBERS, _OTHER_SOURCE = "x-raytm-counts", "x-raytm-other-source"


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
        elif kind == _OTHER_SOURCE:
            row = row._replace(other_sources=(*row.other_sources, text))
    return row
