"""The lines of the record after an update."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import xxhash

from raytm.documents.found import Found
from raytm.documents.lineage import sketch_of, structure_of
from raytm.documents.record import END, ENGINE, MEMORY, NOBODY, PERSON, Entry, as_field, key_of
from raytm.documents.updating.composing import Composed
from raytm.documents.updating.plan import Plan, has_failed
from raytm.documents.updating.steps import Step
from raytm.segments.results import Flag


def content_hash(content: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(content)[:12]


def entries_of(
    plan: Plan,
    composed: Composed,
    source_frames: Mapping[str, str],
    flags: Mapping[int, Sequence[Flag]],
    engine: str,
) -> Iterator[Entry]:
    """`flags` has the new ones by the number of their step."""
    placed = dict[str, Entry]()
    extras = dict[str, str]()
    for number, step in enumerate(plan.steps):
        if step.action == "extra" and step.target:
            extras[step.target.whole] = as_field(flags.get(number, ()))
        if (source := step.source) is None or step.action == "ignored":
            continue
        target = composed.units.get(source.id)
        is_same = step.entry and target and step.entry.target == target.whole
        is_whole = step.entry and (step.entry.wording or source.is_value)
        if step.is_settled and step.entry and is_same and is_whole and number not in flags:
            yield step.entry
            continue
        entry = _entry(step, source, target, plan, composed, engine)
        entry = entry if source.is_value else _with_texts(entry, step, source, plan, composed)
        if number in flags and not step.failure:
            entry = entry._replace(flags=as_field(flags[number]))
        if not source.is_placed:
            yield entry
            continue
        old_frame = step.entry.target_frame if step.entry else source_frames.get(source.id, "")
        placed[source.id] = _with_place(entry, source, target)._replace(
            source_sketch=sketch_of(source.segment.text),
            source_frame=source_frames.get(source.id, ""),
            target_frame=composed.frames.get(source.id, old_frame),
        )
    followers = dict[str, list[Entry]]()
    for last, each in _own_units(composed) if placed or extras else ():
        flagged = extras.get(each.whole, "")
        if each.is_placed:
            entry = Entry("", "", each.whole, PERSON, flags=flagged)
            followers.setdefault(last, []).append(_with_place(entry, each, each))
        elif flagged:
            yield Entry(key_of(each.id), "", each.whole, PERSON, flags=flagged)
    ordered = followers.get("", [])
    for source in plan.source.found:
        if source.id in placed:
            ordered += placed[source.id], *followers.get(source.id, ())
    counts, after = Counter[str](), ""
    for entry in ordered:
        counts[words := entry.source or entry.target] += 1
        yield entry._replace(key=(key := f"{words}.{counts[words]}"), after=after)
        after = key
    yield _end(plan, composed, source_frames[END])


def _own_units(composed: Composed) -> Iterator[tuple[str, Found]]:
    """Each unit that only the output has, with the id of the source whose text it follows."""
    taken, last = {each.id: id for id, each in composed.units.items()}, ""
    for each in composed.document.found:
        if each.id not in taken:
            yield last, each
        elif each.is_placed:
            last = taken[each.id]


def _entry(
    step: Step, source: Found, target: Found | None, plan: Plan, composed: Composed, engine: str
) -> Entry:
    old, whole = step.entry, target.whole if target else ""
    key, codes = key_of(source.id), source.whole if source.whole != source.words else ""
    if step.failure:
        # With what was recorded of its old text, it is due again.
        failed = Entry(key, source.words, whole, PERSON)
        if old and step.is_persons:
            failed = failed._replace(source=old.source, codes=old.codes)
        elif old:
            failed = Entry(key, old.source, whole, *old[3:8])
        return failed
    terms = plan.terms.of(source, target)
    if step.action in ("kept", "carried"):
        is_seen = step.is_seen
        is_known = is_seen or not step.is_persons
        writer, engine = (old.writer, old.engine) if old and is_known else (PERSON, "")
        flags = old.flags if old and is_seen else ""
        return Entry(key, source.words, whole, writer, engine, terms, codes, flags)
    if not (result := composed.results.get(source.id)):
        return Entry(key, source.words, whole, ENGINE, codes=codes)
    writer = NOBODY if has_failed(result[1]) else MEMORY if result[1].origin else ENGINE
    # A reviewer's text stays when the engine changes, and when the file is no longer given.
    engine = "" if writer == MEMORY and source.id in plan.answers else engine
    return Entry(key, source.words, whole, writer, engine, terms, codes)


def _with_texts(entry: Entry, step: Step, source: Found, plan: Plan, composed: Composed) -> Entry:
    """With what a later run needs to build on a person's text, or to show a near match."""
    old = step.entry
    wording = old.wording if old and step.failure else key_of(source.segment.text)
    if entry.writer != ENGINE:
        return entry._replace(wording=wording)
    if old and step.action in ("kept", "carried"):
        return entry._replace(
            near=old.near, wording=wording, earlier=old.earlier, matches=old.matches
        )
    result = composed.results.get(source.id)
    return entry._replace(
        near=plan.terms.near(source),
        wording=wording,
        earlier=json.dumps(step.earlier) if step.earlier else "",
        matches=as_field(result[1].matches if result else ()),
    )


def _with_place(entry: Entry, unit: Found, target: Found | None) -> Entry:
    sketch, words = (sketch_of(target.segment.text), target.words) if target else ("", "")
    return entry._replace(structure=structure_of(unit), target_sketch=sketch, target_words=words)


def _end(plan: Plan, composed: Composed, frame: str) -> Entry:
    """Only an archive's line has hashes of whole files, since git does not merge those anyway."""
    old = plan.end or Entry(END, "-", "", PERSON, target_frame=frame)
    written = composed.frames.get(END, old.target_frame)
    if not plan.source.format.is_archive:
        return Entry(END, "-", "-", ENGINE, source_frame=frame, target_frame=written)
    output = content_hash(composed.document.content) if composed.is_own else "-"
    return Entry(END, content_hash(plan.source.content), output, ENGINE, source_frame=frame)
