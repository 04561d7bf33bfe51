"""The recipe's `cleaning` and `filters` sections."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PositiveInt, StrictBool, model_validator

from raytm.core.settings import Location, Section, listed


def _threshold(value: object) -> object:
    if isinstance(value, str):
        raise ValueError("give true, false or a threshold")
    return value


Threshold = Annotated[StrictBool | float | None, BeforeValidator(_threshold)]
_TAKEN = {"empty", "too_long", "identical", "ratio", "kept", "grounded", "rows", "tagged"}


class Cleaning(Section):
    max_words: PositiveInt = 200
    """The most words on either side. Two Chinese characters count as a word."""
    max_ratio: float = Field(3, ge=1)
    """The most times that one side may be longer than the other, in words."""
    drop_identical: bool = False
    """Reject pairs whose target is their source."""


class CustomFilter(Section):
    path: Location
    """A Python file."""
    function: str = Field(pattern=r"^[A-Za-z_]\w*$")
    """Given the sources and the targets, it returns a score for each pair. It names the reason."""
    threshold: float = 0.5
    """A pair with a higher score is rejected. True counts as 1."""


class Filters(Section):
    """A filter takes true, false, or the score above which it rejects a pair."""

    enabled: bool | None = None
    """What holds for each key that is not given. By default, true."""
    mend: bool | None = None
    """Undo mojibake, take out markup, and give the targets one kind of apostrophe."""
    no_text: Threshold = None
    """A side has no letter and no digit."""
    damaged: Threshold = None
    """A character was lost to a wrong encoding."""
    markup: Threshold = None
    """One side has pieces of HTML that the other lacks."""
    swapped: Threshold = None
    """Each side is in the other's language."""
    untranslated: Threshold = None
    """The target copies ordinary words of the source."""
    source_language: Threshold = None
    """The source is in another language."""
    target_language: Threshold = None
    """The target is in another language."""
    shifted: Threshold = None
    """The pair is in a stretch of lines whose sides do not belong together."""
    truncated: Threshold = None
    """One side is cut short."""
    misaligned: Threshold = None
    """The sides do not translate each other."""
    misordered: Threshold = None
    """The words of a side are out of order."""
    numbers: Threshold = None
    """A number became another."""
    near_duplicate: bool | None = None
    """Another pair differs only in capitals, punctuation and numbers."""
    near_copy: StrictBool | Annotated[float, Field(ge=70, le=100)] | None = None
    """The source is this alike, in percent, to one of a validation or test set."""
    alarm: bool | None = None
    """Stop the run if most of a corpus fails one filter."""
    custom: Annotated[list[CustomFilter], BeforeValidator(listed)] | None = None
    """Your own filters."""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        taken = _TAKEN | set(Filters.model_fields)
        for each in self.custom or ():
            if each.function in taken:
                raise ValueError(f"the name {each.function} is taken; rename that function")
            taken.add(each.function)
        return self

    def over(self, base: Self) -> Self:
        """A corpus's filters, with the recipe's for what they leave open."""
        given = {key: value for key, value in self if value is not None}
        return self if self.enabled is False else base.model_copy(update=given)

    def is_on(self, key: str) -> bool:
        value = getattr(self, key)
        return (self.enabled if value is None else value) is not False

    def threshold(self, key: str, default: float) -> float:
        value = getattr(self, key)
        return value if isinstance(value, float) else default


def _switched(value: object) -> object:
    if not isinstance(value, bool | Mapping | Filters):
        raise ValueError("give true, false, or keys such as {numbers: false}")
    return {"enabled": value} if isinstance(value, bool) else value


FilterSettings = Annotated[
    Filters, BeforeValidator(_switched, json_schema_input_type=Filters | bool)
]
