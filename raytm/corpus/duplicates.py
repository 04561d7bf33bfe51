"""Finding repeated pairs across all corpora, a range of hashes at a time."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from raytm.corpus.shards import scan_frames

SHARDS_PER_BUCKET = 250
"""Bounds the hashes that one task holds, at five million."""


def find_duplicates(shards: Sequence[Path], bucket: int, buckets: int) -> pl.DataFrame:
    """The corpus and line of each pair in this bucket that an earlier row already has."""
    pairs = scan_frames(shards).filter(
        pl.col("reason").is_null(), pl.col("pair_hash") % buckets == bucket
    )
    hashes = pairs.select("corpus", "line", "pair_hash").collect()
    return hashes.filter(~pl.col("pair_hash").is_first_distinct()).drop("pair_hash")
