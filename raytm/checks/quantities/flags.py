"""Checking that a translation keeps its source's numbers, with their units, times and signs."""

from raytm.checks.quantities.changes import find_change, swapped
from raytm.checks.quantities.pairing import pair_quantities
from raytm.checks.quantities.sides import Side, shared_units
from raytm.languages.cues import has_cues, searchable
from raytm.languages.language import Language
from raytm.languages.numbers import (
    ARITHMETIC,
    DIGIT,
    may_spell_numbers,
)
from raytm.languages.quantities import Quantity, quantity_reader
from raytm.segments.results import Flag


def quantity_flags(source: str, text: str, languages: tuple[Language, Language]) -> list[Flag]:
    has_words = all(map(has_cues, languages)) and may_spell_numbers(source, languages[0])
    if not (has_words or DIGIT.search(source) or DIGIT.search(text)):
        return []
    first, second = searchable(source), searchable(text)
    first = quantity_reader(languages[0]).with_colons(first, second)
    second = quantity_reader(languages[1]).with_colons(second, first)
    ours, theirs = Side(source, first, languages[0]), Side(text, second, languages[1])
    pairs, lost, added = pair_quantities(ours, theirs, has_words)
    gained = frozenset().union(
        *(other.units - shared_units(one) for one, other in pairs if other.units)
    )
    flags = [
        Flag("quantity", f"{change} changed: {ours.written(one)} → {theirs.written(other)}")
        for one, other in pairs
        if (change := find_change(one, other, ours, theirs, gained))
    ]
    flags += (
        Flag("quantity", f"the order changed: {source[one.start : second.end]}")
        for one, second in swapped(pairs)
    )
    if numbers := _named(lost, ours, added, theirs) + _named(added, theirs, lost, ours):
        flags.insert(0, Flag("number", f"numbers changed: {'; '.join(numbers)}"))
    return flags


def _named(odd: list[Quantity], side: Side, others: list[Quantity], other: Side) -> list[str]:
    """The quantities as written, with their reading where both sides have the same digits."""
    digits = {other.text[each.number.start : each.number.end] for each in others}
    names = []
    for each in odd:
        (start, end, value), name = each.number, side.written(each)
        if side.text[start:end] in digits and all(value != o.number.value for o in others):
            name += f" (in {side.language}, {ARITHMETIC.normalize(value):f})"
        names.append(name)
    return names
