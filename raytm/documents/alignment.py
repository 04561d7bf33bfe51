"""Aligning two sequences in order, where either may have items that the other lacks."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

_BAND = 25
"""How far an alignment may stray, beyond the difference of the two lengths."""
_MAX_CELLS = 2_000_000


class Link(NamedTuple):
    first: int
    second: int
    margin: float = inf
    """How much more the best alignment without this link costs."""


def equal_items(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[Link]:
    """A longest common subsequence."""
    numbers = dict[Hashable, int]()
    ours, theirs = ([numbers.setdefault(x, len(numbers)) for x in side] for side in (first, second))
    # The search takes memory for the product of the lengths, so long sides are cut in two at an
    # item that each has once.
    if len(ours) * len(theirs) > 100 * _MAX_CELLS and (cut := _cut(ours, theirs)):
        a, b = cut
        later = equal_items(ours[a:], theirs[b:])
        return equal_items(ours[:a], theirs[:b]) + [Link(i + a, j + b) for i, j, _ in later]
    blocks = LCSseq.editops(ours, theirs).as_matching_blocks()
    return [Link(block.a + k, block.b + k) for block in blocks for k in range(block.size)]


def _cut(ours: list[int], theirs: list[int]) -> tuple[int, int] | None:
    places = dict[int, int]()
    for at, item in enumerate(theirs):
        places[item] = -1 if item in places else at
    for at in range(len(ours) // 2, len(ours) - 1):
        found = places.get(ours[at], -1)
        if found > 0 and found + 1 == places.get(ours[at + 1]):
            return at, found
    return None


def stretches(links: Sequence[Link], first: int, second: int) -> Iterator[tuple[range, range]]:
    """What lies before each link and after the last, in sequences of these two lengths."""
    i = j = 0
    for link in *links, Link(first, second):
        yield range(i, link.first), range(j, link.second)
        i, j = link.first + 1, link.second + 1


def cheapest(first: range, second: range, cost: Callable[[int, int], float]) -> list[Link] | None:
    """The links that cost least, where an item with no link costs 1. None if there is too much."""
    n, m = len(first), len(second)
    low, high = min(0, m - n) - _BAND, max(0, m - n) + _BAND
    if not (n and m):
        return []
    if n * min(m, high - low) > max(_MAX_CELLS, 3 * _BAND * n):
        return None
    columns = [range(max(0, i + low), min(m, i + high) + 1) for i in range(n + 1)]
    costs = [{j: cost(first[i], second[j]) for j in columns[i] if j < m} for i in range(n)]
    after: list[dict[int, float]] = [{} for _ in range(n)] + [{j: m - j for j in columns[n]}]
    for i in reversed(range(n)):
        row, below, linking = after[i], after[i + 1], costs[i]
        for j in reversed(columns[i]):
            alone = min(row.get(j + 1, inf), below.get(j, inf)) + 1
            row[j] = min(alone, linking.get(j, inf) + below.get(j + 1, inf))
    links, done = list[Link](), 0
    before: dict[int, float] = {j: j for j in columns[0]}
    for i in range(n):
        below = after[i + 1]
        # The cost of the best alignment in which this item has each partner, or none.
        totals = {j: before[j] + c + below.get(j + 1, inf) for j, c in costs[i].items()}
        alone = min(before[j] + 1 + below.get(j, inf) for j in columns[i])
        best = min((j for j in totals if j >= done), key=totals.__getitem__, default=None)
        if best is not None and totals[best] <= after[0][0] + 1e-9:
            other = min(alone, *(total for j, total in totals.items() if j != best), inf)
            links.append(Link(first[i], second[best], other - totals[best]))
            done = best + 1
        row = {}
        for j in columns[i + 1]:
            alone = min(row.get(j - 1, inf), before.get(j, inf)) + 1
            row[j] = min(alone, before.get(j - 1, inf) + costs[i].get(j - 1, inf))
        before = row
    return links
