"""A source segment, with what its translation must hold."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from raytm.glossary.entries import Entry
from raytm.languages.morphology.base import Number
from raytm.languages.word_classes import WordClass
from raytm.segments.results import UnappliedTerm
from raytm.segments.segment import PlaceholderKind, Segment


@dataclass(frozen=True, slots=True)
class Constraint:
    """A span of the source, and what must stand for it. A placeholder is its own target."""

    entry: Entry
    start: int
    end: int
    targets: tuple[str, ...]
    """The entry's targets with this occurrence's capitals."""
    kind: Literal["term"] | PlaceholderKind = "term"
    plural: str | None = None
    """The first target's plural, if this occurrence is one."""
    number: Number | None = None
    """That of this occurrence, where a translation should keep it."""
    word_class: WordClass | None = None
    """That of this occurrence, if its sentence shows it."""
    is_doubtful: bool = False
    """Whether the words may be of another class than the entry, which a model can then tell."""
    is_given: bool = False
    """Whether a user pointed at these very words, and so settled their class and their sense."""
    shown: Literal["source", "target", "name"] = "source"
    """What the engine reads at its span. For `name`, it hides the target behind one."""
    numbers: tuple[int, ...] = ()
    """If it is a count, the numbers that select the wanted plural form, best first."""

    @property
    def is_required(self) -> bool:
        return bool(self.targets) and not self.entry.advisory

    @property
    def spellings(self) -> tuple[str, ...]:
        """What to ask the model for. The first goes in the tag."""
        return (self.plural, *self.targets) if self.plural else self.targets

    def at(self, start: int, end: int) -> Self:
        return replace(self, start=start, end=end)


@dataclass(frozen=True)
class Source(Segment):
    constraints: tuple[Constraint, ...] = ()
    """From left to right. One that has no known place in the text is empty, and comes last."""
    unapplied: tuple[UnappliedTerm, ...] = ()
    is_continuation: bool = False
    is_continued: bool = False
    """Whether its sentence has a part before it, and a part after it."""
    blacklist: tuple[str, ...] = ()
    """What the glossary forbids in every translation."""
    match: "Precedent | None" = None


@dataclass(frozen=True)
class Precedent:
    """A near match: an older source, with its terms and fields, and a person's translation."""

    source: Source
    target: str
    """Plain text."""
    score: int
