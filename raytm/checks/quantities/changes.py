"""What differs between two quantities whose numbers agree."""

import re
from collections.abc import Iterator
from decimal import Decimal

from raytm.checks.quantities.sides import (
    DIRECTIONS,
    Pairs,
    Side,
    day_value,
    shared_units,
)
from raytm.languages.quantities import Quantity
from raytm.languages.units import Units

_DOUBTFUL = re.compile(r"\d(?: s|m|G|-м|[°º])$")
_DATES = {"year", "month", "day"}


def find_change(
    one: Quantity, other: Quantity, ours: Side, theirs: Side, gained: Units
) -> str | None:
    """The part that changed, if any.

    `gained` are the units that some number has only in the translation, and so may have moved.
    """
    if one.period or other.period or abs(one.value) != abs(other.value):
        return None if _is_same_time(one, other, ours, theirs) else "the time"
    if one.units != other.units and _is_other_unit(one, other, ours, theirs, gained):
        return "the unit"
    if one.per - other.per and other.per - one.per:
        return "the unit"
    # An adverb may translate "per year", but hardly the /kg of a dose.
    if one.per - other.per and "/" in ours.written(one) and _lacks(theirs, one.per - other.per):
        return "the unit"
    if one.sign != other.sign and _is_other_sign(one, other, ours, theirs):
        return "the comparison"
    return None


def swapped(pairs: Pairs) -> Iterator[tuple[Quantity, Quantity]]:
    """The two numbers of a measure such as 120/80 mmHg, if they changed places."""
    translated = dict(pairs)
    for one, other in pairs:
        second = one.leads_to
        if second and second in translated and translated[second].leads_to is other:
            is_measure = second.units - _DATES and not one.units and not translated[second].units
            if is_measure and one.value != second.value:
                yield one, second


def _is_same_time(one: Quantity, other: Quantity, ours: Side, theirs: Side) -> bool:
    return bool(_hours(one, ours) & _hours(other, theirs))


def _hours(quantity: Quantity, side: Side) -> set[Decimal]:
    """The hours of the day that it may mean."""
    hour = day_value(quantity)
    if quantity.period or not 1 <= hour <= 12:
        return {hour % 24}
    morning, evening = side.has("morning"), side.has("evening")
    # English leaves the half of the day to the reader.
    if side.language.code == "en" or not side.is_known:
        morning, evening = morning or not evening, evening or not morning
    hours = {hour % 12 + 12} if evening else set()
    return hours | ({hour, hour % 12} if morning else set() if evening else {hour})


def _is_other_unit(one: Quantity, other: Quantity, ours: Side, theirs: Side, gained: Units) -> bool:
    if one.units and other.units:
        return not one.units & other.units
    if shared_units(one) & shared_units(other):
        return False
    if other.units:
        return _lacks(ours, other.units) and not _goes_without_saying(other, theirs, ours)
    if _goes_without_saying(one, ours, theirs):
        return False
    return bool(one.units & gained) or _lacks(theirs, one.units)


def _lacks(side: Side, units: Units) -> bool:
    return side.is_known and not units & side.units


def _goes_without_saying(quantity: Quantity, side: Side, other: Side) -> bool:
    """Whether it may be an age, a part of a date or a time, or a letter that is no unit."""
    if quantity.units & {"hour", "minute"}:
        return other.has_time
    dates = _DATES if side.language.code in ("zh", "ja", "ko") else {"year"}
    return bool(quantity.units & {"time", *dates} or _DOUBTFUL.search(side.written(quantity)))


def _is_other_sign(one: Quantity, other: Quantity, ours: Side, theirs: Side) -> bool:
    if not one.sign:
        return False
    if not other.sign:
        cues = ("less", "less_after") if one.sign in "<≤" else ("more", "more_after")
        is_lost = theirs.is_known and not one.worded and one.sign not in theirs.searched
        return is_lost and not any(map(theirs.has, cues))
    if not one.worded and not other.worded:
        return True
    # "Not more than" is "at most".
    opposite = DIRECTIONS[one.sign] != DIRECTIONS[other.sign]
    return opposite and ours.has("negation") == theirs.has("negation")
