"""Putting one verb in another's place, in the same person, tense and mood."""

from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from raytm.languages.language import Language

_RULES = {"fr": "french", "de": "german"}


class VerbSwap(NamedTuple):
    """A translation's verb, and the infinitive that is wanted in its place."""

    text: str
    start: int
    end: int
    """The words that translate the source's verb, of which one is conjugated."""
    infinitive: str
    is_participle: bool
    """Whether the source's verb may be a past participle."""


class Conjugation(Protocol):
    def swap_verb(self, swap: VerbSwap) -> Iterator[str]:
        """The text with the wanted verb, once for each reading of the old one's form."""


def conjugation_of(language: Language) -> Conjugation | None:
    name = _RULES.get(language.code)
    return cast(Conjugation, import_module(f"{__name__}.{name}")) if name else None
