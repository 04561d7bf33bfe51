"""Glossary entries, and their occurrences in text."""

from dataclasses import dataclass
from typing import Literal

from raytm.formats.grammar import Grammar

MatchKind = Literal["exact", "inflected"]
Choice = Literal["first", "random"]
"""Which of an entry's targets a model is asked for."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A source term and what may, and may not, translate it."""

    source: str
    """Empty in the one entry that holds a glossary's blacklist."""
    targets: tuple[str, ...]
    """The allowed targets, best first. Empty if the entry only forbids, or is no term."""
    forbidden: tuple[str, ...] = ()
    preferred: int = 0
    """How many of the first targets the termbase marks as preferred."""
    case_sensitive: bool | None = None
    """None leaves it to the spelling: acronyms such as WHO are case-sensitive."""
    match: MatchKind | None = None
    """None leaves it to the language."""
    grammar: tuple[tuple[str, Grammar], ...] = ()
    """The targets whose grammar the termbase gives, each with it."""
    advisory: bool = False
    """Whether it is only checked, and never asked of the engine."""
    keep: bool | None = None
    """Whether a word that both languages spell alike, such as `patient`, must stay as it is.

    It is None in any other entry, and until a glossary has looked the word up.
    """

    def grammar_of(self, target: str) -> Grammar:
        known = (each for name, each in self.grammar if name.casefold() == target.casefold())
        return next(known, Grammar())

    @property
    def forms(self) -> tuple[str, ...]:
        """The irregular forms of its targets."""
        return tuple(form for _, each in self.grammar for form in each.forms)

    @property
    def verbatim(self) -> bool:
        """Whether this is a do-not-translate entry, which is copied exactly."""
        return self.targets == (self.source,) and self.keep is not False

    @property
    def is_no_term(self) -> bool:
        """Whether this is a phrase that is listed only to shield the terms inside it."""
        return not (self.targets or self.forbidden)


@dataclass(frozen=True, slots=True)
class Match:
    """One occurrence of an entry, as half-open code point offsets into the source sentence."""

    entry: Entry
    start: int
    end: int
    is_given: bool = False
    """Whether a user gave these offsets, and so said that the entry applies here."""


@dataclass(frozen=True, slots=True)
class Found:
    """One occurrence of a target term, as offsets into the target sentence."""

    form: str
    """The dictionary form that was looked for."""
    start: int
    end: int
    inflected: bool
    """Whether the text differs from the form by more than capitals, spaces and apostrophes."""
