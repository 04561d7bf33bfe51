"""Fitting the words around a term to it, where a model was told to write that term."""

from typing import NamedTuple


class PlacedTerm(NamedTuple):
    """A term's place in a translation, and what is known of it."""

    text: str
    start: int
    end: int
    listed: str
    """The term as the glossary writes it."""
    is_verb: bool = False
    gender: str | None = None
    joins: tuple[bool, bool] = (False, False)
    """Whether the source has it in a compound with the word before, and with the word after."""


class Fitted(NamedTuple):
    text: str
    settled: int | None = None
    """Where the words start that may still agree with the wrong gender, if any do."""
    doubt: str | None = None
    """What is wrong, and no rule can mend."""
