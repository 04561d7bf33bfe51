"""What the translator gives back for a line."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, field, replace
from operator import add
from typing import Literal, Self, get_args

from pydantic.json_schema import SkipJsonSchema

from raytm.segments.segment import Segment

Status = Literal["exact", "inflected", "forced", "missed"]
MatchUse = Literal["substituted", "mended", "example", "unused"]
_AlwaysFault = Literal[
    "term",
    "forbidden",
    "placeholder",
    "number",
    "quantity",
    "empty",
    "untranslated",
    "length",
    "missing",
]
Kind = Literal[
    _AlwaysFault,
    "negation",
    "repetition",
    "omission",
    "addition",
    "character",
    "grammar",
    "unlikely",
    "glossary",
    "inconsistent",
    "match",
    "extra",
    "pairing",
    "update",
]


Move = Callable[[int, int], tuple[int, int]]
"""From a span of one text to the same words in another."""


def shift(by: int) -> Move:
    return lambda start, end: (start + by, end + by)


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
    translation_start: int | None = None
    translation_end: int | None = None

    @property
    def place(self) -> tuple[int, int] | None:
        """Its half-open code point offsets in the translation."""
        if self.translation_start is None or self.translation_end is None:
            return None
        return self.translation_start, self.translation_end

    def moved(self, in_source: Move, in_translation: Move) -> Self:
        start, end = in_source(self.start, self.end)
        first, last = in_translation(*self.place) if self.place else (None, None)
        return replace(self, start=start, end=end, translation_start=first, translation_end=last)


@dataclass(frozen=True)
class UnappliedTerm:
    """Words of the source line that an entry matches, and to which it does not apply."""

    source: str
    targets: list[str]
    start: int
    end: int
    reason: str

    def moved(self, in_source: Move) -> Self:
        start, end = in_source(self.start, self.end)
        return replace(self, start=start, end=end)


@dataclass(frozen=True)
class NearMatch:
    """The memory's nearest source to one sentence of the line, and its translation."""

    source: str
    target: str
    score: int
    """How alike the two sources are, in percent."""
    use: MatchUse


@dataclass(frozen=True)
class Flag:
    """A reason for someone to read the line."""

    kind: Kind
    message: str
    is_fault: bool = False
    """Whether the flag fails --strict. Some kinds always do, and others in a clear case."""

    def __post_init__(self) -> None:
        if self.kind in get_args(_AlwaysFault):
            object.__setattr__(self, "is_fault", True)


@dataclass(frozen=True)
class TokenUsage:
    """What a chat server was asked for, and the tokens that it counted."""

    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: int = 0
    """The answers that came from the cache, and cost nothing."""

    def __add__(self, other: "TokenUsage | None") -> "TokenUsage":
        return TokenUsage(*map(add, astuple(self), astuple(other))) if other else self

    def __bool__(self) -> bool:
        return bool(self.requests or self.cached)

    def __str__(self) -> str:
        return (
            f"{self.requests:,} request{'s' * (self.requests != 1)}, "
            f"{self.prompt_tokens:,} prompt tokens and {self.completion_tokens:,} completion tokens"
        ) + (f"; {self.cached:,} more answered from the cache" if self.cached else "")


@dataclass(frozen=True)
class Translation:
    text: str
    terms: list[Term] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    error: str | None = None
    """Why the line was not translated."""
    confidence: float | None = field(default=None, compare=False)
    """How sure the model is of the line, from 0 to 1, if the engine gives scores."""
    origin: Literal["memory"] | None = None
    """Set if every sentence of the line came from a translation memory."""
    usage: TokenUsage | None = field(default=None, compare=False)
    """What the line cost, if a chat engine translated it."""
    unapplied: list[UnappliedTerm] = field(default_factory=list)
    matches: list[NearMatch] = field(default_factory=list)
    """One for each sentence that has a near match, and no exact one."""
    tagged: SkipJsonSchema[tuple[Segment, Segment] | None] = field(
        default=None, compare=False, repr=False
    )
    """If a document's unit has inline codes, its source and this text with a tag for each."""

    def __str__(self) -> str:
        return self.text

    def moved(self, in_source: Move, in_translation: Move) -> Self:
        """The same, with the offsets of its terms in other texts."""
        terms = [each.moved(in_source, in_translation) for each in self.terms]
        return replace(self, terms=terms, unapplied=[u.moved(in_source) for u in self.unapplied])


def with_branches(line: Translation, branches: Iterable[Translation]) -> Translation:
    """The line with the terms and flags of its ICU branches, whose offsets are into the line.

    Branches may share words, and what several of them report alike is given once.
    """
    parts = [line, *branches]
    terms = {(t.start, t.end, t.place or ()): t for each in parts for t in each.terms}
    unapplied = {(u.start, u.end): u for each in parts for u in each.unapplied}
    return replace(
        line,
        terms=[terms[key] for key in sorted(terms)],
        flags=[*dict.fromkeys(flag for each in parts for flag in each.flags)],
        unapplied=[unapplied[key] for key in sorted(unapplied)],
        matches=[*dict.fromkeys(match for each in parts for match in each.matches)],
    )
