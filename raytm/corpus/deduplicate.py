"""Deduplicate: find the repeated pairs of all corpora, with a task for each bucket of hashes."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from raytm.cluster.tasks import Task
from raytm.core.stages import Stage
from raytm.corpus.files.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.plan import Group, Preparation
from raytm.corpus.settings import Corpus

SHARDS_PER_BUCKET = 250
"""Bounds the hashes that one task holds, at five million."""


@dataclass(frozen=True)
class HashBuckets:
    """A group's hashes, in a file for each part and bucket."""

    stage: Stage
    parts: int
    buckets: int

    def _path(self, kind: str, part: int, bucket: int) -> Path:
        return shard_path(self.stage, f"{kind}/{part}-{bucket}")

    def write_hashes(self, pairs: pl.DataFrame, part: int) -> None:
        hashes = pairs.select("line", "pair_hash")
        for bucket in range(self.buckets):
            in_bucket = hashes.filter(pl.col("pair_hash") % self.buckets == bucket)
            write_frame(in_bucket, self._path("hashes", part, bucket))

    def find_duplicates(self, bucket: int) -> None:
        """Write, for each part, the lines of this bucket whose pair an earlier row already has."""
        hashes = pl.concat(
            read_frame(self._path("hashes", part, bucket)).with_columns(part=part)
            for part in range(self.parts)
        )
        repeats = hashes.filter(~pl.col("pair_hash").is_first_distinct())
        for part in range(self.parts):
            lines = repeats.filter(part=part).select("line")
            write_frame(lines, self._path("duplicates", part, bucket))

    def duplicate_lines(self, part: int) -> pl.Series:
        paths = (self._path("duplicates", part, bucket) for bucket in range(self.buckets))
        return read_frames(paths)["line"]

    def tasks(self) -> list[Task]:
        return [
            Task(self.stage, f"bucket {bucket}", self.find_duplicates, bucket)
            for bucket in range(self.buckets)
        ]


def compared_parts(preparation: Preparation, group: Group) -> list[tuple[Corpus, list[str]]]:
    """A group's parts, after those of the group before it, whose pairs it may repeat."""
    groups = preparation.stages.groups
    compared = groups[: groups.index(group) + 1]
    return preparation.parts([corpus for each in compared for corpus in each.corpora])


def buckets_of(preparation: Preparation, group: Group) -> HashBuckets:
    parts = compared_parts(preparation, group)
    shards = sum(len(shards) for _, shards in parts)
    return HashBuckets(group.split, len(parts), 1 + shards // SHARDS_PER_BUCKET)
