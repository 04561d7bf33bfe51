"""Running the shards of a stage on Ray Data, each at most once."""

import logging
import pickle
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from raytm.cluster.cluster import RETRIES, Cluster
from raytm.core.errors import Damaged, InputError
from raytm.core.progress import progress_bar
from raytm.core.records import read_record
from raytm.core.stages import Stage
from raytm.core.storage import as_input_error, children, write_json

_TASKS_PER_BLOCK = 8
_NO_RECEIPT = object()


class Task:
    """One call that a stage needs. Its receipt is a file that keeps what the call returned."""

    def __init__(
        self, stage: Stage, name: str, work: Callable[..., object], *given: object
    ) -> None:
        self.receipt = stage.receipt(name)
        self.work = partial(work, *given)

    @property
    def done(self) -> bool:
        return _read_receipt(self) is not _NO_RECEIPT


def _read_receipt(task: Task) -> Any:
    try:
        return read_record(object, task.receipt)
    except Damaged:
        return _NO_RECEIPT


def run_tasks(cluster: Cluster, title: str, tasks: Sequence[Task]) -> list[Any]:
    """Run the tasks that have no whole receipt, and return every task's receipt in order."""
    folders = {task.receipt.parent for task in tasks}
    listed = {receipt for folder in folders for receipt in children(folder)}
    started = [task for task in tasks if task.receipt in listed]
    # A bucket takes a moment to answer, and there may be thousands.
    with ThreadPoolExecutor(32) as pool:
        found = zip(started, pool.map(_read_receipt, started), strict=True)
        receipts = {task: receipt for task, receipt in found if receipt is not _NO_RECEIPT}
        if pending := [task for task in tasks if task not in receipts]:
            _run_on_ray(cluster, title, pending)
            written = pool.map(partial(read_record, object), (task.receipt for task in pending))
            receipts.update(zip(pending, written, strict=True))
    return [receipts[task] for task in tasks]


def _run_on_ray(cluster: Cluster, title: str, pending: Sequence[Task]) -> None:
    def run_task(row: dict[str, int]) -> dict[str, object]:
        task, started, problem = pending[row["id"]], time.monotonic(), None
        try:
            write_json(task.receipt, to_jsonable_python(task.work()))
        except Exception as error:
            if not (problem := as_input_error(error)):
                raise
        # Returned, since Ray would wrap a raised error in its own traceback.
        return {"error": pickle.dumps(problem), "seconds": time.monotonic() - started}

    cluster.start()
    import ray.data
    from ray.exceptions import NodeDiedError, OutOfMemoryError, WorkerCrashedError

    started, seconds = time.monotonic(), []
    with progress_bar(title, len(pending)) as update:
        # A core idles for a tenth of a second between blocks, so a block has several tasks.
        cores, count = sum(cluster.resources().node_cpus), len(pending)
        blocks = min(count, max(4 * cores, count // _TASKS_PER_BLOCK))
        dataset = ray.data.from_items([{"id": i} for i in range(count)], override_num_blocks=blocks)
        dataset.context.enable_progress_bars = False
        # Ray Data retries for ever, and has deprecated this bound without naming another.
        with warnings.catch_warnings(action="ignore"):
            outcomes = dataset.map(run_task, max_retries=RETRIES)
        try:
            for outcome in outcomes.iter_batches(batch_size=None, prefetch_batches=0):
                seconds += list(outcome["seconds"])
                for error in map(pickle.loads, outcome["error"]):
                    if error:
                        raise error
                    update(advance=1)
        except (WorkerCrashedError, NodeDiedError, OutOfMemoryError):
            raise InputError(
                f"a task of the step `{title}` lost its worker {RETRIES + 1} times.\n"
                "Check the nodes and their memory, and run again: finished shards are kept."
            ) from None
    logging.getLogger("ray.data").info(
        "step %s: %d tasks, %.2f s of work, %.2f s the longest, %.2f s in all",
        *(title, len(seconds), sum(seconds), max(seconds), time.monotonic() - started),
    )
