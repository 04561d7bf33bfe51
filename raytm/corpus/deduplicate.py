"""Deduplicate: shuffle the hashes of all corpora, and note which lines repeat an earlier pair."""

from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import pyarrow

from raytm.cluster.cluster import Cluster
from raytm.cluster.datasets import collect, map_groups, read_items
from raytm.cluster.tasks import read_receipts, write_receipt
from raytm.core.stages import Stage
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.plan import Group, Preparation
from raytm.corpus.settings import Corpus

if TYPE_CHECKING:
    from ray.data import Dataset

PARTS_PER_BUCKET = 50
"""Bounds the hashes that one task holds, at five million."""


def compared_parts(preparation: Preparation, group: Group) -> list[tuple[Corpus, list[str]]]:
    """A group's parts, after those of the group before it, whose pairs it may repeat."""
    groups = preparation.stages.groups
    compared = groups[: groups.index(group) + 1]
    return preparation.parts([corpus for each in compared for corpus in each.corpora])


def hashes_path(stage: Stage, part: int) -> Path:
    return shard_path(stage, f"hashes/{part}")


def duplicates_path(stage: Stage, part: int) -> Path:
    return shard_path(stage, f"duplicates/{part}")


def find_repeats(bucket: pyarrow.Table) -> pyarrow.Table:
    """The `part` and `line` of each row whose pair an earlier row has."""
    hashes = pl.DataFrame(bucket).sort("part", "line")
    return hashes.filter(~pl.col("pair_hash").is_first_distinct()).select("part", "line").to_arrow()


def find_duplicates(stage: Stage, parts: int, cluster: Cluster) -> list[int]:
    """Write the repeated lines of each part that has any, and return those parts."""
    buckets = 1 + parts // PARTS_PER_BUCKET

    def read_hashes(part: int) -> pyarrow.Table:
        hashes = read_frame(hashes_path(stage, part))
        return hashes.with_columns(part=part, bucket=pl.col("pair_hash") % buckets).to_arrow()

    def write_duplicates(repeats: pyarrow.Table) -> pyarrow.Table:
        lines = pl.DataFrame(repeats).select("line").sort("line")
        write_frame(lines, duplicates_path(stage, repeats["part"][0].as_py()))
        return repeats.select(["part"]).slice(0, 1)

    def shuffle() -> "Dataset":
        hashes = read_items(cluster, range(parts), read_hashes)
        repeats = map_groups(hashes, "bucket", buckets, find_repeats)
        return map_groups(repeats, "part", buckets, write_duplicates)

    receipt = stage.receipt("duplicates")
    if (found := read_receipts([receipt]).get(receipt)) is None:
        found = sorted(row["part"] for row in collect("deduplicate", shuffle, None))
        write_receipt(receipt, found)
    return found
