"""A translated document against its source: a row for each unit, and what only one of them has."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from raytm.core.errors import InputError
from raytm.core.storage import is_remote
from raytm.documents.document import Document, read_content
from raytm.documents.formats import format_of
from raytm.documents.found import Found, PluralForm
from raytm.documents.lineage import Trace, Unaligned, trace
from raytm.documents.pairing import with_target
from raytm.documents.parallel import BILINGUAL_FORMATS
from raytm.documents.record import Entry, Record
from raytm.formats.bilingual import read_rows
from raytm.formats.inline import TAG
from raytm.formats.rows import BilingualFile, Row
from raytm.segments.markup import read_markup
from raytm.segments.units import Unit

Standing = Literal["paired", "doubtful", "stale", "missing", "extra", "mislabelled"]
"""The record shows that a `stale` unit was translated from an earlier source."""
_FORM_NUMBER = re.compile(r"\[\d+\]\Z")


class Compared(NamedTuple):
    row: Row
    """It has the source's id. A missing unit has no target, and an extra one no source."""
    standing: Standing = "paired"
    unit: Unit | None = None
    """The source's unit with its target, in any format but PO and XLIFF."""
    is_own: bool = False
    """Whether the record shows that raytm wrote the translation, and nobody has changed it."""
    fault: str | None = None
    """Why a program could not use the translation, by the syntax of its catalogue."""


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
    ours, theirs = _Side.of(original), _Side.of(translation)
    units = [*_with_further_forms(ours, theirs)]
    try:
        links = _links(original, translation, entries)
    except Unaligned:
        raise UnlikeSource(
            f"{target} differs too much from {source} for their units to be paired.\n"
            "Check that it is the translation of this version of the source."
        ) from None
    compared = []
    for number, (unit, own) in enumerate(units, 1):
        row = Row(number, ours.shown[own], "", id=unit.id, context=unit.context, limit=unit.limit)
        if (
            form := ours.forms.get(unit.id) or theirs.forms.get(unit.id)
        ) and form.other in ours.units:
            row = _as_form(row, unit, form, ours.units[form.other])
        line = unit.source.markup()
        if (link := links.get(unit.id)) is None:
            compared += [Compared(row, "missing", unit)] * bool(line.strip())
            continue
        paired = with_target(unit, theirs.units[link.id])
        text = paired.target.markup() if paired.target else ""
        tagged = (line, text) if TAG.search(line + text) else None
        row = row._replace(target=theirs.shown[link.id], tagged=tagged)
        compared.append(Compared(row, link.standing, paired, link.is_own, link.fault))
    taken = {links[unit.id].id for unit, _ in units if unit.id in links}
    for number, id in enumerate((id for id in theirs.units if id not in taken), len(units) + 1):
        compared.append(Compared(Row(number, "", theirs.shown[id], id=id), "extra"))
    if translation.is_mislabelled:
        compared.append(Compared(Row(0, "", "", id="its locale"), "mislabelled"))
    return compared


class _Link(NamedTuple):
    id: str
    """That of the translation's unit."""
    standing: Standing
    is_own: bool
    fault: str | None


def _links(source: Document, target: Document, entries: list[Entry]) -> dict[str, _Link]:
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
        link = _Link(each.target.id, standing, is_own or whole in written, each.target.fault)
        links[(each.source or each.target).id] = link
    # A form that only the target's language has was written for the same source as the others.
    for each in traces:
        form = each.target.details.get("form") if each.target and not each.entry else None
        if each.target and form and (other := links.get(form.other)) and other.standing == "stale":
            id = (each.source or each.target).id
            links |= {id: links[id]._replace(standing="stale")} if id in links else {}
    return links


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
    forms: dict[str, PluralForm]
    undivided: set[str]
    """The ids of the texts that each serve for a whole plural."""

    @classmethod
    def of(cls, document: Document) -> "_Side":
        found = document.found
        shown = (f.neutral().shown if f.segment.codes else f.segment.text.strip() for f in found)
        units = {each.id: each.unit() for each in found}
        forms = {each.id: each.details["form"] for each in found if "form" in each.details}
        undivided = {each.id for each in found if "is_every_form" in each.details}
        return cls(units, dict(zip(units, shown, strict=True)), forms, undivided)


def _with_further_forms(ours: _Side, theirs: _Side) -> Iterator[tuple[Unit, str]]:
    """The source's units, each with the id of its text. The form `other` stands for any more."""
    further = defaultdict[str, list[str]](list)
    for id, form in theirs.forms.items():
        further[form.other] += [id] * (id not in ours.units)
    for id, unit in ours.units.items():
        yield from ((replace(unit, id=each), id) for each in further.get(id, ()))
        own = ours.forms.get(id)
        if id in theirs.units or not (own and (own.is_optional or own.other in theirs.undivided)):
            yield unit, id


def _as_form(row: Row, unit: Unit, form: PluralForm, other: Unit) -> Row:
    own, plural = unit.source.markup(), other.source.markup()
    sources = [plural] * (own != plural)
    if form.counts and max(form.counts) <= 2:
        # The form for one number may spell it.
        fields = [code.original for code in read_markup(plural).codes if code.is_placeholder]
        spellings = [str(form.counts[-1])] + [""] * (form.counts == (0,))
        sources += [own.replace(field, each, 1) for field in fields for each in spellings]
    return row._replace(numbers=form.counts, other_sources=tuple(dict.fromkeys(sources)))


def _bilingual(source: BilingualFile, target: BilingualFile) -> Iterator[Compared]:
    """The translated file has its own sources, which may have been changed or left out."""

    def key(row: Row) -> tuple[str, str]:
        return _FORM_NUMBER.sub("", row.id) if row.numbers else row.id, row.source

    ours, theirs = (
        [row for row in read_rows(file) if row.source.strip()] for file in (source, target)
    )
    known = {key(row): row.limit for row in ours}
    found = {key(row) for row in theirs}
    plurals = {key(row)[0] for row in theirs if row.numbers and key(row) in known}
    for row in theirs:
        if row.status != "do-not-translate":
            row = row._replace(limit=known.get(key(row)) or row.limit)
            yield Compared(row, "paired" if key(row) in known else "extra")
    for row in ours:
        is_there = key(row) in found or (row.numbers and key(row)[0] in plurals)
        if not is_there and row.status != "do-not-translate":
            yield Compared(row._replace(target="", tagged=None), "missing")
