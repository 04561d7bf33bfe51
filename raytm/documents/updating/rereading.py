"""Reading an updated catalogue back, without parsing the stretches that are there as they were."""

from collections.abc import Collection, Iterator
from itertools import groupby

from raytm.documents.document import Document
from raytm.documents.formats import FORMATS
from raytm.documents.members import Member
from raytm.documents.updating.plan import Plan

_STRETCH_MEMBERS, _MOST_MISSES = 100, 200
"""A new member spoils one stretch, and each search that fails reads the rest of the text."""


def reread(plan: Plan, old: Document, text: str, known: Collection[str]) -> Document:
    """The new text as a document, of which only the content and the units are whole."""
    settled = {
        step.target.id: step.target
        for step in plan.steps
        if step.is_settled and step.target and not step.target.is_value
    }
    parts, skipped, done, misses = list[str](), set[str](), 0, 0
    # An alias in YAML needs its anchor, wherever that is.
    for *members, last in () if old.format is FORMATS["yaml"] else _stretches(old, settled):
        # The last one stays, and so shows that they are still in their parent.
        stretch = old.text[members[0].start : last.start]
        if (at := text.find(old.text[members[0].start : last.end], done)) >= 0:
            parts.append(text[done:at])
            skipped.update(member.id for member in members)
            done = at + len(stretch)
        elif (misses := misses + 1) > _MOST_MISSES:
            break
    new = plan.source.translation(old.path, old.encode("".join(parts) + text[done:]), known)
    if any(member.id in skipped for member in new.members):
        # A key that a file has twice is numbered by its place.
        return plan.source.translation(old.path, old.encode(text), known)
    new.content = old.encode(text)
    new.found += (unit for id, unit in settled.items() if id in skipped)
    return new


def _stretches(document: Document, settled: Collection[str]) -> Iterator[list[Member]]:
    """Runs of two or more members that stand side by side, and have not changed."""
    runs = groupby(document.members, lambda member: (member.id in settled, member.parent))
    for run in ([*run] for (is_settled, _), run in runs if is_settled):
        starts = range(0, len(run) - 1, _STRETCH_MEMBERS)
        yield from (run[at : at + _STRETCH_MEMBERS] for at in starts)
