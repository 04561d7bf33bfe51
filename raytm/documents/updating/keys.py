"""Following a person's translation when its source gets another key."""

import re
from collections import defaultdict

from raytm.documents.found import Found
from raytm.documents.updating.steps import Step
from raytm.segments.results import Flag

_LAST_NAME = re.compile(r"[^./|]*\Z")


def follow_new_keys(steps: list[Step]) -> None:
    """Keys are renamed, nested and renumbered. A source that left one key takes its text along."""
    due = [step for step in steps if step.action != "kept" and _has_other_source(step)]
    left = defaultdict[str, list[Found]](list)
    for step in due:
        # An edit under a key that stays may have been made for its new source.
        is_known = step.action == "removed" or (step.action == "changed" and step.is_seen)
        if is_known and step.is_persons and step.entry and step.target:
            left[step.entry.source].append(step.target)
    moves = [
        (step, old)
        for step in due
        if step.source and (old := _choose(left.get(step.source.words, []), step.source))
    ]
    moved = {old.id for _, old in moves}
    for step in due:
        if step.target and step.target.id in moved:
            step.is_persons = False
    for step, old in moves:
        if step.is_persons:
            steps.append(Step("removed", None, step.entry, step.target, True))
        step.action, step.entry, step.target, step.is_persons = "carried", None, old, True
        step.doubt = Flag("update", f"has the translation that was under {old.id}")


def _has_other_source(step: Step) -> bool:
    """Whether it is a text with a key, under which a source has come, gone or changed."""
    unit = step.source or step.target
    if not unit or unit.is_value or unit.is_placed or "is_data" in unit.details:
        return False
    if step.action == "changed":
        return not step.entry or step.entry.source != unit.words
    return step.action in ("added", "removed")


def _choose(texts: list[Found], source: Found) -> Found | None:
    """Of several translations of one source, that whose key ends as the new one does."""
    # The forms of a plural share a source, and none can stand for another.
    texts = [each for each in texts if _counts(each) == _counts(source)]
    if len({each.whole for each in texts}) > 1:
        name = _LAST_NAME.findall(source.id)[0]
        texts = [each for each in texts if _LAST_NAME.findall(each.id)[0] == name]
    return texts[0] if len({each.whole for each in texts}) == 1 else None


def _counts(unit: Found) -> tuple[int, ...] | None:
    return form.counts if (form := unit.details.get("form")) else None
