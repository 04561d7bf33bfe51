"""Shards: the Parquet files that preparation's tasks hand to one another."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl
import pyarrow

from raytm.core.errors import Damaged
from raytm.core.records import reading
from raytm.core.stages import Stage
from raytm.core.storage import on_disk, write_bytes

SHARDS_PER_PART = 5


def shard_path(stage: Stage, shard: str) -> Path:
    return stage.folder / f"{shard}.parquet"


def write_frame(frame: pl.DataFrame, path: Path) -> None:
    content = io.BytesIO()
    if path.suffix == ".arrow":
        frame.rechunk().write_ipc(content)
    else:
        frame.write_parquet(content, compression_level=1)
    write_bytes(path, content.getvalue())


def check_frame(path: Path) -> None:
    """Find a file that is missing or cut short, by its last bytes alone."""
    mark = b"ARROW1" if path.suffix == ".arrow" else b"PAR1"
    with reading(path), path.open("rb") as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(max(0, size - len(mark)))
        if size <= len(mark) or file.read() != mark:
            raise Damaged(path, "it is cut short")


def read_frame(path: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    with reading(path):
        content = path.read_bytes()
    with reading(path, OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return pl.read_parquet(content, columns=columns and list(columns))  # type: ignore[arg-type]


def read_frames(
    paths: Iterable[Path], columns: Sequence[str] | None = None, *tests: pl.Expr
) -> pl.DataFrame:
    """The rows that pass the tests. Only those, and one file, are held at a time."""
    return pl.concat(read_frame(path, columns).filter(True, *tests) for path in paths)


def map_frame(path: Path) -> pl.DataFrame:
    """An Arrow file, mapped into memory so that the workers of a node share one copy."""
    with reading(path, pyarrow.ArrowInvalid), on_disk(path) as local:
        return pl.DataFrame(pyarrow.ipc.open_file(pyarrow.memory_map(str(local))).read_all())


def in_parts(shards: list[str]) -> list[list[str]]:
    """A corpus's shards a few at a time, for tasks that need little of each."""
    return [shards[at : at + SHARDS_PER_PART] for at in range(0, len(shards), SHARDS_PER_PART)]
