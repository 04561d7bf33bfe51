"""Translations as the pages' scripts read them. A row leaves out what it does not have."""

from collections.abc import Mapping
from typing import Any

import xxhash

from raytm.documents.review_page.notes import TITLES, note_of
from raytm.documents.scripts import script_of
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.segments.results import Move, Translation
from raytm.segments.segment import Segment

Results = Mapping[str, Mapping[str, tuple[str, Translation]]]
"""By each file's name and each unit's id, a source and its translation."""


def review_of(results: Results, languages: tuple[str, str]) -> dict[str, Any]:
    rows = [
        row_of(id, source, translation, file) | {"file": number}
        for number, (file, units) in enumerate(results.items())
        for id, (source, translation) in units.items()
    ]
    return sides_of(languages) | {"titles": TITLES, "files": [*results], "rows": rows}


def sides_of(languages: tuple[str, str]) -> dict[str, Any]:
    """The attributes of an element that holds each side's text."""
    return {
        side: {"lang": tag, "dir": _direction(tag)}
        for side, tag in zip(("source", "target"), languages, strict=True)
    }


def _direction(tag: str) -> str:
    if tag == UNKNOWN_LANGUAGE:
        return "auto"
    return "rtl" if script_of(tag).is_right_to_left else "ltr"


def row_of(id: str, source: str, translation: Translation, file: str = "") -> dict[str, Any]:
    """Its texts have a tag for each inline code, and its offsets count code points in those."""
    target, codes = translation.text, {}
    if translation.tagged:
        ours, theirs = translation.tagged
        # A catalogue may have given up the engine's text.
        theirs = ours if target == source != theirs.text else theirs
        translation = translation.moved(_into(ours, source), _into(theirs, target))
        source, target = ours.markup(), theirs.markup()
        codes = {code.original: ours.text[code.start : code.end].strip() for code in ours.codes}
    details = {
        "terms": [
            [term.source, term.targets, term.status, term.start, term.end, *(term.place or ())]
            for term in translation.terms
        ],
        "flags": [note_of(flag, source, target) for flag in translation.flags],
        "unapplied": [[each.source, each.reason] for each in translation.unapplied],
        "codes": {tag: text for tag, text in codes.items() if text},
        "near": [[m.score, m.use, m.source, m.target] for m in translation.matches],
        "memory": translation.origin == "memory",
    }
    # A reviewer's work is kept by this key, and so outlasts a new page for the same units.
    key = xxhash.xxh3_64_hexdigest(f"{file}\n{id}\n{source}".encode(errors="replace"))
    row: dict[str, Any] = {"key": key, "id": id, "source": source, "target": target}
    if translation.confidence is not None:
        row["confidence"] = translation.confidence
    return row | {name: value for name, value in details.items() if value}


def _into(tagged: Segment, text: str) -> Move:
    """From a span of the text to the same words among the tags, or else to an empty one."""
    length = len(text) if tagged.text == text else 0
    return lambda start, end: tagged.markup_span(start, end) if start < end <= length else (0, 0)
