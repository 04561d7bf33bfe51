"""Running the shards of a stage on Ray Data, each at most once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from raytm.runtime.cluster import Cluster
from raytm.runtime.errors import InputError
from raytm.runtime.progress import progress_bar
from raytm.runtime.stages import Stage
from raytm.runtime.storage import read_json, write_json


class Task:
    """One call that a stage needs. Its receipt is a file that keeps what the call returned."""

    def __init__(
        self, stage: Stage, name: str, work: Callable[..., object], *given: object
    ) -> None:
        self.receipt = stage.folder / "receipts" / f"{name}.json"
        self.work = partial(work, *given)


def run_tasks(cluster: Cluster, title: str, tasks: Sequence[Task]) -> list[Any]:
    """Run the tasks that have no receipt yet, and return every task's receipt in order."""
    pending = [task for task in tasks if not task.receipt.exists()]

    def run_task(row: dict[str, int]) -> dict[str, str]:
        task = pending[row["id"]]
        try:
            write_json(task.receipt, to_jsonable_python(task.work()))
        except (InputError, OSError) as error:
            # Returned, since Ray would wrap a raised error in its own traceback.
            return {"error": str(error)}
        return {"error": ""}

    if pending:
        cluster.start()
        import ray.data

        with progress_bar(title, len(pending)) as update:
            dataset = ray.data.range(len(pending), override_num_blocks=len(pending))
            dataset.context.enable_progress_bars = False
            for outcome in dataset.map(run_task).iter_batches(batch_size=None, prefetch_batches=0):
                for error in outcome["error"]:
                    if error:
                        raise InputError(str(error))
                    update(advance=1)
    return [read_json(task.receipt) for task in tasks]
