"""Finding repeated pairs across all corpora, a range of hashes at a time."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from raytm.corpus.shards import read_frames

SHARDS_PER_BUCKET = 250
"""Bounds the hashes that one task holds, at five million."""


def find_duplicates(shards: Sequence[Path], bucket: int, buckets: int) -> pl.DataFrame:
    """The corpus and line of each pair in this bucket that an earlier row already has."""
    own = pl.col("reason").is_null(), pl.col("pair_hash") % buckets == bucket
    hashes = read_frames(shards, ["corpus", "line", "pair_hash", "reason"], *own).drop("reason")
    return hashes.filter(~pl.col("pair_hash").is_first_distinct()).drop("pair_hash")
