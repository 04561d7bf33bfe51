"""Running the shards of a stage on Ray Data, each at most once."""

import logging
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from raytm.cluster.cluster import RETRIES, Cluster
from raytm.core.errors import InputError, storage_message
from raytm.core.progress import progress_bar
from raytm.core.stages import Stage
from raytm.core.storage import children, is_storage_error, read_json, write_json

_TASKS_PER_BLOCK = 8


class Task:
    """One call that a stage needs. Its receipt is a file that keeps what the call returned."""

    def __init__(
        self, stage: Stage, name: str, work: Callable[..., object], *given: object
    ) -> None:
        self.receipt = stage.folder / "receipts" / f"{name}.json"
        self.work = partial(work, *given)


def run_tasks(cluster: Cluster, title: str, tasks: Sequence[Task]) -> list[Any]:
    """Run the tasks that have no receipt yet, and return every task's receipt in order."""
    folders = {task.receipt.parent for task in tasks}
    done = {receipt for folder in folders for receipt in children(folder)}
    pending = [task for task in tasks if task.receipt not in done]

    def run_task(row: dict[str, int]) -> dict[str, object]:
        task, started, problem = pending[row["id"]], time.monotonic(), ""
        try:
            write_json(task.receipt, to_jsonable_python(task.work()))
        except InputError as error:
            # Returned, since Ray would wrap a raised error in its own traceback.
            problem = str(error)
        except Exception as error:
            if not is_storage_error(error):
                raise
            problem = storage_message(error)
        return {"error": problem, "seconds": time.monotonic() - started}

    if pending:
        cluster.start()
        import ray.data
        from ray.exceptions import NodeDiedError, OutOfMemoryError, WorkerCrashedError

        started, seconds = time.monotonic(), []
        with progress_bar(title, len(pending)) as update:
            # A core idles for a tenth of a second between blocks, so a block has several tasks.
            cores, count = sum(cluster.resources().node_cpus), len(pending)
            blocks = min(count, max(4 * cores, count // _TASKS_PER_BLOCK))
            dataset = ray.data.from_items(
                [{"id": i} for i in range(count)], override_num_blocks=blocks
            )
            dataset.context.enable_progress_bars = False
            # Ray Data retries for ever, and has deprecated this bound without naming another.
            with warnings.catch_warnings(action="ignore"):
                outcomes = dataset.map(run_task, max_retries=RETRIES)
            try:
                for outcome in outcomes.iter_batches(batch_size=None, prefetch_batches=0):
                    seconds += list(outcome["seconds"])
                    for error in outcome["error"]:
                        if error:
                            raise InputError(str(error))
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
    # A bucket takes a moment to answer, and there may be thousands.
    with ThreadPoolExecutor(32) as pool:
        return list(pool.map(read_json, (task.receipt for task in tasks)))
