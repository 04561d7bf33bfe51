"""What can happen to a unit in an update."""

from dataclasses import dataclass
from typing import Literal

from raytm.documents.found import Found
from raytm.documents.record import Entry
from raytm.segments.results import Flag

Action = Literal["added", "changed", "carried", "kept", "removed", "extra", "ignored"]
"""Words that are `carried` stay, and get the source's new markup or key. An `extra` unit has no
source, and stays. One that is `ignored` is neither counted nor written."""
FRESH = "added", "changed", "carried"


@dataclass(slots=True)
class Step:
    action: Action
    source: Found | None
    entry: Entry | None
    target: Found | None
    is_persons: bool
    """Whether the output has a text for it that is not known to be the engine's or a match."""
    doubt: Flag | None = None
    failure: Flag | None = None
    """Set if it keeps an old text only because the engine gave no new one."""
    is_corrected: bool = False
    """Whether it changes only because a reviewer has sent back another text."""
    is_rewritten: bool = False
    """Whether its source and its translation have both changed since the last run."""
    is_settled: bool = False
    """Whether it is kept under a key, and nothing that its line of the record says has changed."""
    earlier: tuple[str, str] | None = None
    """The person's text that it is translated from, after the source of that text."""
    has_new_match: bool = False
    """Whether its source is the same, and the memory has another near match for it."""
    follows: str = ""
    """The id of the near neighbour whose edit is the only reason why it changes."""

    @property
    def is_seen(self) -> bool:
        """Whether the output's text is the one that the record knows."""
        return bool(self.entry and self.target and self.entry.target == self.target.whole)
