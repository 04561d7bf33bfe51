"""The terms and flags of each unit after an update: new, checked as it stands, or recorded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from raytm.documents.found import Found
from raytm.documents.record import MEMORY
from raytm.documents.updating.basis import Basis
from raytm.documents.updating.plan import Plan
from raytm.documents.updating.steps import Step
from raytm.segments.results import Flag, Translation

_LASTING = "update", "pairing"
"""The flags that no check can find again. They stay until a person edits the text."""


class Judged(NamedTuple):
    step: int
    id: str
    source: str
    translation: Translation
    is_news: bool
    """Whether no earlier run has reported it as it is now."""


@dataclass(frozen=True)
class Judge:
    plan: Plan
    basis: Basis
    is_thorough: bool
    """Whether every unit is checked and given, and not only those that are new or flagged."""
    saved_in: str

    def units(self, results: Mapping[str, tuple[str, Translation]]) -> Iterator[Judged]:
        """`results` has the new translations."""
        for number, step in enumerate(self.plan.steps):
            if step.is_settled and not (self.is_thorough or (step.entry and step.entry.flags)):
                continue
            source, target = step.source, step.target
            old = step.entry.read_flags() if step.entry and step.is_seen else []
            if source and step.action in ("added", "changed") and source.id in results:
                text, new = results[source.id]
                new = _with(new, *new.flags, self._displaced(step), _followed(step, new))
                yield Judged(number, source.id, text, new, True)
            elif source and target and step.action in ("kept", "carried") and not source.is_value:
                if kept := self._kept(step, source, target, old):
                    is_news = kept[1].flags != old or step.action == "carried"
                    yield Judged(number, source.id, *kept, is_news)
            elif target and step.action == "extra" and not target.is_value:
                is_new = target.is_placed and not step.is_seen
                flag = Flag("extra", "is only in the output, where it stays") if is_new else None
                if (own := _with(Translation(target.segment.text), *old, step.doubt, flag)).flags:
                    yield Judged(number, f"{target.id} of the output", "", own, own.flags != old)

    def _kept(
        self, step: Step, source: Found, target: Found, old: list[Flag]
    ) -> tuple[str, Translation] | None:
        entry = step.entry if step.is_seen else None
        is_due = self.is_thorough or (
            step.is_persons
            and not (
                entry
                and step.action == "kept"
                and entry.terms == self.plan.terms.of(source, target)
            )
        )
        if not (is_due or old or step.failure or step.doubt):
            return None
        if not (source.has_letters or target.has_letters):
            return None
        text, checked = self.basis.check(source, target) if is_due else _as_it_is(source, target)
        if entry and entry.writer == MEMORY:
            checked = replace(checked, origin="memory")
        elif entry:
            checked = replace(checked, matches=entry.read_matches())
        # Of its own translations, raytm knew more when it made them than a check can find.
        if step.is_persons and is_due:
            old = [*checked.flags, *(flag for flag in old if flag.kind in _LASTING)]
        return text, _with(checked, *old, step.failure, step.doubt)

    def _displaced(self, step: Step) -> Flag | None:
        if step.action != "changed" or not step.is_persons or step.is_corrected:
            return None
        return Flag(
            "update", f"its source changed, and a person's translation is saved in {self.saved_in}"
        )


def _followed(step: Step, new: Translation) -> Flag | None:
    """Whoever made the edit may have read this unit too, and found it right."""
    if not (step.follows and step.target) or new.text == step.target.neutral().shown:
        return None
    return Flag("match", f"was translated again, to follow a person's edit of {step.follows}")


def _as_it_is(source: Found, target: Found) -> tuple[str, Translation]:
    return source.neutral().shown, Translation(target.neutral().shown)


def _with(translation: Translation, *flags: Flag | None) -> Translation:
    return replace(translation, flags=[*dict.fromkeys(filter(None, flags))])
