"""Which rows an epoch has, from each corpus's weight and the part of the run that it is used in."""

from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import xxhash


class Use(NamedTuple):
    """How training uses a corpus's rows."""

    share: float = 1
    """The fraction of them that an epoch takes."""
    start: float = 0
    end: float = 1
    """Fractions of the run."""


class Mixture:
    """A run has phases, and a new one starts wherever a corpus comes or goes."""

    def __init__(self, rows: Mapping[str, int], uses: Mapping[str, Use], seed: int) -> None:
        """`rows` counts each corpus's rows, in the order in which the data folder has them."""
        self._seed = seed
        self._corpora = [
            (name, first, count, uses.get(name, Use()))
            for (name, count), first in zip(
                rows.items(), accumulate([0, *rows.values()]), strict=False
            )
            if count
        ]
        used = [use for *_, use in self._corpora]
        edges = sorted({edge for use in used for edge in (use.start, use.end)})
        # Where every corpus in use turns out to be empty, the phase beside it takes its time.
        self.starts = [at for at in edges if any(use.start <= at < use.end for use in used)]
        """The fraction of the run at which each phase starts."""

    def phase_at(self, progress: float) -> int:
        return sum(start <= progress for start in self.starts[1:])

    def rows(self, phase: int, epoch: int) -> np.ndarray:
        """The epoch's rows, in the order of the data folder."""
        return np.concatenate(
            [
                first + self._share_of(name, count, use.share, epoch)
                for name, first, count, use in self._corpora
                if use.start <= self.starts[phase] < use.end
            ]
        )

    def _share_of(self, name: str, count: int, share: float, epoch: int) -> np.ndarray:
        """Epochs take turns at a shuffled corpus, so that no row is seen twice before all are."""
        if share == 1:
            return np.arange(count, dtype=np.int32)
        size = max(1, round(share * count))
        chance = np.random.default_rng([self._seed, xxhash.xxh3_64_intdigest(name.encode())])
        turn = np.arange(epoch * size, (epoch + 1) * size) % count
        return np.sort(chance.permutation(count)[turn]).astype(np.int32)
