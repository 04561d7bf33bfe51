"""What an update does where a translation has more plural forms than it needs, or fewer."""

from collections.abc import Sequence

from raytm.documents.updating.steps import Step
from raytm.segments.results import Flag

_OUTDATED = Flag("update", "is a plural form of a message whose source has changed")


def settle_forms(steps: Sequence[Step], is_copy: bool) -> None:
    """An output that `is_copy` of its source, as the engine `copy` writes it, needs no more."""
    forms = [
        (step, form)
        for step in steps
        if (unit := step.source or step.target) and (form := unit.details.get("form"))
    ]
    others = {step.source.id: step for step in steps if step.source} if forms else {}
    for step, form in forms:
        if not (other := others.get(form.other)) or other is step or not other.source:
            continue
        is_served = is_copy or bool(other.target and "is_every_form" in other.target.details)
        if step.action == "added" and other.action == "kept" and (form.is_optional or is_served):
            step.action = "ignored"
        elif step.action == "removed" and step.is_persons:
            step.action = "extra"
        is_unrecorded = step.action == "kept" and not (step.entry and step.entry.source)
        has_changed = other.entry and other.entry.source not in ("", other.source.words)
        if has_changed and (step.action == "extra" or is_unrecorded):
            step.doubt = _OUTDATED
