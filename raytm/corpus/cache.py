"""The training rows as workers map them into memory, in two files for each shard.

One has the text, its ids and its mined phrases, which no glossary changes. The other has the terms
and the tags. The data folders of two glossaries therefore share the large file.
"""

from pathlib import Path

import polars as pl

from raytm.core.stages import Stage
from raytm.core.storage import share_file
from raytm.corpus.files.shards import map_frame, write_frame
from raytm.corpus.folder import DataManifest

_TEXT = "source", "target", "length", "mined", "source_ids", "target_ids"


def text_path(shard: str) -> str:
    return f"cache/{shard}.arrow"


def tags_path(shard: str) -> str:
    return f"cache/tags/{shard}.arrow"


def write_cache(data: Stage, shard: str, rows: pl.DataFrame, same_text: Path | None) -> None:
    """`same_text` is the measured shard, if each of its pairs has become exactly one row."""
    if same_text:
        share_file(same_text, data.folder / text_path(shard))
    else:
        write_frame(rows.select(_TEXT), data.folder / text_path(shard))
    write_frame(rows.select("terms", "tags"), data.folder / tags_path(shard))


def map_rows(data: Stage, manifest: DataManifest) -> list[pl.DataFrame]:
    """Each shard's training rows, with the columns of both files."""
    shards = {path: map_frame(data.folder / path) for path in manifest.cache}
    for path, tags in manifest.cached_tags.items():
        shards[path] = shards[path].hstack(map_frame(data.folder / tags))
    return list(shards.values())
