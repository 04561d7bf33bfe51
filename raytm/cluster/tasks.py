"""Work that is done at most once, because each piece of it leaves a receipt."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow
from pydantic_core import to_jsonable_python

from raytm.cluster.cluster import Cluster
from raytm.cluster.datasets import collect, work_on_items
from raytm.core.errors import Damaged
from raytm.core.records import read_record
from raytm.core.stages import Stage
from raytm.core.storage import children, write_json


class Task:
    """One call that a stage needs. Its receipt is a file that keeps what the call returned."""

    def __init__(
        self, stage: Stage, name: str, work: Callable[..., object], *given: object
    ) -> None:
        self.receipt = stage.receipt(name)
        self.work = partial(work, *given)

    @property
    def done(self) -> bool:
        return bool(read_receipts([self.receipt]))


def write_receipt(path: Path, value: object) -> None:
    write_json(path, to_jsonable_python(value))


def read_receipts(paths: Iterable[Path]) -> dict[Path, Any]:
    """What those of these receipts that are whole hold."""
    wanted, receipts = set(paths), {}

    def read(path: Path) -> None:
        with suppress(Damaged):
            receipts[path] = read_record(object, path)

    listed = (path for folder in {path.parent for path in wanted} for path in children(folder))
    # A bucket takes a moment to answer, and there may be thousands.
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(read, wanted.intersection(listed)))
    return receipts


def run_task(task: Task) -> pyarrow.Table:
    write_receipt(task.receipt, task.work())
    return pyarrow.table({"receipt": [str(task.receipt)]})


def run_tasks(cluster: Cluster, title: str, tasks: Sequence[Task]) -> list[Any]:
    """Run the tasks that have no whole receipt, and return every task's receipt in order."""
    receipts = read_receipts(task.receipt for task in tasks)
    if pending := [task for task in tasks if task.receipt not in receipts]:
        collect(title, lambda: work_on_items(cluster, pending, run_task), len(pending))
        with ThreadPoolExecutor(32) as pool:
            paths = [task.receipt for task in pending]
            receipts.update(zip(paths, pool.map(partial(read_record, object), paths), strict=True))
    return [receipts[task.receipt] for task in tasks]
