"""A sentence's translations so far, each one checked, and which of them is the best."""

from dataclasses import dataclass, field

from raytm.checks.assess import Verdict
from raytm.checks.places import Placing
from raytm.checks.source import Source
from raytm.engines.engine import Candidate
from raytm.segments.results import Flag, TokenUsage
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
    shown: Source | None = None
    """What the engine was given, if that told it of any term."""
    forced: frozenset[int] = frozenset()
    """The numbers of the constraints that it did not meet by its own choice."""

    @property
    def placing(self) -> Placing:
        return self.verdict.placing

    @property
    def flags(self) -> list[Flag]:
        # An engine that threw its answer away has said why.
        is_explained = not self.segment.text and any(each.kind == "empty" for each in self.notes)
        return [*dict.fromkeys([*(() if is_explained else self.verdict.flags), *self.notes])]

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Less is better: any words, then the fewest faults, then the fewest flags."""
        flags = self.flags
        others = sum(each.is_fault for each in flags if each.kind not in ("term", "forbidden"))
        terms = len(self.placing.missed) + len(self.placing.forbidden)
        return not self.segment.text, terms + others, len(flags)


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
    usage: TokenUsage | None = None

    def add_usage(self, candidate: Candidate) -> None:
        if candidate.usage:
            self.usage = candidate.usage + self.usage

    @property
    def is_faulty(self) -> bool:
        return not self.best or bool(self.best.placing.violations)
