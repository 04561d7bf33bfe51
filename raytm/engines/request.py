"""What an engine is asked: a source, and what this one translation of it must heed."""

from dataclasses import dataclass, fields
from typing import Any, Self

from raytm.checks.source import Source


@dataclass(frozen=True, slots=True)
class Feedback:
    answer: str
    faults: tuple[str, ...]


@dataclass(frozen=True)
class Request(Source):
    """An engine gets only those of these fields that its abilities say it reads."""

    prefix: str = ""
    """The words that the translation must start with."""
    banned: tuple[str, ...] = ()
    """What an earlier translation wrote, and the next one must not."""
    examples: tuple[tuple[str, str], ...] = ()
    """The memory's closest sources, each with its translation."""
    feedback: tuple[Feedback, ...] = ()
    """The engine's earlier answers that failed, oldest first."""

    @classmethod
    def of(cls, source: Source, **changes: Any) -> Self:
        return cls(**{each.name: getattr(source, each.name) for each in fields(source)} | changes)
