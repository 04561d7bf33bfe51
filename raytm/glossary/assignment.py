"""Giving each term a place of its own in a translation."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence

from raytm.glossary.entries import Found

_MOST_MOVES = 16
"""The longest chain of terms that may move to make room for another."""
_NO_TERM = -1
_NEIGHBOURS = 8
"""How many places on either side of its own an occurrence may move to."""


def assign_places(
    candidates: Sequence[Sequence[Found]], *, taken: Iterable[Found] = (), rearrange: bool = False
) -> list[Found | None]:
    """For each term, one of its candidate places, or None. No two places share a character.

    `candidates` holds each term's places, best first. Each term in turn gets the first of them
    that overlaps neither `taken` nor an earlier term's place.

    With `rearrange`, the terms with the longest places choose first, or "fièvre" would take the
    start of "fièvre jaune". A term that finds all its places in use still gets one, if the terms
    that hold it can move to other places of theirs.
    """
    # Most sentences of a corpus have one term at most.
    if len(candidates) < 2 and not taken:
        return [places[0] if places else None for places in candidates]
    assignment = _Assignment(candidates, taken)
    terms: Iterable[int] = range(len(candidates))
    if rearrange:
        lengths = [max((p.end - p.start for p in places), default=0) for places in candidates]
        terms = sorted(terms, key=lambda term: -lengths[term])
    for term in terms:
        # A place that could not be freed is not tried again until something else has changed.
        if assignment.settle(term, _MOST_MOVES * rearrange):
            assignment.contested.clear()
    return assignment.chosen


def nearest_first(
    expected: Mapping[int, float], places: Sequence[Found]
) -> Iterator[tuple[int, list[Found]]]:
    """For each occurrence of one term, the places that it may take, with its likeliest first.

    `expected` has the offset at which each would stand if no word moved. Both are in the order of
    their texts. Where there are too few places, the occurrences that are nearest to one come first.
    """
    offsets, starts = [*expected.values()], [float(place.start) for place in places]
    if len(offsets) <= len(starts):
        homes = dict(zip(expected, _pair_in_order(offsets, starts), strict=True))
    else:
        keys = [*expected]
        homes = {keys[at]: home for home, at in enumerate(_pair_in_order(starts, offsets))}
    for key, home in homes.items():
        near = range(max(0, home - _NEIGHBOURS), min(len(places), home + _NEIGHBOURS + 1))
        yield key, [places[at] for at in sorted(near, key=lambda at: abs(at - home))]


def _pair_in_order(few: Sequence[float], many: Sequence[float]) -> Iterator[int]:
    """For each of the few, the index of the nearest of the many that leaves room for the rest."""
    first = 0
    for done, offset in enumerate(few):
        last = len(many) - len(few) + done
        after = bisect_left(many, offset, first, last)
        first = min(max(first, after - 1), after, key=lambda at: abs(many[at] - offset))
        yield first
        first += 1


class _Assignment:
    def __init__(self, candidates: Sequence[Sequence[Found]], taken: Iterable[Found]) -> None:
        self.candidates = candidates
        self.chosen: list[Found | None] = [None] * len(candidates)
        self.holders = {at: _NO_TERM for place in taken for at in range(place.start, place.end)}
        self.contested: set[range] = set()

    def settle(self, term: int, moves: int) -> bool:
        places = self.candidates[term]
        for place in places:
            if self.holders.keys().isdisjoint(span := range(place.start, place.end)):
                self.chosen[term] = place
                self.holders.update(dict.fromkeys(span, term))
                return True
        return moves > 0 and any(self._displace(term, place, moves) for place in places)

    def _displace(self, term: int, place: Found, moves: int) -> bool:
        if (span := range(place.start, place.end)) in self.contested:
            return False
        self.contested.add(span)
        chosen, holders = self.chosen, self.holders
        others = {holders[at] for at in span if at in holders}
        if _NO_TERM in others:
            return False
        self.chosen = [*chosen[:term], place, *chosen[term + 1 :]]
        self.holders = {at: holder for at, holder in holders.items() if holder not in others}
        self.holders.update(dict.fromkeys(span, term))
        if all(self.settle(other, moves - 1) for other in sorted(others)):
            return True
        self.chosen, self.holders = chosen, holders
        return False
