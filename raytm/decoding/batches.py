"""Which sentences are searched together.

Each step of a search reads all of the decoder's weights, which costs t5-small as much as seven
more hypotheses do. So a batch is as full as it can be, even with sentences of unlike lengths.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from math import ceil

_MOST_PADDED = 2
"""With its padding, a batch may have this many times the ids that are asked for."""


def even_batches(
    sources: Sequence[Sequence[int]], kinds: Mapping[int, Hashable], tokens: int, threads: int
) -> Iterator[list[int]]:
    """The numbers that `kinds` has, in batches of one kind, each with its longest source first.

    A kind's batches have about the same number of ids, up to `tokens`, and one for each thread.
    """
    groups: dict[Hashable, list[int]] = {}
    for at in sorted(kinds, key=lambda at: -len(sources[at])):
        groups.setdefault(kinds[at], []).append(at)
    for group in groups.values():
        *starts, total = accumulate((len(sources[at]) for at in group), initial=0)
        count = threads * ceil(total / (tokens * threads))
        places = {at: start * count // total for at, start in zip(group, starts, strict=True)}
        for _, part in groupby(group, places.get):
            batch = [*part]
            while batch:
                most = max(1, _MOST_PADDED * tokens // len(sources[batch[0]]))
                yield batch[:most]
                batch = batch[most:]
