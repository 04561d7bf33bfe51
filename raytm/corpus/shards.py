"""Shards: a corpus is streamed once into files of a fixed size, and all else goes file by file."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import polars as pl
import pyarrow

from raytm.corpus.folder import PAIRS
from raytm.corpus.readers import read_pairs
from raytm.corpus.settings import NamedFiles
from raytm.runtime.errors import InputError
from raytm.runtime.stages import Stage
from raytm.runtime.storage import on_disk, write_bytes
from raytm.text.language import Language

SHARD_PAIRS = 20_000


def shard_path(stage: Stage, shard: str) -> Path:
    return stage.folder / f"{shard}.parquet"


def write_frame(frame: pl.DataFrame, path: Path) -> None:
    content = io.BytesIO()
    if path.suffix == ".arrow":
        frame.rechunk().write_ipc(content)
    else:
        frame.write_parquet(content, compression_level=1)
    write_bytes(path, content.getvalue())


def read_frame(path: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    return pl.read_parquet(path.read_bytes(), columns=columns and list(columns))  # type: ignore[arg-type]


def read_frames(
    paths: Iterable[Path], columns: Sequence[str] | None = None, *tests: pl.Expr
) -> pl.DataFrame:
    """The rows that pass the tests. Only those, and one file, are held at a time."""
    return pl.concat(read_frame(path, columns).filter(True, *tests) for path in paths)


def map_frame(path: Path) -> pl.DataFrame:
    """An Arrow file, mapped into memory so that the workers of a node share one copy."""
    with on_disk(path) as local:
        return pl.DataFrame(pyarrow.ipc.open_file(pyarrow.memory_map(str(local))).read_all())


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
