"""Which pairs become training rows, and which rows are tagged.

Each choice is a limit on the rows' draws. Applying a limit needs only one shard.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl
from pydantic import BaseModel

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.stages import Stage
from raytm.corpus import ranking
from raytm.corpus.draws import EVERY, draw, limit_for
from raytm.corpus.ranking import Draws
from raytm.corpus.settings import Selection

FLAGS = {"grounded": pl.col("terms").list.len() > 0, "minable": pl.col("mined").list.len() > 0}
"""What the functions here need of a row, beside its `pair_hash`."""
NAMES = pl.col("terms").list.eval(pl.element().struct["source"]).list.unique().alias("names")
"""What a cap for each term needs too."""
Pairs = Callable[[], pl.DataFrame]
"""Reads one part of a corpus, on a worker."""


class Limits(BaseModel):
    grounded: int = EVERY
    other: int = EVERY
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


def _find_caps(parts: Sequence[Pairs], cap: int, seed: int) -> dict[str, int]:
    lowest: list[pl.DataFrame] = []
    for part in parts:
        pairs = part()
        own = _by_term(pairs, draw(pairs["pair_hash"], seed, "select")).drop("index")
        lowest = [pl.concat([*lowest, own]).unique().sort("draw").group_by("name").head(cap + 1)]
    full = (
        lowest[0].group_by("name").agg(pl.len(), pl.col("draw").max()).filter(pl.col("len") > cap)
    )
    return dict(full.select("name", "draw").rows())


def _selection_draws(part: Pairs, caps: dict[str, int], seed: int) -> Draws:
    pairs = part()
    draws, grounded = draw(pairs["pair_hash"], seed, "select"), pairs["grounded"].to_numpy()
    return {
        "grounded": draws[grounded & _within_caps(pairs, draws, caps)],
        "other": draws[~grounded],
    }


def find_selection(
    cluster: Cluster, stage: Stage, name: str, parts: Sequence[Pairs], wanted: Selection, seed: int
) -> Limits:
    caps: dict[str, int] = {}
    if wanted.per_term:
        task = Task(stage, f"caps {name}", _find_caps, parts, wanted.per_term, seed)
        (caps,) = run_tasks(cluster, "select", [task])
    counts = wanted.model_dump(exclude_defaults=True, exclude={"per_term"})
    sources = [partial(_selection_draws, part, caps, seed) for part in parts if counts]
    limits = ranking.find_limits(cluster, stage, f"select {name}", sources, lambda sizes: counts)
    return Limits(**limits, per_term=caps)


def is_selected(pairs: pl.DataFrame, limits: Limits, seed: int) -> np.ndarray:
    draws = draw(pairs["pair_hash"], seed, "select")
    return limits.admit(pairs, draws) & _within_caps(pairs, draws, limits.per_term)


def repeat(pairs: pl.DataFrame, times: int, seed: int) -> pl.DataFrame:
    """The rows that these pairs become, each with its own draw for tagging."""
    return pl.concat(
        pairs.with_columns(draw=draw(pairs["pair_hash"], seed, f"tag {copy}"))
        for copy in range(times)
    )


def tagging_draws(rows: pl.DataFrame) -> Draws:
    draws, grounded, minable = (rows[name].to_numpy() for name in ("draw", *FLAGS))
    other = minable & ~grounded
    return {"grounded": draws[grounded], "other": draws[other], "rest": draws[~(grounded | other)]}


def count_tagged(share: float, sizes: dict[str, int]) -> dict[str, int]:
    """Tag at most `share` of all rows: those with glossary terms first, then mined ones."""
    room = int(share * sum(sizes.values()) + 1e-9)
    return {"grounded": room, "other": max(0, room - sizes["grounded"])}


def tagging_limits(rows: pl.DataFrame, share: float) -> Limits:
    """The limits of a set that one task holds."""
    draws = tagging_draws(rows)
    counts = count_tagged(share, {name: len(values) for name, values in draws.items()})
    return Limits(**{name: limit_for(draws[name], count) for name, count in counts.items()})
