"""Which pairs become training rows, and which rows are tagged.

Each choice is a limit on the rows' draws. The limits need every row's hash; applying them needs
only one shard.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from pydantic import BaseModel

from raytm.corpus.draws import EVERY, draw, limit_for
from raytm.corpus.settings import Selection

FLAGS = {"grounded": pl.col("terms").list.len() > 0, "minable": pl.col("mined").list.len() > 0}
"""What the functions here need of a row, beside its `pair_hash`."""


class Limits(BaseModel):
    grounded: int
    other: int

    def admit(self, pairs: pl.DataFrame, draws: np.ndarray) -> np.ndarray:
        return np.where(pairs["grounded"].to_numpy(), draws < self.grounded, draws < self.other)


def selection_limits(pairs: pl.DataFrame, wanted: Selection, seed: int) -> Limits:
    draws, grounded = draw(pairs["pair_hash"], seed, "select"), pairs["grounded"].to_numpy()
    return Limits(
        grounded=EVERY if wanted.grounded == "all" else limit_for(draws[grounded], wanted.grounded),
        other=EVERY if wanted.other == "all" else limit_for(draws[~grounded], wanted.other),
    )


def is_selected(pairs: pl.DataFrame, limits: Limits, seed: int) -> np.ndarray:
    return limits.admit(pairs, draw(pairs["pair_hash"], seed, "select"))


def repeat(pairs: pl.DataFrame, times: int, seed: int) -> pl.DataFrame:
    """The rows that these pairs become, each with its own draw for tagging."""
    return pl.concat(
        pairs.with_columns(draw=draw(pairs["pair_hash"], seed, f"tag {copy}"))
        for copy in range(times)
    )


def tagging_limits(corpora: Sequence[pl.DataFrame], share: float) -> Limits:
    """Tag at most `share` of all rows: those with glossary terms first, then mined ones."""
    rows = pl.concat(corpora)
    room = int(share * len(rows) + 1e-9)
    grounded = rows.filter("grounded")["draw"].to_numpy()
    minable = rows.filter("minable", ~pl.col("grounded"))["draw"].to_numpy()
    other = limit_for(minable, room - len(grounded)) if room > len(grounded) else 0
    return Limits(grounded=limit_for(grounded, room), other=other)
