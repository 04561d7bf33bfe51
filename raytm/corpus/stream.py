"""Streaming shards through stages on Ray Data. Each stage leaves a receipt for each shard."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl
import pyarrow

from raytm.cluster.cluster import RETRIES, Cluster
from raytm.cluster.datasets import WorkerLost, collect, indices, work_on_items
from raytm.cluster.tasks import read_receipts, write_receipt
from raytm.core.errors import Damaged
from raytm.core.stages import Stage

if TYPE_CHECKING:
    from ray.data import Dataset

SHARDS_PER_ACTOR = 100
Reader = Callable[[str], pl.DataFrame]
Work = Callable[[str, pl.DataFrame], object]
"""Takes a shard's name and rows, writes the shard's files, and returns its receipt."""


@dataclass(frozen=True)
class Step:
    """A stage's work. `load` builds what all its shards share, on the worker."""

    name: str
    stages: Mapping[str, Stage]
    """The shards to work on, each with its stage."""
    load: Callable[[], Work]

    @classmethod
    def of(
        cls, name: str, stages: Mapping[str, Stage], work: Callable[..., object], *given: object
    ) -> "Step":
        """A step that has nothing to load. `given` comes before the shard in each call."""
        return cls(name, stages, lambda: partial(work, *given))

    @cached_property
    def _work(self) -> Work:
        return self.load()

    def run(self, shard: str, rows: pl.DataFrame) -> None:
        if shard in self.stages:
            write_receipt(self.stages[shard].receipt(shard), self._work(shard, rows))

    def receipts(self) -> dict[str, Any]:
        """What each finished shard's receipt holds."""
        paths = {shard: stage.receipt(shard) for shard, stage in self.stages.items()}
        found = read_receipts(paths.values())
        return {shard: found[path] for shard, path in paths.items() if path in found}

    def without(self, shards: Mapping[str, object]) -> "Step":
        return replace(self, stages={s: self.stages[s] for s in self.stages if s not in shards})


class Actors(NamedTuple):
    size: int
    gpu: bool = False


def matcher_pool(cluster: Cluster, shards: int) -> Actors | None:
    """A pool's processes end with it, and starting others costs more than a few shards take.

    So a small corpus is matched in tasks, whose workers also keep the matcher between shards.
    """
    cores = sum(cluster.resources().node_cpus)
    return Actors(cores) if shards >= SHARDS_PER_ACTOR * cores else None


def stream_shards(
    cluster: Cluster,
    read: Reader,
    *steps: Step,
    actors: Callable[[int], Actors | None] = lambda shards: None,
) -> dict[str, Any]:
    """Read each shard once, and give its rows to each step that has no receipt for it.

    `actors` is told how many shards that leaves. Returns the last step's receipts, in order.
    """
    for retries_left in reversed(range(RETRIES + 1)):
        done = [step.receipts() for step in steps]
        left = [step.without(shards) for step, shards in zip(steps, done, strict=True)]
        shards = list(dict.fromkeys(shard for step in left for shard in step.stages))
        if not shards:
            break
        pool = actors(len(shards))
        build = partial(_on_actors, pool) if pool else _on_tasks
        try:
            collect(steps[-1].name, partial(build, cluster, shards, read, left), len(shards))
            break
        except WorkerLost:
            # A new pool, since Ray would wait for ever to restart an actor whose node is gone.
            if not (pool and retries_left):
                raise
    receipts = done[-1] | left[-1].receipts()
    for shard, stage in steps[-1].stages.items():
        if shard not in receipts:
            raise Damaged(stage.receipt(shard))
    return {shard: receipts[shard] for shard in steps[-1].stages}


def _run_shard(read: Reader, steps: Sequence[Step], shard: str) -> pyarrow.Table:
    # As a batch between two operators, the rows would be copied to Arrow's layout and back.
    rows = read(shard)
    for step in steps:
        step.run(shard, rows)
    return pyarrow.table({"shard": [shard]})


def _on_tasks(
    cluster: Cluster, shards: Sequence[str], read: Reader, steps: Sequence[Step]
) -> "Dataset":
    def run(shard: str) -> pyarrow.Table:
        return _run_shard(read, steps, shard)

    run.__name__ = "_".join(step.name for step in steps)
    return work_on_items(cluster, shards, run)


class ShardActor:
    """It reads its own shards, since a pool that holds every core leaves none for a reader."""

    def __init__(self, shards: Sequence[str], read: Reader, steps: Sequence[Step]) -> None:
        self._shards, self._read, self._steps = shards, read, steps

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        for index in batch["item"].to_pylist():
            _run_shard(self._read, self._steps, self._shards[index])
        return batch


def _on_actors(
    pool: Actors, cluster: Cluster, shards: Sequence[str], read: Reader, steps: Sequence[Step]
) -> "Dataset":
    from ray.data import ActorPoolStrategy

    return indices(cluster, len(shards), per_block=1).map_batches(
        ShardActor,
        fn_constructor_args=(shards, read, steps),
        batch_format="pyarrow",
        compute=ActorPoolStrategy(min_size=1, initial_size=pool.size, max_size=pool.size),
        num_cpus=int(not pool.gpu),
        num_gpus=int(pool.gpu),
        max_restarts=0,
    )
