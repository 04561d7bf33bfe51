"""The lines of `raytm document --json`."""

from dataclasses import dataclass, replace
from typing import Self

from raytm.documents.analysis import WordCounts
from raytm.documents.updating.update import Outcome
from raytm.segments.results import Translation

_ACTIONS = "added", "changed", "kept", "removed", "extra"


@dataclass(frozen=True, kw_only=True)
class ReportedUnit(Translation):
    id: str
    source: str


@dataclass(frozen=True)
class FileReport:
    """One file, in one language."""

    input: str
    output: str
    language: str
    stale: bool
    """Whether the output was out of date before the run."""
    counts: dict[str, int]
    """How many units were added, changed, kept and removed, and are only in the output (extra)."""
    units: list[ReportedUnit]
    """Those that were translated, checked or flagged."""
    words: WordCounts | None = None
    """In a dry run, the words to translate by band of match."""

    @classmethod
    def of(cls, done: Outcome, language: str, words: WordCounts | None) -> Self:
        units = [
            ReportedUnit(**vars(replace(translation, tagged=None)), id=id, source=source)
            for id, (source, translation) in done.units.items()
        ]
        counts = {action: done.counts[action] for action in _ACTIONS}
        return cls(str(done.input), str(done.output), language, done.is_stale, counts, units, words)


@dataclass(frozen=True)
class TotalReport:
    """The last line of a language's dry run."""

    language: str
    total: WordCounts
    """The words to translate in all of its files."""
