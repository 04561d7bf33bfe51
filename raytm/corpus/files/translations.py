"""The cache of one engine's translations: Parquet files, which are only ever added."""

import logging
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import pyarrow

from raytm.cluster.cluster import Cluster
from raytm.cluster.datasets import map_groups, read_items
from raytm.core.errors import Damaged
from raytm.core.storage import children
from raytm.corpus.files.shards import read_frame, read_frames, write_frame

if TYPE_CHECKING:
    from ray.data import Dataset

SHARDS_PER_BUCKET = 25
_BATCHES_PER_SHARD, _BATCHES_PER_MERGED_FILE = 80, 1000
_SENTENCES = pl.Schema(
    {"text": pl.String, "translation": pl.String, "shard": pl.String, "row": pl.UInt32}
)


def add(cache: Path, sentences: pl.DataFrame, translations: Sequence[str]) -> None:
    """Keep a batch of `hash` and `text`, with its translations."""
    batch = sentences.select("hash", "text", translation=pl.Series(translations, dtype=pl.String))
    write_frame(batch, cache / f"batch-{uuid.uuid4().hex}.parquet")


def list_files(cache: Path) -> list[Path]:
    return [path for path in children(cache) if path.suffix == ".parquet"]


def look_up(
    cluster: Cluster,
    files: Sequence[Path],
    shards: Sequence[Callable[[], pl.DataFrame]],
    use: Callable[[int, pl.DataFrame], pyarrow.Table],
) -> "Dataset":
    """Join the shards' sentences with the cache by a shuffle, so that each file is read once.

    A shard gives `hash`, `text`, `shard` and `row`. `use` is given each bucket's number and
    sentences, whose `translation` is null if the cache has none.
    """
    batches = [path for path in files if path.name.startswith("batch-")]
    step = _BATCHES_PER_SHARD
    groups = [batches[at : at + step] for at in range(0, len(batches), step)]
    # Earlier releases merged their batches into large files.
    merged = [[path] for path in files if not path.name.startswith("batch-")]
    size = len(shards) + len(groups) + len(merged) * _BATCHES_PER_MERGED_FILE // step
    buckets = 1 + size // SHARDS_PER_BUCKET

    def read_sentences(read: Callable[[], pl.DataFrame]) -> pyarrow.Table:
        rows = pl.concat([_SENTENCES.to_frame(), read()], how="diagonal")
        return rows.select(*_SENTENCES, bucket=pl.col("hash") % buckets).to_arrow()

    def join(bucket: pyarrow.Table) -> pyarrow.Table:
        rows = pl.DataFrame(bucket)
        # The least of two translations, so that the order of the files decides nothing.
        rows = rows.with_columns(pl.col("translation").min().over("text"))
        return use(rows["bucket"][0], rows.drop_nulls("shard"))

    readers = list(shards)
    readers += (partial(read_frames, group) for group in groups + merged)
    return map_groups(read_items(cluster, readers, read_sentences), "bucket", buckets, join)


def drop_damaged(cache: Path) -> bool:
    """Delete the files that cannot be read, so that their sentences are translated again."""
    dropped = False
    for path in list_files(cache):
        try:
            read_frame(path)
        except Damaged as error:
            logging.getLogger(__name__).warning("%s. It is made again.", error.problem)
            path.unlink(missing_ok=True)
            dropped = True
    return dropped
