"""Finding repeated pairs across all corpora. Hashes are dealt into buckets, a task for each."""

import polars as pl

from raytm.core.stages import Stage
from raytm.corpus.shards import read_frame, read_frames, shard_path, write_frame

SHARDS_PER_BUCKET = 250
"""Bounds the hashes that one task holds, at five million."""


def deal(pairs: pl.DataFrame, stage: Stage, part: int, buckets: int) -> None:
    """Write a part's clean pairs' hashes, a file for each bucket."""
    hashes = pairs.select("line", "pair_hash")
    for bucket in range(buckets):
        own = hashes.filter(pl.col("pair_hash") % buckets == bucket)
        write_frame(own, shard_path(stage, f"hashes/{part}-{bucket}"))


def find_duplicates(stage: Stage, parts: int, bucket: int) -> None:
    """Write, for each part, the lines of this bucket whose pair an earlier row already has."""
    hashes = pl.concat(
        read_frame(shard_path(stage, f"hashes/{part}-{bucket}")).with_columns(part=part)
        for part in range(parts)
    )
    repeats = hashes.filter(~pl.col("pair_hash").is_first_distinct())
    for part in range(parts):
        own = repeats.filter(part=part).select("line")
        write_frame(own, shard_path(stage, f"duplicates/{part}-{bucket}"))


def duplicate_lines(stage: Stage, part: int, buckets: int) -> pl.Series:
    paths = [shard_path(stage, f"duplicates/{part}-{bucket}") for bucket in range(buckets)]
    return read_frames(paths)["line"]
