"""Running a Ray Dataset, with a progress bar, bounded retries and errors that say what to do."""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import polars as pl
import pyarrow

from raytm.cluster.cluster import RETRIES, Cluster
from raytm.core.errors import InputError
from raytm.core.progress import progress_bar
from raytm.core.storage import as_input_error

if TYPE_CHECKING:
    from ray.data import Dataset

Item = TypeVar("Item")
ARROW_TASKS: dict[str, Any] = {"batch_format": "pyarrow", "max_retries": RETRIES}
"""For `map_batches` and `map_groups`. By default, Ray Data tries a lost task again for ever."""
_ITEMS_PER_BLOCK = 8


class WorkerLost(InputError):
    """A worker or its node died, and Ray does not try its work again."""


def indices(cluster: Cluster, count: int, per_block: int = _ITEMS_PER_BLOCK) -> "Dataset":
    """The numbers below `count`, in a column `item`. No table made of them is ever split."""
    # A core idles for a tenth of a second between tasks, so a task's block has several items.
    blocks = min(count, max(4 * sum(cluster.resources().node_cpus), count // per_block))
    import ray.data

    dataset = ray.data.from_items(list(range(count)), override_num_blocks=blocks)
    context = dataset.context
    context.target_max_block_size = None
    context.enable_progress_bars = False
    context.raise_original_map_exception = True
    # One task reads a compressed corpus, which may take longer than Ray's half hour.
    context.execution_no_progress_timeout_s = -1
    return dataset


def read_items(
    cluster: Cluster, items: Sequence[Item], read: Callable[[Item], pyarrow.Table]
) -> "Dataset":
    """The tables that workers read for these items.

    Ray's own readers cut files where they like, so they could not keep a shard in one batch.
    """

    def read_each(batch: pyarrow.Table) -> Iterator[pyarrow.Table]:
        for index in batch["item"].to_pylist():
            yield read(items[index])

    # Ray's dashboard names an operator after its function.
    read_each.__name__ = read.__name__
    return indices(cluster, len(items)).map_batches(read_each, **ARROW_TASKS)


def work_on_items(
    cluster: Cluster, items: Sequence[Item], work: Callable[[Item], pyarrow.Table]
) -> "Dataset":
    """`read_items` for work that writes its own files, and gives only a row that names them."""
    dataset = read_items(cluster, items, work)
    # Ray Data would run one task alone for the seconds until it is granted its share of the cores.
    # An autoscaler needs that budget, or it would start a node for every task that waits.
    dataset.context.op_resource_reservation_enabled = cluster.resources().autoscales
    return dataset


def map_groups(
    dataset: "Dataset", key: str, partitions: int, work: Callable[[pyarrow.Table], pyarrow.Table]
) -> "Dataset":
    """Shuffle the rows by a column, and give `work` all the rows of each of its values."""

    def each_group(batch: pyarrow.Table) -> Iterator[pyarrow.Table]:
        for group in pl.DataFrame(batch).partition_by(key):
            yield work(group.to_arrow())

    each_group.__name__ = work.__name__
    if partitions == 1:
        # Ray's shuffle starts processes of its own, which takes longer than one partition's work.
        return dataset.map_batches(each_group, batch_size=sys.maxsize, **ARROW_TASKS)
    # Ray's own map_groups fails when the step before it gives no rows.
    return dataset.repartition(partitions, keys=[key]).map_batches(each_group, **ARROW_TASKS)


def collect(title: str, build: Callable[[], "Dataset"], total: int | None) -> list[dict[str, Any]]:
    """Build a dataset, run it, and return its rows, of which the progress bar expects `total`."""
    from ray import exceptions

    # Ray has deprecated the bounds on retries without naming others.
    with warnings.catch_warnings(action="ignore"):
        dataset = build()
    dataset.set_name(title)
    started, rows = time.monotonic(), []
    try:
        with progress_bar(title, total or 1) as update:
            batch: pyarrow.Table
            for batch in dataset.iter_batches(
                batch_size=None, batch_format="pyarrow", prefetch_batches=0
            ):
                rows += batch.to_pylist()
                update(advance=len(batch) if total else 0)
            update(completed=total or 1)
    except exceptions.RayTaskError as error:
        raise as_input_error(error.cause) or error from None
    except (
        exceptions.RayActorError,
        exceptions.WorkerCrashedError,
        exceptions.NodeDiedError,
        exceptions.ObjectLostError,
        exceptions.OutOfMemoryError,
    ):
        raise WorkerLost(
            f"the step `{title}` lost its worker {RETRIES + 1} times.\n"
            "Check the nodes and their memory, and run again: finished shards are kept."
        ) from None
    _log_times(title, dataset, time.monotonic() - started)
    return rows


def _log_times(title: str, dataset: "Dataset", seconds: float) -> None:
    operators, summaries = [], [dataset.get_stats_summary()]
    for summary in summaries:
        summaries += summary.parents
        operators += summary.operators_stats
    cpu = sum(each.cpu_time.sum for each in operators if each.cpu_time)
    longest = max((each.cpu_time.max for each in operators if each.cpu_time), default=0)
    logging.getLogger("ray.data").info(
        "step %s: %.2f s of CPU, %.2f s in the longest task, %.2f s in all",
        *(title, cpu, longest, seconds),
    )
