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
NAMES = pl.col("terms").list.eval(pl.element().struct["source"]).list.unique().alias("names")
"""What a cap for each term needs too."""


class Limits(BaseModel):
    grounded: int
    other: int
    per_term: dict[str, int] = {}
    """The limits of the terms that have more pairs than their cap."""

    def admit(self, pairs: pl.DataFrame, draws: np.ndarray) -> np.ndarray:
        return np.where(pairs["grounded"].to_numpy(), draws < self.grounded, draws < self.other)


def _by_term(pairs: pl.DataFrame, draws: np.ndarray) -> pl.DataFrame:
    rows = pairs.select(name="names").with_columns(draw=draws).with_row_index()
    return rows.explode("name").drop_nulls()


def _within_caps(pairs: pl.DataFrame, draws: np.ndarray, caps: dict[str, int]) -> np.ndarray:
    """Whether a pair has no term, or one that has room for it."""
    within = ~pairs["grounded"].to_numpy() if caps else np.ones(len(pairs), bool)
    if caps:
        limit = pl.col("name").replace_strict(caps, default=EVERY, return_dtype=pl.UInt64)
        within[_by_term(pairs, draws).filter(pl.col("draw") < limit)["index"].to_numpy()] = True
    return within


def selection_limits(pairs: pl.DataFrame, wanted: Selection, seed: int) -> Limits:
    draws, grounded = draw(pairs["pair_hash"], seed, "select"), pairs["grounded"].to_numpy()
    caps = {}
    if wanted.per_term:
        first_left_out = pl.col("draw").sort().slice(wanted.per_term, 1).first()
        caps = dict(_by_term(pairs, draws).group_by("name").agg(first_left_out).drop_nulls().rows())
    eligible = draws[grounded & _within_caps(pairs, draws, caps)]
    return Limits(
        grounded=EVERY if wanted.grounded == "all" else limit_for(eligible, wanted.grounded),
        other=EVERY if wanted.other == "all" else limit_for(draws[~grounded], wanted.other),
        per_term=caps,
    )


def is_selected(pairs: pl.DataFrame, limits: Limits, seed: int) -> np.ndarray:
    draws = draw(pairs["pair_hash"], seed, "select")
    return limits.admit(pairs, draws) & _within_caps(pairs, draws, limits.per_term)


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
