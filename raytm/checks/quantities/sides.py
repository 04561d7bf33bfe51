"""One side of the comparison: a text's quantities, with the dearer readings made on demand."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from raytm.languages.cues import cue_pattern, has_cues
from raytm.languages.language import Language
from raytm.languages.numbers import (
    read_allusions,
    read_number_words,
    read_numbers,
)
from raytm.languages.quantities import Quantity, quantity_reader
from raytm.languages.units import Units, unit_names

DIRECTIONS = {"<": "<", "≤": "<", ">": ">", "≥": ">", "±": "±"}
Pairs = list[tuple[Quantity, Quantity]]


class Side:
    def __init__(self, text: str, searched: str, language: Language) -> None:
        self.text, self.searched, self.language = text, searched, language
        self.is_known = has_cues(language)
        self._cues: dict[str, bool] = {}
        self._reader = quantity_reader(language)
        self.quantities = self._reader.read(searched, read_numbers(searched, language))

    def written(self, quantity: Quantity) -> str:
        return self.text[quantity.start : quantity.end]

    def has(self, cue: str) -> bool:
        if cue not in self._cues:
            self._cues[cue] = bool(cue_pattern(cue, self.language).search(self.searched))
        return self._cues[cue]

    @cached_property
    def has_time(self) -> bool:
        return any(each.is_hour for each in self.quantities)

    @cached_property
    def spelled(self) -> list[Quantity]:
        return self._reader.read(self.searched, read_number_words(self.searched, self.language))

    @cached_property
    def alluded(self) -> list[Quantity]:
        numbers = read_allusions(self.text, self.language)
        return [each for number in numbers for each in self._reader.read(self.searched, [number])]

    @cached_property
    def units(self) -> Units:
        return unit_names(self.language).anywhere(self.searched)


def day_value(quantity: Quantity) -> Decimal:
    """The value, with an hour on the 24-hour clock."""
    if not quantity.period:
        return quantity.value
    return quantity.value % 12 + (12 if quantity.period == "p" else 0)


def in_range(quantity: Quantity) -> Iterator[Quantity]:
    """The quantity, and those after it whose unit and scale it may share."""
    each: Quantity | None = quantity
    for _ in range(8):
        if each:
            yield each
            each = None if each.units else each.leads_to


def shared_units(quantity: Quantity) -> Units:
    return [*in_range(quantity)][-1].units
