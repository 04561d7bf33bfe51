"""The cache of one engine's translations: Parquet files, which are only ever added or merged."""

import logging
import uuid
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from raytm.core.errors import Damaged
from raytm.core.storage import children
from raytm.corpus.files.shards import read_frame, read_frames, write_frame

_COLUMNS = pl.Schema({"hash": pl.UInt64, "text": pl.String, "translation": pl.String})


def add(cache: Path, sentences: pl.DataFrame, translations: Sequence[str]) -> None:
    """Keep a batch of `hash` and `text`, with its translations."""
    batch = sentences.with_columns(translation=pl.Series(translations, dtype=pl.String))
    write_frame(batch.select(_COLUMNS.names()), cache / f"batch-{uuid.uuid4().hex}.parquet")


def look_up(files: Sequence[Path], sentences: pl.DataFrame) -> pl.DataFrame:
    """The rows with a `translation` of their `text`, which is null if there is none."""
    wanted = pl.col("hash").is_in(sentences["hash"].implode())
    known = read_frames(files, None, wanted) if files else _COLUMNS.to_frame()
    # The least of two translations, so that the order of the files decides nothing.
    known = known.group_by("text").agg(pl.col("translation").min())
    return sentences.join(known, "text", how="left", maintain_order="left")


def list_files(cache: Path) -> list[Path]:
    """The cache's files, once its batches are merged, since each shard must read them all."""
    batches = [path for path in children(cache) if path.name.startswith("batch-")]
    for start in range(0, len(batches), 1000):
        merged = batches[start : start + 1000]
        write_frame(read_frames(merged), cache / f"{uuid.uuid4().hex}.parquet")
        for path in merged:
            path.unlink()
    return [path for path in children(cache) if path.suffix == ".parquet"]


def drop_damaged(cache: Path) -> bool:
    """Delete the files that cannot be read, so that their sentences are translated again."""
    dropped = False
    for path in (path for path in children(cache) if path.suffix == ".parquet"):
        try:
            read_frame(path)
        except Damaged as error:
            logging.getLogger(__name__).warning("%s. It is made again.", error.problem)
            path.unlink(missing_ok=True)
            dropped = True
    return dropped
