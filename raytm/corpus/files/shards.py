"""Shards: the Parquet files that preparation's tasks hand to one another."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pyarrow
from pyarrow.parquet import ParquetFile

from raytm.core.errors import Damaged
from raytm.core.records import reading
from raytm.core.stages import Stage
from raytm.core.storage import is_remote, write_bytes
from raytm.corpus.files.checksums import last_bytes, verify, verify_on_disk, with_checksum

SHARDS_PER_PART = 5


def shard_path(stage: Stage, shard: str) -> Path:
    return stage.folder / f"{shard}.parquet"


def write_frame(frame: pl.DataFrame, path: Path) -> None:
    content = io.BytesIO()
    if path.suffix == ".arrow":
        # Only a file on a disk can be mapped as it is.
        frame.rechunk().write_ipc(
            content, compression="zstd" if is_remote(path) else "uncompressed"
        )
    else:
        # Level 9 is a quarter smaller and five times as slow, which only a network repays.
        frame.write_parquet(content, compression_level=9 if is_remote(path) else 1)
    write_bytes(path, with_checksum(content.getvalue(), path))


def check_frame(path: Path) -> None:
    """Find a file that is missing, cut short or changed. A bucket sends only its last bytes."""
    mark = last_bytes(path)
    with reading(path), path.open("rb") as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(max(0, size - len(mark)))
        if size <= len(mark) or file.read() != mark:
            raise Damaged(path, "it is cut short")
    if not is_remote(path):
        verify_on_disk(path)


def _read_whole(path: Path) -> bytes:
    with reading(path):
        content = path.read_bytes()
    verify(content, path)
    return content


def read_frame(path: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    if columns:
        if not is_remote(path):
            check_frame(path)
        # Unbuffered, so that a bucket sends only these columns.
        with (
            reading(path),
            path.open("rb", buffering=0) as file,
            reading(path, OSError, pyarrow.ArrowException),
        ):
            return pl.DataFrame(ParquetFile(file).read(list(columns), use_threads=False))
    content = _read_whole(path)
    with reading(path, OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return pl.read_parquet(content)


def read_frames(
    paths: Iterable[Path], columns: Sequence[str] | None = None, *tests: pl.Expr
) -> pl.DataFrame:
    """The rows that pass the tests. Only those, and one file, are held at a time."""
    return pl.concat(read_frame(path, columns).filter(True, *tests) for path in paths)


def map_frame(path: Path) -> pl.DataFrame:
    """An Arrow file, mapped into memory. One in a bucket is unpacked to a passing file first."""
    with reading(path, pyarrow.ArrowInvalid), TemporaryDirectory(prefix="raytm-") as folder:
        local = Path(folder, path.name) if is_remote(path) else path
        if is_remote(path):
            pl.DataFrame(pyarrow.ipc.open_file(_read_whole(path)).read_all()).write_ipc(local)
        else:
            check_frame(path)
        return pl.DataFrame(pyarrow.ipc.open_file(pyarrow.memory_map(str(local))).read_all())


def in_parts(shards: list[str]) -> list[list[str]]:
    """A corpus's shards a few at a time, for tasks that need little of each."""
    return [shards[at : at + SHARDS_PER_PART] for at in range(0, len(shards), SHARDS_PER_PART)]
