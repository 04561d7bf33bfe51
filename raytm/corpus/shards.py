"""Shards: a corpus is streamed once into files of a fixed size, and all else goes file by file."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import polars as pl
import pyarrow

from raytm.corpus.folder import PAIRS
from raytm.corpus.readers import read_pairs
from raytm.corpus.settings import NamedFiles
from raytm.runtime.errors import InputError
from raytm.runtime.stages import Stage
from raytm.runtime.storage import replacing
from raytm.text.language import Language

SHARD_PAIRS = 20_000


def shard_path(stage: Stage, shard: str) -> Path:
    return stage.folder / f"{shard}.parquet"


def write_frame(frame: pl.DataFrame, path: Path) -> None:
    with replacing(path) as scratch:
        frame.write_parquet(scratch, compression_level=1)


def read_frame(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    # An output folder's name may hold characters such as [ and *.
    return pl.read_parquet(path, columns=columns, glob=False)


def map_frame(path: Path) -> pl.DataFrame:
    """An Arrow file, mapped into memory so that the workers of a node share one copy."""
    return pl.DataFrame(pyarrow.ipc.open_file(pyarrow.memory_map(str(path))).read_all())


def scan_frames(paths: Iterable[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(list(paths), glob=False)


def read_batches(corpus: NamedFiles, source: Language, target: Language) -> Iterator[pl.DataFrame]:
    pairs, empty = read_pairs(corpus, *corpus.written_in(source, target)), True
    backwards = corpus.back_translates(target)
    while rows := [(corpus.name, *pair) for pair in islice(pairs, SHARD_PAIRS)]:
        empty = empty and not any((backwards or row[2].strip()) and row[3].strip() for row in rows)
        yield pl.DataFrame(rows, PAIRS, orient="row")
    if empty:
        files = " and ".join(map(str, corpus.files()))
        raise InputError(
            f"{corpus.name} is empty: there is no sentence pair in {files}.\n"
            "Check its path and columns, or remove it from the recipe."
        )


def write_shards(corpus: NamedFiles, source: Language, target: Language, stage: Stage) -> list[str]:
    shards = []
    for index, batch in enumerate(read_batches(corpus, source, target)):
        shards.append(f"{corpus.name}-{index:05}")
        write_frame(batch, shard_path(stage, shards[-1]))
    return shards
