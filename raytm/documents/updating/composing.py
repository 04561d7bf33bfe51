"""The new content of an output: its kept units, and the new translations among them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name

from raytm.documents.document import Document
from raytm.documents.editing import Editor
from raytm.documents.found import Found, words_hash
from raytm.documents.job import Job
from raytm.documents.lineage import Mark, follow, mark_of, sketch_of, structure_of
from raytm.documents.members import Outline, merge_members, with_namespaces
from raytm.documents.pairing import with_target
from raytm.documents.record import END, hash_of
from raytm.documents.updating.plan import Plan
from raytm.documents.updating.rereading import reread
from raytm.documents.updating.splicing import Layout, Splice
from raytm.documents.updating.steps import FRESH
from raytm.formats.inline import TAG
from raytm.segments.results import Translation
from raytm.segments.segment import Segment


@dataclass
class Composed:
    document: Document
    units: dict[str, Found]
    """By the id of each source, its translation as it reads in the new content."""
    results: dict[str, tuple[str, Translation]] = field(default_factory=dict)
    frames: dict[str, str] = field(default_factory=dict)
    """By the id of each source, the hash of the frame that raytm would write before it."""
    is_own: bool = False
    """In an archive, whether all but its units comes from the source."""
    loses_frames: bool = False
    """Whether something of a person's that is no unit may have had no place in it."""


def frames_of(document: Document) -> dict[str, str]:
    """Hashes of what is no unit: by a unit's id what stands before it, and by END the rest."""
    if document.format.is_archive:
        from raytm.documents.updating.grafting import Package

        return {END: Package(document.content, document.found).frame()}
    if document.format.holder:
        return Layout(document.text, document.found).frames()
    return {END: hash_of(document.comments)}


def compose(plan: Plan, translations: Mapping[str, Translation], is_untouched: bool) -> Composed:
    """An output `is_untouched` if no person has changed what lies outside its units."""
    source, target = plan.source, plan.target
    fresh = plan.fresh_members()
    content, job = source.fill({**_kept_answers(plan, fresh), **translations})
    placed = (each for each in source.found if each.is_placed)
    segments = {each.id: job.segments.get(each.id, each.segment) for each in placed}
    known = {words_hash(segment.text) for segment in segments.values()}
    if target and source.format.is_catalogue:
        document = reread(plan, target, _merge(plan, target, job, fresh), known)
        composed = Composed(document, _located(source, segments, document), job.results)
        composed.loses_frames = not target.members and bool(target.comments)
        return composed
    document = source.translation(source.path, content, known)
    composed = Composed(document, _located(source, segments, document), job.results, is_own=True)
    frames = frames_of(document)
    composed.frames = {id: frames.get(each.id, "") for id, each in composed.units.items()}
    composed.frames[END] = frames[END]
    if target:
        content = (
            _graft(plan, target, composed, is_untouched)
            if source.format.is_archive
            else _splice(plan, target, composed)
        )
        known |= {each.words for each in target.found}
        composed.document = source.translation(target.path, content, known)
        for step in plan.steps:
            if step.action == "kept" and step.source and step.target:
                segments[step.source.id] = step.target.segment
        composed.units = _located(source, segments, composed.document, plan)
    return composed


def _kept_answers(plan: Plan, fresh: set[str]) -> dict[str, Translation]:
    """The texts that stay, wherever they may have to be written anew from the source."""
    is_catalogue = plan.source.format.is_catalogue
    # One file may write `a.b` as a key, and the other as a key inside a key.
    parents = {member.parent for member in plan.target.members} if plan.target else set()
    needed = fresh | {member.id for member in plan.source.members if member.parent not in parents}
    return {
        step.source.id: _as_answer(step.source, step.target)
        for step in plan.steps
        if step.source and step.target and step.action in ("kept", "carried")
        if (not is_catalogue or step.source.member in needed) and not step.source.is_value
    }


def _merge(plan: Plan, target: Document, job: Job, fresh: set[str]) -> str:
    source = plan.source
    dropped = [step.target.id for step in plan.steps if step.action == "removed" and step.target]
    if job.editor:
        new = Outline(job.editor, source.members)
    else:
        new = Outline(Editor(job.output), source.outline(job.output).members)
    old = Outline(target.editor(), target.members)
    for member in target.members if plan.recommented else ():
        old.editor.replace(member.start, member.end, plan.recommented.get(member.id))
    text = merge_members(old, new, fresh, dropped, source.format.is_indented)
    return with_namespaces(text, source.text)


def _as_answer(source: Found, target: Found) -> Translation:
    """A text that stays, as a line in the tags of its source."""
    unit = with_target(source.unit(), target.unit())
    tags = {tag for tag, _ in unit.tags} | set(TAG.findall(unit.source.markup()))
    line = TAG.sub(
        lambda tag: tag[0] * (tag[0] in tags), unit.target.markup() if unit.target else ""
    )
    is_final = target.details.get("state", "reviewed") == "reviewed"
    return Translation(line, origin="memory" if is_final else None)


def _located(
    source: Document, segments: Mapping[str, Segment], new: Document, plan: Plan | None = None
) -> dict[str, Found]:
    """Where each unit's translation is, given the segments of those without keys."""
    keyed = {each.id: each for each in (*new.found, *new.values)}
    ours, theirs = ([each for each in side.found if each.is_placed] for side in (source, new))
    for each in *ours, *theirs:
        keyed.pop(each.id, None)
    units = {s.id: keyed[s.id] for s in (*source.found, *source.values) if s.id in keyed}
    texts = (segments[each.id].text for each in ours)
    marks = [
        Mark(words_hash(text), structure_of(each), sketch_of(text))
        for each, text in zip(ours, texts, strict=True)
    ]
    # A person's own paragraph must not pass for a translation that has no words.
    extras = (
        {s.target.words for s in plan.steps if s.action == "extra" and s.target} if plan else set()
    )
    extras -= {mark.hash for mark in marks}
    theirs = [each for each in theirs if each.words not in extras]
    links = follow(marks, [mark_of(each, each.words) for each in theirs])
    return units | {ours[i].id: theirs[j] for i, j, _ in links}


def _splice(plan: Plan, target: Document, composed: Composed) -> bytes:
    new, old = (Layout(each.text, each.found) for each in (composed.document, target))
    frames, units = frames_of(plan.source), composed.units
    steps = [(step, step.target) for step in plan.steps if step.target]
    history = {own.id: step.entry for step, own in steps if step.entry}
    splice = Splice(
        new,
        old,
        {units[s.source.id].id: own.id for s, own in steps if s.source and s.source.id in units},
        {own.id for step, own in steps if step.action in ("kept", "extra")},
        history | ({END: plan.end} if plan.end else {}),
        {own.id: frames[id] for id, own in units.items()} | {END: frames[END]},
        resolve_name(f"raytm.documents.updating.splicing:{plan.source.format.holder}"),
    )
    text = splice.text()
    composed.loses_frames = bool(splice.lost_frames)
    # A page's head names its encoding.
    is_new_head = plan.source.format.has_references and not text.startswith(old.frame(0))
    return (plan.source if is_new_head else target).encode(text)


def _graft(plan: Plan, target: Document, composed: Composed, is_untouched: bool) -> bytes:
    from raytm.documents.updating.grafting import Package, graft

    new, old = (Package(each.content, each.found) for each in (composed.document, target))
    units = composed.units
    ours = [
        (step, units[step.source.id].id)
        for step in plan.steps
        if step.source and step.source.id in units
    ]
    partners = {id: step.target.id for step, id in ours if step.target}
    is_same_frame = not plan.end or plan.end.source_frame == frames_of(plan.source)[END]
    if is_same_frame and not is_untouched:
        fresh = {id for step, id in ours if step.action in FRESH}
        dropped = {
            step.target.id for step in plan.steps if step.action == "removed" and step.target
        }
        content, is_whole = graft(old, new, partners, fresh, dropped, keeps_layout=True)
        if is_whole:
            composed.is_own = False
            return content
    kept = {
        step.target.id for step in plan.steps if step.action in ("kept", "extra") and step.target
    }
    content, _ = graft(new, old, {theirs: id for id, theirs in partners.items()}, kept)
    composed.loses_frames = not is_untouched
    return content
