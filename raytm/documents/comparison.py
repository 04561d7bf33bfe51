"""A translated document against its source: a row for each unit, and what only one of them has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from raytm.core.errors import InputError
from raytm.core.storage import is_remote
from raytm.documents.document import Document, read_content
from raytm.documents.formats import format_of
from raytm.documents.job import CATEGORIES, Found
from raytm.documents.lineage import Trace, Unaligned, trace
from raytm.documents.pairing import with_target
from raytm.documents.parallel import BILINGUAL_FORMATS
from raytm.documents.record import Entry, Record
from raytm.formats.bilingual import read_rows
from raytm.formats.inline import TAG
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.cldr import plural_category
from raytm.languages.language import Language
from raytm.languages.plurals import Numbers
from raytm.segments.markup import read_markup
from raytm.segments.units import Unit

Standing = Literal["paired", "doubtful", "stale", "missing", "extra"]
"""The record shows that a `stale` unit was translated from an earlier source."""
_PLURAL_ID = re.compile(rf"(.*[_.\[])({'|'.join(CATEGORIES)})(\]?)", re.DOTALL)
_FORM_NUMBER = re.compile(r"\[\d+\]\Z")


class Compared(NamedTuple):
    row: Row
    """It has the source's id. A missing unit has no target, and an extra one no source."""
    standing: Standing = "paired"
    unit: Unit | None = None
    """The source's unit with its target, in any format but PO and XLIFF."""
    is_own: bool = False
    """Whether the record shows that raytm wrote the translation, and nobody has changed it."""


class UnlikeSource(InputError):
    """Both files are sound, but one does not seem to be the translation of the other."""


def compare_documents(
    source: Path,
    target: Path,
    languages: tuple[str, str],
    format: str | None = None,
    encoding: str | None = None,
    *,
    drafts: bool = True,
) -> list[Compared]:
    """In the source's order, and then the extra units."""
    formats = [format_of(path, format) for path in (source, target)]
    if formats[0] != formats[1]:
        raise InputError(
            f"{source} is {formats[0]}, and {target} is {formats[1]}.\n"
            "Give a source and a translation of one format."
        )
    if formats[0] in BILINGUAL_FORMATS:
        file = BilingualFile(target, *languages, encoding=encoding, whole=True, drafts=drafts)
        return [*_bilingual(replace(file, path=source, drafts=True), file)]
    original = Document(source, languages, format, encoding)
    entries = [] if is_remote(target) else Record.of(target).entries
    known = {entry.target_words for entry in entries if entry.target_words}
    translation = original.translation(target, read_content(target, original.format), known)
    ours, theirs, language = _Side.of(original), _Side.of(translation), Language.of(languages[1])
    units = [*_with_plural_forms(ours, theirs, language)]
    try:
        links = _links(units, original, translation, entries)
    except Unaligned:
        raise UnlikeSource(
            f"{target} differs too much from {source} for their units to be paired.\n"
            "Check that it is the translation of this version of the source."
        ) from None
    compared = []
    for number, unit in enumerate(units, 1):
        row = _with_form(Row(number, "", "", id=unit.id, context=unit.context), ours, language)
        row = row._replace(source=ours.shown[unit.id if unit.id in ours.units else _other(unit.id)])
        line = unit.source.markup()
        if (link := links.get(unit.id)) is None:
            compared += [Compared(row, "missing", unit)] * bool(line.strip())
            continue
        paired = with_target(unit, theirs.units[link.id])
        text = paired.target.markup() if paired.target else ""
        tagged = (line, text) if TAG.search(line + text) else None
        row = row._replace(target=theirs.shown[link.id], tagged=tagged)
        compared.append(Compared(row, link.standing, paired, link.is_own))
    taken = {link.id for link in links.values()}
    for number, id in enumerate((id for id in theirs.units if id not in taken), len(units) + 1):
        compared.append(Compared(Row(number, "", theirs.shown[id], id=id), "extra"))
    return compared


class _Link(NamedTuple):
    id: str
    """That of the translation's unit."""
    standing: Standing
    is_own: bool = False


def _links(
    units: list[Unit], source: Document, target: Document, entries: list[Entry]
) -> dict[str, _Link]:
    """By the id of each source that has a translation. They are paired as an update pairs them."""
    links = dict[str, _Link]()
    written = {entry.target for entry in entries if not entry.is_persons and entry.structure}
    traces = trace(source.found, entries, target.found)
    partial = set(_partial(traces, source.found, target.found))
    for each in traces:
        if not (each.target and (each.source or not each.target.is_placed)):
            continue
        entry, whole = each.entry, each.target.whole
        seen = entry if entry and entry.target == whole else None
        is_own = bool(seen and not seen.is_persons)
        is_guess = bool(seen and any(flag.kind == "pairing" for flag in seen.read_flags()))
        is_stale = each.source and entry and entry.source not in ("", each.source.words)
        is_doubtful = each.is_doubtful or is_guess or each.target.id in partial
        standing: Standing = "stale" if is_stale else "doubtful" if is_doubtful else "paired"
        link = _Link(each.target.id, standing, is_own or whole in written)
        links[(each.source or each.target).id] = link
    # A form that only the target's language has was written for the same source as the others.
    for id in links.keys() - {each.id for each in source.found}:
        if (other := links.get(_other(id))) and other.standing == "stale":
            links[id] = links[id]._replace(standing="stale")
    return {unit.id: links[unit.id] for unit in units if unit.id in links}


def _partial(traces: list[Trace], sources: list[Found], targets: list[Found]) -> Iterator[str]:
    """The ids of translations that would fit better with a lone neighbour of either side.

    A translator who splits a paragraph or joins two leaves a pair that is only half right.
    """
    pairs = [(t.source, t.target) for t in traces if t.source and t.target and t.source.is_placed]
    totals = [sum(len(pair[side].segment.text) for pair in pairs) for side in (0, 1)]
    for side, units in enumerate((sources, targets)):
        paired = {pair[side].id: pair for pair in pairs}
        for one, other in pairwise(units):
            for unit, lone in (one, other), (other, one):
                is_alike = unit.details.get("structure") == lone.details.get("structure")
                if (pair := paired.get(unit.id)) and lone.id not in paired and is_alike:
                    own, opposite = len(unit.segment.text), len(pair[1 - side].segment.text)
                    # The other pairs say how long a translation is, and a few say little.
                    ratio = (totals[side] - own + 20) / (totals[1 - side] - opposite + 20)
                    if own + len(lone.segment.text) / 2 < opposite * ratio:
                        yield pair[1].id


@dataclass(frozen=True)
class _Side:
    units: dict[str, Unit]
    shown: dict[str, str]
    """Each unit's text as a reader sees it, with no tags."""

    @classmethod
    def of(cls, document: Document) -> "_Side":
        found = document.found
        shown = (f.neutral().shown if f.segment.codes else f.segment.text.strip() for f in found)
        units = {each.id: each.unit() for each in found}
        return cls(units, dict(zip(units, shown, strict=True)))


def _other(id: str) -> str:
    """The id of the form `other`, if this one is named as a plural form is."""
    form = _PLURAL_ID.fullmatch(id)
    return f"{form[1]}other{form[3]}" if form else ""


def _with_plural_forms(ours: _Side, theirs: _Side, language: Language) -> Iterator[Unit]:
    """The source's units, with the forms of the target's language in place of its own."""
    counts = _counts(language)
    for id, unit in ours.units.items():
        form = _PLURAL_ID.fullmatch(id)
        if not form or _other(id) not in ours.units:
            yield unit
            continue
        names = {name: f"{form[1]}{name}{form[3]}" for name in CATEGORIES}
        # A category that is only called `other` is no plural, unless another form stands by it.
        is_plural = form[1].endswith(("_", "[")) or names["one"] in ours.units
        if form[2] == "other" and is_plural:
            for name, new in names.items():
                is_wanted = name in counts or new in theirs.units
                if is_wanted and new not in ours.units:
                    yield replace(unit, id=new)
        if form[2] in (*counts, "zero", "other") or id in theirs.units or not is_plural:
            yield unit


def _with_form(row: Row, ours: _Side, language: Language) -> Row:
    form = _PLURAL_ID.fullmatch(row.id)
    if not form or (other := ours.units.get(_other(row.id))) is None:
        return row
    numbers, plural = _counts(language).get(form[2], ()), other.source.markup()
    sources = [plural] * (form[2] != "other")
    fields = [code.original for code in read_markup(plural).codes if code.is_placeholder]
    if form[2] in CATEGORIES[:3] and fields and max(numbers, default=0) <= 2:
        # The form for one number may spell it.
        own = ours.units.get(row.id, other).source.markup()
        sources += [own.replace(field, str(CATEGORIES.index(form[2])), 1) for field in fields]
    return row._replace(numbers=numbers, other_sources=tuple(dict.fromkeys(sources)))


@cache
def _counts(language: Language) -> dict[str, Numbers]:
    """The counts below 200 of each plural category that has any."""
    categories = [plural_category(number, language, False) for number in range(200)]
    return {c: tuple(n for n, own in enumerate(categories) if own == c) for c in set(categories)}


def _bilingual(source: BilingualFile, target: BilingualFile) -> Iterator[Compared]:
    """The translated file has its own sources, which may have been changed or left out."""

    def key(row: Row) -> tuple[str, str]:
        return _FORM_NUMBER.sub("", row.id) if row.numbers else row.id, row.source

    ours, theirs = (
        [row for row in read_rows(file) if row.source.strip()] for file in (source, target)
    )
    known = set(map(key, ours))
    found = {key(row) for row in theirs}
    plurals = {key(row)[0] for row in theirs if row.numbers and key(row) in known}
    for row in theirs:
        if row.status != "do-not-translate":
            yield Compared(row, "paired" if key(row) in known else "extra")
    for row in ours:
        is_there = key(row) in found or (row.numbers and key(row)[0] in plurals)
        if not is_there and row.status != "do-not-translate":
            yield Compared(row._replace(target="", tagged=None), "missing")
