"""Retrieve: give each training row of the memory's corpora its nearest other row.

A row is looked up among the rows of its block of shards, so the work grows linearly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.stages import Stage
from raytm.core.storage import relative
from raytm.corpus.files.shards import check_frame, read_frame, read_frames, write_frame
from raytm.corpus.folder import DataManifest
from raytm.memory import NEAR
from raytm.memory.near import QUICK, NearIndex

_BLOCK_SHARDS = 50
"""A million pairs, whose index takes a worker about 0.5 GB."""
_PAIR = "source", "target"


@dataclass(frozen=True)
class Retrieval:
    stage: Stage
    data: Stage
    corpora: Sequence[str]

    def files(self, manifest: DataManifest) -> dict[str, Path]:
        """For each of the data folder's files whose rows get matches, the file of those."""
        folder = self.stage.folder
        train = {
            p: folder / f"{PurePosixPath(p).stem}.arrow" for p in manifest.train_of(self.corpora)
        }
        return train | {p: folder / "valid" / f"{name}.arrow" for name, p in manifest.valid.items()}


@lru_cache(1)
def _index(block: tuple[Path, ...]) -> tuple[pl.DataFrame, NearIndex]:
    """A worker builds it once, however many of the block's shards it is given."""
    rows = read_frames(block, _PAIR).unique("source", keep="last", maintain_order=True)
    return rows, NearIndex.of(rows["source"])


def _write_matches(block: tuple[Path, ...], rows: Path, output: Path) -> int:
    stored, index = _index(block)
    sources, nearest = read_frame(rows, ["source"])["source"], dict[str, int | None]()
    known = stored["source"]
    for source in sources.unique():
        others = (at for _, at in index.nearest(source, NEAR, QUICK) if known[at] != source)
        nearest[source] = next(others, None)
    chosen = pl.Series([nearest[each] for each in sources], dtype=pl.UInt32)
    write_frame(stored.select(pl.col(_PAIR).gather(chosen).name.prefix("match_")), output)
    return chosen.count()


def retrieve(retrieval: Retrieval, cluster: Cluster) -> None:
    """The validation sets are looked up in the first block."""
    stage, folder, manifest = (
        retrieval.stage,
        retrieval.data.folder,
        DataManifest.of(retrieval.data),
    )
    files, train = retrieval.files(manifest), manifest.train_of(retrieval.corpora)
    if not stage.done:
        blocks = [train[at : at + _BLOCK_SHARDS] for at in range(0, len(train), _BLOCK_SHARDS)]
        block_of = {
            path: tuple(folder / each for each in block) for block in blocks for path in block
        }
        tasks = [
            Task(
                stage,
                relative(output, stage.folder).removesuffix(".arrow"),
                _write_matches,
                block_of.get(path, block_of[train[0]]),
                folder / path,
                output,
            )
            for path, output in files.items()
        ]
        stage.finish({"matches": sum(run_tasks(cluster, "retrieve", tasks))})
    for path in files.values():
        check_frame(path)
