"""Which of people's texts an update would take out of an output."""

from collections import Counter

from raytm.documents.found import Found
from raytm.documents.saved import SavedText
from raytm.documents.updating.composing import Composed
from raytm.documents.updating.plan import Plan
from raytm.documents.updating.steps import Step

_REASONS = {
    "changed": "its source changed",
    "carried": "its source's markup changed",
    "removed": "its source was deleted",
}


def lost_texts(plan: Plan, composed: Composed) -> list[SavedText]:
    """People's texts that the new content does not have. It is read back, and not trusted."""
    new = composed.document

    def written(unit: Found) -> str:
        return unit.segment.text if new.format.is_archive else unit.segment.markup()

    def wording(unit: Found) -> str:
        return "".join(written(unit).split())

    theirs = [(step, step.target) for step in plan.steps if step.is_persons and step.target]
    units = {each.id: each for each in (*new.values, *new.found)} if theirs else {}
    # A translation may have taken over a person's very words, but the next one can drop them.
    for step in (each for each in plan.steps if each.earlier and not each.failure):
        if step.source and (adapted := composed.units.get(step.source.id)):
            units.pop(adapted.id, None)
    # Most texts are still where they were.
    theirs = [(step, old) for step, old in theirs if not _take(units, step, old)]
    present = Counter(map(wording, units.values()))
    lost = list[SavedText]()
    # Of equal texts, those that were meant to stay are the ones that are there.
    for step, old in sorted(theirs, key=lambda each: each[0].action in _REASONS):
        recommented = plan.recommented.get(old.id) if old.is_value else None
        present[words := "".join(recommented.split()) if recommented else wording(old)] -= 1
        is_replaced = step.action == "changed" and not old.is_value
        is_empty = old.is_value and words.endswith(("{}", "[]", ":", ":null"))
        if is_replaced or (present[words] < 0 and not is_empty):
            source = step.source.segment.text if step.source and not step.source.is_value else ""
            reason = _REASONS.get(step.action, "it has no place in the new file")
            reason = "a reviewer corrected it" if step.is_corrected else reason
            lost.append(SavedText((step.source or old).id, reason, source, written(old)))
    return lost


def _take(units: dict[str, Found], step: Step, old: Found) -> bool:
    """Take a kept text out of the new units, if it is there under its own id."""
    now = units.get(old.id)
    if is_there := step.action == "kept" and now is not None and now.whole == old.whole:
        del units[old.id]
    return is_there
