"""What a request wants, in any protocol."""

from collections.abc import Sequence
from dataclasses import dataclass

from raytm.translation.modes import Mode


@dataclass(frozen=True)
class Order:
    owner: str
    """Whose glossaries and documents it may see."""
    source: str | None
    target: str | None
    glossaries: Sequence[str] = ()
    terms: Mode | None = None
    beam: int | None = None
