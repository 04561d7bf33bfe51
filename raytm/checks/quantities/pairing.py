"""Finding each quantity's translation, however its number is written."""

import re
from collections import defaultdict
from decimal import Decimal

import regex

from raytm.checks.quantities.sides import (
    DIRECTIONS,
    Pairs,
    Side,
    day_value,
    in_range,
    shared_units,
)
from raytm.languages.cues import cue_pattern
from raytm.languages.numbers import (
    ARITHMETIC,
    digit_groups,
)
from raytm.languages.quantities import Quantity
from raytm.languages.units import converts

_ACRONYM = regex.compile(r"\p{Lu}\p{L}*\p{Lu}-?$")
_MOST_EXCUSES = 50
"""Excuses take quadratic time, and a text with more odd numbers than this needs none."""


def pair_quantities(
    ours: Side, theirs: Side, has_words: bool
) -> tuple[Pairs, list[Quantity], list[Quantity]]:
    """The pairs, the source's quantities that have no partner, and the translation's."""
    pairs, lost, added = _pair(ours.quantities, theirs.quantities)
    if 0 < len(lost) + len(added) <= _MOST_EXCUSES:
        lost, added = _pair_loosely(pairs, lost, added, ours, theirs)
    if has_words:
        _pair_words(pairs, lost, added, ours, theirs)
    return pairs, lost, added


def _pair(
    ours: list[Quantity], theirs: list[Quantity]
) -> tuple[Pairs, list[Quantity], list[Quantity]]:
    """The quantities of equal value, the most alike first, and those left on each side."""
    pairs: Pairs = []
    for key in (
        lambda each: (day_value(each), each.units, each.per, DIRECTIONS.get(each.sign)),
        lambda each: (day_value(each), each.units),
        day_value,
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


def _pair_loosely(
    pairs: Pairs, lost: list[Quantity], added: list[Quantity], ours: Side, theirs: Side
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
    pairs: Pairs, lost: list[Quantity], added: list[Quantity], ours: Side, theirs: Side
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


def _spells_minus(one: Quantity, other: Quantity, ours: Side, theirs: Side) -> bool:
    quantity, side = (one, ours) if one.value > 0 else (other, theirs)
    near = side.searched[max(0, quantity.start - 9) : quantity.end + 14]
    return one.value == -other.value and bool(cue_pattern("minus", side.language).search(near))


def _is_same_hour(one: Quantity, other: Quantity) -> bool:
    """Whether they are one hour on a clock's face. `find_change` tells morning from evening."""
    return (
        (one.is_hour or other.is_hour or ("hour" in one.units) != ("hour" in other.units))
        and all(0 <= each.value <= 24 and each.units <= {"hour"} for each in (one, other))
        and one.value % 12 == other.value % 12
    )


def _parts(quantities: list[Quantity], side: Side) -> list[Decimal]:
    parts = []
    for each in quantities:
        start, end, value = each.number
        grouped = re.fullmatch(r"\d+(?:[ ，]\d+)+", side.searched[start:end])
        if grouped and value == each.value:
            parts += [part.value for part in digit_groups(side.searched, start, end)]
        else:
            parts.append(each.value)
    return sorted(parts)


def _values(quantity: Quantity) -> set[Decimal]:
    """The 5 of "5 to 10 million" is five million."""
    values = {quantity.value, quantity.also or quantity.value}
    for each in in_range(quantity):
        if quantity.value == quantity.number.value and each.number.value:
            scale = ARITHMETIC.divide(each.value, each.number.value)
            values.add(ARITHMETIC.multiply(quantity.value, scale))
    return values


def _is_restated(one: Quantity, others: list[Quantity], odd: list[Quantity]) -> bool:
    """Whether another quantity says the same in other units, or shortens it as a year."""
    values, units = _values(one), shared_units(one)
    for other in odd:
        if values & _values(other) or _is_same_year(one, other) or _is_same_year(other, one):
            return True
    return any(
        converts(float(one.value), unit, float(other.value), other_unit)
        for unit in units
        for other in others
        for other_unit in shared_units(other)
    )


def _is_same_year(full: Quantity, short: Quantity) -> bool:
    """The 1990s are the 90s of the 20th century, and 2019-2020 is 2019-20."""
    return (
        1800 <= full.value < 2100
        and short.number.end - short.number.start == 2
        and (full.units | short.units) <= {"year"}
        and short.value in (full.value % 100, full.value // 100 + 1 if full.value % 10 == 0 else -1)
    )


def _is_alluded(quantity: Quantity, other: Side) -> bool:
    others = (other.spelled + other.alluded)[: 4 * _MOST_EXCUSES]
    return _is_restated(quantity, others, others)


def _is_in_name(quantity: Quantity, side: Side, other: Side) -> bool:
    name = _ACRONYM.search(side.text, max(0, quantity.start - 12), quantity.start)
    if not name:
        return False
    is_inside = side.text[quantity.end : quantity.end + 1].isupper()
    return is_inside or name[0].lower().rstrip("-") not in other.searched
