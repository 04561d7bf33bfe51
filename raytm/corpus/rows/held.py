"""Choosing the pairs of a set, and finding the rows that would give its pairs away."""

from collections.abc import Iterable

import polars as pl

from raytm.corpus.rows.draws import draw, limit_for

HASHES = pl.col("^(source_hash|target_hash|document)$")
"""Only a corpus that is held out by document has the last."""
Sets = dict[str, dict[str, pl.DataFrame]]
"""The pairs of each set, by `valid` or `test` and then by name."""


def overlaps(rows: pl.DataFrame, held: pl.DataFrame) -> pl.Series:
    """Whether a row's source, target or document is in `held`, ignoring case and spaces."""
    shared = [name for name in rows.select(HASHES).columns if name in held.columns]
    tests = (pl.col(name).is_in(held[name].implode()) for name in shared)
    return rows.select(pl.any_horizontal(tests)).to_series()


def find_candidates(pairs: pl.DataFrame, count: int, seed: int) -> pl.DataFrame:
    """The pairs of the `count` sources with the lowest draws, and as many by their documents'."""
    draws = draw(pairs["source_hash"], seed, "holdout")
    pairs = pairs.with_columns(draw=draws)
    is_low = draws < limit_for(pairs["draw"].unique().to_numpy(), count)
    if "document" in pairs.columns:
        draws = draw(pairs["document"], seed, "holdout")
        pairs = pairs.with_columns(document_draw=draws)
        is_low |= draws <= limit_for(draws, count)
    return pairs.filter(is_low)


def take(candidates: Iterable[pl.DataFrame], count: int, sets: Sets, order: str) -> pl.DataFrame:
    """The first `count` pairs by a column, with different sources and none in a set so far."""
    chosen: list[pl.DataFrame] = []
    for pairs in candidates:
        for held in (held for kind in sets.values() for held in kind.values()):
            pairs = pairs.filter(~overlaps(pairs, held))
        pairs = pl.concat([*chosen, pairs]).sort(order, maintain_order=True)
        chosen = [pairs.unique("source_hash", keep="first", maintain_order=True).head(count)]
    return chosen[0].sort("corpus", "line")
