"""Deduplicate: shuffle the hashes of all corpora, and note the lines that others replace."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import polars as pl
import pyarrow

from raytm.cluster.cluster import Cluster
from raytm.cluster.datasets import collect, map_groups, read_items
from raytm.cluster.tasks import read_receipts, write_receipt
from raytm.core.stages import Stage
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.groups import Group
from raytm.corpus.preparation import Preparation
from raytm.corpus.settings import Corpus

if TYPE_CHECKING:
    from ray.data import Dataset

PARTS_PER_BUCKET = 50
"""Bounds the hashes that one task holds, at five million."""
_OF_PAIRS = ["pair_hash", "twin_hash"]
"""One shuffle takes both. A part has the second only if it is to lose its near-duplicates."""
Kind = Literal["duplicates", "corrected"]


def compared_parts(preparation: Preparation, group: Group) -> list[tuple[Corpus, list[str]]]:
    """A group's parts, after those of the group before it, whose pairs it may repeat."""
    groups = preparation.stages.groups
    compared = groups[: groups.index(group) + 1]
    return preparation.parts([corpus for each in compared for corpus in each.corpora])


def hashes_path(stage: Stage, part: int) -> Path:
    return shard_path(stage, f"hashes/{part}")


def replaced_path(stage: Stage, kind: Kind, part: int) -> Path:
    return shard_path(stage, f"{kind}/{part}")


def _repeats(hashes: pl.DataFrame) -> pl.DataFrame:
    """The rows whose hash is in a part of higher rank, or in an earlier row of the same rank."""
    ordered = hashes.sort(-pl.col("rank"), "part", "line")
    return ordered.filter(~pl.col("hash").is_first_distinct())


def _corrected(hashes: pl.DataFrame) -> pl.DataFrame:
    """The rows whose source is in a part of higher rank."""
    return hashes.filter(pl.col("rank") < pl.col("rank").max().over("hash"))


def find_replaced(stage: Stage, kind: Kind, ranks: Sequence[float], cluster: Cluster) -> list[int]:
    """Write the lines of this kind for each part that has any, and return those parts."""
    keys, find = (_OF_PAIRS, _repeats) if kind == "duplicates" else (["source_hash"], _corrected)
    buckets = 1 + len(ranks) // PARTS_PER_BUCKET

    def read_hashes(part: int) -> pyarrow.Table:
        rows = read_frame(hashes_path(stage, part))
        hashes = pl.concat(
            rows.select("line", hash=key, is_near=key == "twin_hash") for key in keys if key in rows
        )
        return hashes.with_columns(part=part, bucket=pl.col("hash") % buckets).to_arrow()

    def find_lines(bucket: pyarrow.Table) -> pyarrow.Table:
        hashes = pl.DataFrame(bucket)
        hashes = hashes.with_columns(rank=pl.Series(ranks, dtype=pl.Float64)[hashes["part"]])
        return find(hashes).select("part", "line", "is_near").to_arrow()

    def write_lines(found: pyarrow.Table) -> pyarrow.Table:
        lines = pl.DataFrame(found).select("line", "is_near").sort("line", "is_near")
        write_frame(lines, replaced_path(stage, kind, found["part"][0].as_py()))
        return found.select(["part"]).slice(0, 1)

    def shuffle() -> "Dataset":
        hashes = read_items(cluster, range(len(ranks)), read_hashes)
        found = map_groups(hashes, "bucket", buckets, find_lines)
        return map_groups(found, "part", buckets, write_lines)

    receipt = stage.receipt(kind)
    if (parts := read_receipts([receipt]).get(receipt)) is None:
        parts = sorted(row["part"] for row in collect("deduplicate", shuffle, None))
        write_receipt(receipt, parts)
    return parts


def deduplicate(
    preparation: Preparation, group: Group, cluster: Cluster
) -> dict[str, dict[str, Path]]:
    """For each of the group's shards, the files of the lines that it may lose, by reason."""
    parts, precedence = compared_parts(preparation, group), group.precedence
    searches: dict[str, tuple[Kind, Sequence[float]]] = {
        "duplicate": ("duplicates", [-precedence.order.index(corpus.name) for corpus, _ in parts])
    }
    if precedence.has_corrections:
        searches["corrected"] = "corrected", [corpus.authority for corpus, _ in parts]
    files: dict[str, dict[str, Path]] = {}
    for reason, (kind, ranks) in searches.items():
        for part in find_replaced(group.split, kind, ranks, cluster):
            corpus, shards = parts[part]
            for shard in shards if corpus in group.corpora else ():
                files.setdefault(shard, {})[reason] = replaced_path(group.split, kind, part)
    return files
