"""The recipe's `corpora`, `valid`, `test` and `cleaning` sections."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from raytm.corpus.readers import CorpusFiles
from raytm.runtime.settings import Section


class NamedFiles(CorpusFiles):
    name: str = Field(pattern=r"^\w[\w.-]*$", max_length=100)
    """Letters, digits, dots and hyphens."""


class Selection(Section):
    grounded: NonNegativeInt | Literal["all"] = "all"
    """How many pairs to take of those with a glossary term on both sides."""
    other: NonNegativeInt | Literal["all"] = "all"
    """How many to take of the rest."""


class Holdout(Section):
    valid: NonNegativeInt = 0
    test: NonNegativeInt = 0


class Corpus(NamedFiles):
    select: Selection = Selection()
    repeat: int = Field(1, ge=1, le=1000)
    """How many training rows each pair becomes."""
    holdout: Holdout = Holdout()
    """Pairs to set aside as a validation or test set with this corpus's name."""


class Cleaning(Section):
    max_words: PositiveInt = 200
    """The most words on either side. Two Chinese characters count as a word."""
    max_ratio: float = Field(3, ge=1)
    """The most times that one side may be longer than the other, in words."""
    drop_identical: bool = False
    """Reject pairs whose target is their source."""
