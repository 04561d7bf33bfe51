"""Progress bars, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bar(title: str, total: float) -> Iterator[Callable[..., None]]:
    """Give a function that takes `advance`, `completed` or `note`."""
    columns = (
        TextColumn("{task.description:<14}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as progress:
        yield partial(progress.update, progress.add_task(title, total=total, note=""))
