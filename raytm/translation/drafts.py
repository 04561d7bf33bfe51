"""A sentence's translations so far, each one assessed, and which of them is the best."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from raytm.checks.assess import Verdict
from raytm.checks.places import Placing
from raytm.checks.source import Constraint, Source
from raytm.engines.engine import Candidate, Strategy
from raytm.engines.request import Request
from raytm.segments.results import Flag, MatchUse, TokenUsage, UnappliedTerm
from raytm.segments.segment import Segment


@dataclass(frozen=True)
class Attempt:
    """A candidate that has been assessed."""

    segment: Segment
    """It has codes only if the engine wrote markup."""
    verdict: Verdict
    candidate: Candidate
    notes: tuple[Flag, ...] = ()
    """The flags that the two texts alone would not show, since they come from how it was made."""
    shown: Request | None = None
    """What the engine was given, if that told it of any term."""
    forced: frozenset[int] = frozenset()
    """The numbers of the constraints that it did not meet by its own choice."""
    conjugated: frozenset[int] = frozenset()
    """The numbers of the verbs that were given the form of the model's own."""

    @property
    def placing(self) -> Placing:
        return self.verdict.placing

    @cached_property
    def flags(self) -> list[Flag]:
        # An engine that threw its answer away has said why.
        is_explained = not self.segment.text and any(each.kind == "empty" for each in self.notes)
        return [*dict.fromkeys([*(() if is_explained else self.verdict.flags), *self.notes])]

    @property
    def faults(self) -> int:
        others = (each.is_fault for each in self.flags if each.kind not in ("term", "forbidden"))
        return len(self.placing.missed) + len(self.placing.forbidden) + sum(others)

    @property
    def is_incomplete(self) -> bool:
        return any(f.is_fault and f.kind in ("omission", "length") for f in self.flags)

    @property
    def is_spoilt(self) -> bool:
        """Whether it is no whole translation, so that its words show nothing of the source's."""
        return not self.segment.text or self.is_incomplete or self.is_copy

    @property
    def is_copy(self) -> bool:
        return any(each.kind == "untranslated" for each in self.flags)

    @property
    def rank(self) -> tuple[int, ...]:
        """Less is better. To leave the source as it is would be worse than to miss a term."""
        violations = self.placing.violations
        return not self.segment.text, self.is_copy, violations, self.faults, len(self.flags)


@dataclass
class Draft:
    """A source segment on its way through the passes."""

    given: Source
    source: Source
    """The same, in the capitals that the engine is shown."""
    first: Attempt | None = None
    """What the engine wrote before any repair."""
    best: Attempt | None = None
    missed: set[int] = field(default_factory=set)
    """The constraints that the engine's own choice did not meet, in any pass."""
    deferred: set[int] = field(default_factory=set)
    """The verbs, of which the engine is not to be told until their own repair has failed."""
    asked: set[tuple[Request, Strategy]] = field(default_factory=set)
    """What its repairs have asked the engine."""
    unapplied: list[UnappliedTerm] = field(default_factory=list)
    usage: TokenUsage | None = None
    match_use: MatchUse = "unused"

    def add_usage(self, candidate: Candidate) -> None:
        if candidate.usage:
            self.usage = candidate.usage + self.usage

    def amend(self, index: int, **changes: object) -> None:
        """Change a constraint, once the engine's own translation has shown more of it."""

        def amended(source: Source) -> Source:
            constraints: list[Constraint] = [*source.constraints]
            constraints[index] = replace(constraints[index], **changes)  # type: ignore[arg-type]
            return replace(source, constraints=tuple(constraints))

        self.given, self.source = amended(self.given), amended(self.source)

    @property
    def is_faulty(self) -> bool:
        """Whether it violates a constraint that the engine may be told of."""
        if not self.best:
            return True
        return bool(self.best.placing.unwanted or set(self.best.placing.missed) - self.deferred)
