"""Checking that a translation keeps its source's numbers, with their units, times and signs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

import regex

from raytm.checking.results import Flag
from raytm.languages.cues import cue_pattern, has_cues, searchable
from raytm.languages.language import Language
from raytm.languages.numbers import (
    ARITHMETIC,
    DIGIT,
    digit_groups,
    may_spell_numbers,
    read_allusions,
    read_number_words,
    read_numbers,
)
from raytm.languages.quantities import Quantity, quantity_reader
from raytm.languages.units import Units, converts, unit_names

_DIRECTIONS = {"<": "<", "≤": "<", ">": ">", "≥": ">", "±": "±"}
_ACRONYM = regex.compile(r"\p{Lu}\p{L}*\p{Lu}-?$")
_DOUBTFUL = re.compile(r"\d(?: s|m|G|-м|[°º])$")
_DATES = {"year", "month", "day"}
_MOST_EXCUSES = 50
"""Excuses take quadratic time, and a text with more odd numbers than this needs none."""


class _Side:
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


def quantity_flags(source: str, text: str, languages: tuple[Language, Language]) -> list[Flag]:
    has_words = all(map(has_cues, languages)) and may_spell_numbers(source, languages[0])
    if not (has_words or DIGIT.search(source) or DIGIT.search(text)):
        return []
    first, second = searchable(source), searchable(text)
    first = quantity_reader(languages[0]).with_colons(first, second)
    second = quantity_reader(languages[1]).with_colons(second, first)
    ours, theirs = _Side(source, first, languages[0]), _Side(text, second, languages[1])
    pairs, lost, added = _pair(ours.quantities, theirs.quantities)
    if 0 < len(lost) + len(added) <= _MOST_EXCUSES:
        lost, added = _pair_loosely(pairs, lost, added, ours, theirs)
    if has_words:
        _pair_words(pairs, lost, added, ours, theirs)
    gained = frozenset().union(*(other.units - _units(one) for one, other in pairs if other.units))
    flags = [
        Flag("quantity", f"{change} changed: {ours.written(one)} → {theirs.written(other)}")
        for one, other in pairs
        if (change := _change(one, other, ours, theirs, gained))
    ]
    flags += (
        Flag("quantity", f"the order changed: {source[one.start : second.end]}")
        for one, second in _swapped(pairs)
    )
    if numbers := _named(lost, ours, added, theirs) + _named(added, theirs, lost, ours):
        flags.insert(0, Flag("number", f"numbers changed: {'; '.join(numbers)}"))
    return flags


def _named(odd: list[Quantity], side: _Side, others: list[Quantity], other: _Side) -> list[str]:
    """The quantities as written, with their reading where both sides have the same digits."""
    digits = {other.text[each.number.start : each.number.end] for each in others}
    names = []
    for each in odd:
        (start, end, value), name = each.number, side.written(each)
        if side.text[start:end] in digits and all(value != o.number.value for o in others):
            name += f" (in {side.language}, {ARITHMETIC.normalize(value):f})"
        names.append(name)
    return names


_Pairs = list[tuple[Quantity, Quantity]]


def _pair(
    ours: list[Quantity], theirs: list[Quantity]
) -> tuple[_Pairs, list[Quantity], list[Quantity]]:
    """The quantities of equal value, the most alike first, and those left on each side."""
    pairs: _Pairs = []
    for key in (
        lambda each: (_value(each), each.units, each.per, _DIRECTIONS.get(each.sign)),
        lambda each: (_value(each), each.units),
        _value,
    ):
        waiting, left, paired = defaultdict(list), [], set()
        for other in reversed(theirs):
            waiting[key(other)].append(other)
        for one in ours:
            if alike := waiting.get(key(one)):
                paired.add(alike[-1])
                pairs.append((one, alike.pop()))
            else:
                left.append(one)
        ours, theirs = left, [each for each in theirs if each not in paired]
        if not ours or not theirs:
            break
    return pairs, ours, theirs


def _value(quantity: Quantity) -> Decimal:
    """The value, with an hour on the 24-hour clock."""
    if not quantity.period:
        return quantity.value
    return quantity.value % 12 + (12 if quantity.period == "p" else 0)


def _pair_loosely(
    pairs: _Pairs, lost: list[Quantity], added: list[Quantity], ours: _Side, theirs: _Side
) -> tuple[list[Quantity], list[Quantity]]:
    """Add the pairs that are written in different ways, and give the quantities still left."""
    for one in [*lost]:
        alike = (q for q in added if _is_same_hour(one, q) or _spells_minus(one, q, ours, theirs))
        if other := next(alike, None):
            pairs.append((one, other))
            lost.remove(one)
            added.remove(other)
    # "Day 5 100 mg" looks like 5100, but may be two numbers that the other side keeps apart.
    if _parts(lost, ours) == _parts(added, theirs):
        return [], []
    kept = {(other.value, units) for _, other in pairs for units in (other.units, frozenset())}
    lost = [each for each in lost if not _is_restated(each, theirs.quantities, added)]
    added = [each for each in added if not _is_restated(each, ours.quantities, ours.quantities)]
    added = [each for each in added if (each.value, each.units) not in kept]
    if lost:
        found, lost, _ = _pair(lost, theirs.spelled)
        pairs += found
    if added:
        found, _, added = _pair(ours.spelled, added)
        pairs += found
    lost = [each for each in lost if not _is_alluded(each, theirs)]
    added = [each for each in added if not _is_alluded(each, ours)]
    # A name such as COVID-19 may be translated by words.
    if all(_is_in_name(each, ours, theirs) for each in lost) and not added:
        return [], []
    if all(_is_in_name(each, theirs, ours) for each in added) and not lost:
        return [], []
    return lost, added


def _pair_words(
    pairs: _Pairs, lost: list[Quantity], added: list[Quantity], ours: _Side, theirs: _Side
) -> None:
    """Add the numbers that both sides spell. Without a unit, such a word is often no number."""
    paired = {each for pair in pairs for each in pair}
    measured = [q for q in ours.spelled if q.units and q.value > 1 and q not in paired]
    if not 0 < len(measured) <= _MOST_EXCUSES:
        return
    found, left, others = _pair(measured, [q for q in theirs.spelled if q not in paired])
    pairs += ((one, other) for one, other in found if other.units)
    values = {each.value for each in ours.spelled + ours.quantities}
    for one in left:
        odd = [q for q in others if q.units & one.units and q.value > 1 and q.value not in values]
        if odd and not _is_alluded(one, theirs) and not _is_alluded(odd[0], ours):
            lost.append(one)
            added.append(odd[0])


def _swapped(pairs: _Pairs) -> Iterator[tuple[Quantity, Quantity]]:
    """The two numbers of a measure such as 120/80 mmHg, if they changed places."""
    translated = dict(pairs)
    for one, other in pairs:
        second = one.leads_to
        if second and second in translated and translated[second].leads_to is other:
            is_measure = second.units - _DATES and not one.units and not translated[second].units
            if is_measure and one.value != second.value:
                yield one, second


def _spells_minus(one: Quantity, other: Quantity, ours: _Side, theirs: _Side) -> bool:
    quantity, side = (one, ours) if one.value > 0 else (other, theirs)
    near = side.searched[max(0, quantity.start - 9) : quantity.end + 14]
    return one.value == -other.value and bool(cue_pattern("minus", side.language).search(near))


def _is_same_hour(one: Quantity, other: Quantity) -> bool:
    """Whether they are one hour on a clock's face. `_change` tells morning from evening."""
    return (
        (one.is_hour or other.is_hour or ("hour" in one.units) != ("hour" in other.units))
        and all(0 <= each.value <= 24 and each.units <= {"hour"} for each in (one, other))
        and one.value % 12 == other.value % 12
    )


def _parts(quantities: list[Quantity], side: _Side) -> list[Decimal]:
    parts = []
    for each in quantities:
        start, end, value = each.number
        grouped = re.fullmatch(r"\d+(?:[ ，]\d+)+", side.searched[start:end])
        if grouped and value == each.value:
            parts += [part.value for part in digit_groups(side.searched, start, end)]
        else:
            parts.append(each.value)
    return sorted(parts)


def _in_range(quantity: Quantity) -> Iterator[Quantity]:
    """The quantity, and those after it whose unit and scale it may share."""
    each: Quantity | None = quantity
    for _ in range(8):
        if each:
            yield each
            each = None if each.units else each.leads_to


def _units(quantity: Quantity) -> Units:
    return [*_in_range(quantity)][-1].units


def _values(quantity: Quantity) -> set[Decimal]:
    """The 5 of "5 to 10 million" is five million."""
    values = {quantity.value, quantity.also or quantity.value}
    for each in _in_range(quantity):
        if quantity.value == quantity.number.value and each.number.value:
            scale = ARITHMETIC.divide(each.value, each.number.value)
            values.add(ARITHMETIC.multiply(quantity.value, scale))
    return values


def _is_restated(one: Quantity, others: list[Quantity], odd: list[Quantity]) -> bool:
    """Whether another quantity says the same in other units, or shortens it as a year."""
    values, units = _values(one), _units(one)
    for other in odd:
        if values & _values(other) or _is_same_year(one, other) or _is_same_year(other, one):
            return True
    return any(
        converts(float(one.value), unit, float(other.value), other_unit)
        for unit in units
        for other in others
        for other_unit in _units(other)
    )


def _is_same_year(full: Quantity, short: Quantity) -> bool:
    """The 1990s are the 90s of the 20th century, and 2019-2020 is 2019-20."""
    return (
        1800 <= full.value < 2100
        and short.number.end - short.number.start == 2
        and (full.units | short.units) <= {"year"}
        and short.value in (full.value % 100, full.value // 100 + 1 if full.value % 10 == 0 else -1)
    )


def _is_alluded(quantity: Quantity, other: _Side) -> bool:
    others = (other.spelled + other.alluded)[: 4 * _MOST_EXCUSES]
    return _is_restated(quantity, others, others)


def _is_in_name(quantity: Quantity, side: _Side, other: _Side) -> bool:
    name = _ACRONYM.search(side.text, max(0, quantity.start - 12), quantity.start)
    if not name:
        return False
    is_inside = side.text[quantity.end : quantity.end + 1].isupper()
    return is_inside or name[0].lower().rstrip("-") not in other.searched


def _change(
    one: Quantity, other: Quantity, ours: _Side, theirs: _Side, gained: Units
) -> str | None:
    """What differs between two quantities whose numbers agree.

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


def _is_same_time(one: Quantity, other: Quantity, ours: _Side, theirs: _Side) -> bool:
    return bool(_hours(one, ours) & _hours(other, theirs))


def _hours(quantity: Quantity, side: _Side) -> set[Decimal]:
    """The hours of the day that it may mean."""
    hour = _value(quantity)
    if quantity.period or not 1 <= hour <= 12:
        return {hour % 24}
    morning, evening = side.has("morning"), side.has("evening")
    # English leaves the half of the day to the reader.
    if side.language.code == "en" or not side.is_known:
        morning, evening = morning or not evening, evening or not morning
    hours = {hour % 12 + 12} if evening else set()
    return hours | ({hour, hour % 12} if morning else set() if evening else {hour})


def _is_other_unit(
    one: Quantity, other: Quantity, ours: _Side, theirs: _Side, gained: Units
) -> bool:
    if one.units and other.units:
        return not one.units & other.units
    if _units(one) & _units(other):
        return False
    if other.units:
        return _lacks(ours, other.units) and not _goes_without_saying(other, theirs, ours)
    if _goes_without_saying(one, ours, theirs):
        return False
    return bool(one.units & gained) or _lacks(theirs, one.units)


def _lacks(side: _Side, units: Units) -> bool:
    return side.is_known and not units & side.units


def _goes_without_saying(quantity: Quantity, side: _Side, other: _Side) -> bool:
    """Whether it may be an age, a part of a date or a time, or a letter that is no unit."""
    if quantity.units & {"hour", "minute"}:
        return other.has_time
    dates = _DATES if side.language.code in ("zh", "ja", "ko") else {"year"}
    return bool(quantity.units & {"time", *dates} or _DOUBTFUL.search(side.written(quantity)))


def _is_other_sign(one: Quantity, other: Quantity, ours: _Side, theirs: _Side) -> bool:
    if not one.sign:
        return False
    if not other.sign:
        cues = ("less", "less_after") if one.sign in "<≤" else ("more", "more_after")
        is_lost = theirs.is_known and not one.worded and one.sign not in theirs.searched
        return is_lost and not any(map(theirs.has, cues))
    if not one.worded and not other.worded:
        return True
    # "Not more than" is "at most".
    opposite = _DIRECTIONS[one.sign] != _DIRECTIONS[other.sign]
    return opposite and ours.has("negation") == theirs.has("negation")
