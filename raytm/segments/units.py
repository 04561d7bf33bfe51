"""A unit: one translatable thing in a file, which keeps its identity when its words change."""

from dataclasses import dataclass
from typing import Literal

from raytm.segments.segment import Segment

State = Literal["untranslated", "draft", "reviewed", "locked"]


@dataclass(frozen=True)
class Unit:
    id: str
    """Its key, its XLIFF id, its slide, cell or cue, or its place in the document."""
    source: Segment
    target: Segment | None = None
    context: str = ""
    """What tells it from another with the same source, as PO's msgctxt does."""
    state: State = "untranslated"
    notes: tuple[str, ...] = ()
    limit: int | None = None
    """The most characters that its translation may have."""
    structure: str = ""
    """What it is, such as a heading or a cell, if its id is only a place. A key needs none."""
    tags: tuple[tuple[str, str], ...] = ()
    """Each neutral tag of its source, with the markup that the tag stands for."""
    neighbours: tuple[str, str] | None = None
    """The plain sources before it and after it in its file, if a list leaves units out."""
    earlier: tuple[str, str] | None = None
    """The source that it had, and a person's translation of that, as lines. It is a near match."""
