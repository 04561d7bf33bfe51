"""What every search gives back, and how long that may be."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Self


def length_limit(source: Sequence[int]) -> int:
    """The most ids in a translation. It rises in steps, as CTranslate2 takes one for a batch."""
    return 32 + 32 * math.ceil(len(source) / 16)


@dataclass(frozen=True)
class Decoded:
    ids: list[int]
    cut: bool
    """Whether the length limit ended it, and not the model."""
    score: float = field(default=0.0, compare=False)
    """Its log-probability, over all of its ids."""
    peaks: Sequence[float] = field(default=(), compare=False)
    """For each id of the source, the most attention after the first step, if that was kept."""

    def seeing(self, attention: Sequence[Sequence[float]]) -> Self:
        """With the peaks of these steps too."""
        return replace(self, peaks=peaks_of([self.peaks, *attention]))


def peaks_of(attention: Sequence[Sequence[float]]) -> list[float]:
    return [*map(max, zip_longest(*attention, fillvalue=0.0))]
