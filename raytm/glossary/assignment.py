"""Giving each term a place of its own in a translation."""

from collections.abc import Iterable, Sequence

from raytm.glossary.entries import Found

_MOST_MOVES = 16
"""The longest chain of terms that may move to make room for another."""
_NO_TERM = -1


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
