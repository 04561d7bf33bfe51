"""What the translator gives back for a line."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["exact", "inflected", "forced", "missed"]


@dataclass(frozen=True)
class Term:
    """An occurrence of a term in the source line, and what became of it."""

    source: str
    targets: list[str]
    start: int
    end: int
    status: Status
    translation: str | None
    """Its words in the translation."""


@dataclass(frozen=True)
class Flag:
    """A reason for someone to read the line."""

    kind: Literal["term", "forbidden", "placeholder", "number", "length"]
    message: str


@dataclass(frozen=True)
class Translation:
    text: str
    terms: list[Term] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    error: str | None = None
    """Why the line was not translated."""

    def __str__(self) -> str:
        return self.text
