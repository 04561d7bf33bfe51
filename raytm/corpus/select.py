"""Select: choose the pairs that become training rows.

Each choice is a limit on the pairs' draws. Applying a limit needs only one shard.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl
from pydantic import BaseModel

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.stages import Stage
from raytm.corpus.files.shards import map_frame, read_frame, shard_path
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows import ranking
from raytm.corpus.rows.draws import EVERY, draw
from raytm.corpus.rows.ranking import Draws
from raytm.corpus.settings import Corpus, TermSelection

FLAGS = {"grounded": pl.col("terms").list.len() > 0, "minable": pl.col("mined").list.len() > 0}
"""What the functions here need of a row, beside its `pair_hash`."""
NAMES = pl.col("terms").list.eval(pl.element().struct["source"]).list.unique().alias("names")
"""What a cap for each term needs too."""
PartReader = Callable[[], pl.DataFrame]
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


def _find_caps(parts: Sequence[PartReader], cap: int, seed: int) -> dict[str, int]:
    lowest: list[pl.DataFrame] = []
    for part in parts:
        pairs = part()
        draws = _by_term(pairs, draw(pairs["pair_hash"], seed, "select")).drop("index")
        lowest = [pl.concat([*lowest, draws]).unique().sort("draw").group_by("name").head(cap + 1)]
    full = (
        lowest[0].group_by("name").agg(pl.len(), pl.col("draw").max()).filter(pl.col("len") > cap)
    )
    return dict(full.select("name", "draw").rows())


def _selection_draws(part: PartReader, caps: dict[str, int], seed: int) -> Draws:
    pairs = part()
    draws, grounded = draw(pairs["pair_hash"], seed, "select"), pairs["grounded"].to_numpy()
    return {
        "grounded": draws[grounded & _within_caps(pairs, draws, caps)],
        "other": draws[~grounded],
    }


def find_selection(
    cluster: Cluster,
    stage: Stage,
    name: str,
    parts: Sequence[PartReader],
    wanted: TermSelection,
    seed: int,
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


def _read_with_flags(
    preparation: Preparation, shard: str, of_pairs: Sequence[str], of_terms: Sequence[str] | None
) -> pl.DataFrame:
    group, capped = preparation.group_of(shard), preparation.corpus_of(shard).select.per_term
    paths = group.kept(shard), shard_path(group.measure, shard), shard_path(group.match, shard)
    pairs = pl.concat(map(read_frame, paths, (of_pairs, None, of_terms)), how="horizontal")
    return pairs.with_columns(*[NAMES] if capped else [], grounded=FLAGS["grounded"])


def read_annotated(preparation: Preparation, shard: str) -> pl.DataFrame:
    """A shard's kept pairs, with what `measure` and `match` found."""
    pairs = _read_with_flags(preparation, shard, ["corpus", "line", "pair_hash"], None)
    return pairs.hstack(map_frame(preparation.group_of(shard).measured(shard)))


def read_flags(preparation: Preparation, shards: Sequence[str]) -> pl.DataFrame:
    # One field of each span is enough to count them.
    columns = ["pair_hash"], ["terms.list.element.source"]
    return pl.concat(_read_with_flags(preparation, s, *columns).drop("terms") for s in shards)


def select_pairs(preparation: Preparation, corpus: Corpus, cluster: Cluster) -> Limits:
    if corpus.engine:
        return Limits()  # It was selected before it was translated.
    parts = [partial(read_flags, preparation, part) for _, part in preparation.parts([corpus])]
    stage, seed = preparation.stages.choices, preparation.settings.seed
    return find_selection(cluster, stage, corpus.name, parts, corpus.select.by_terms, seed)
