"""Batches of work on Ray actors, each of which loads its model once.

This is for input that the driver reads as it arrives, such as a pipe, and that must be answered in
order. Ray Data needs its input in advance, and `ray.util.ActorPool` leaves an actor idle until
every earlier batch is answered.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeVar

from raytm.cluster.cluster import RETRIES, Cluster
from raytm.core.errors import InputError

Result = TypeVar("Result")
Batch = tuple[Any, ...]
_QUEUED_FOR_EACH_ACTOR = 4


class _Worker:
    _work: Callable[..., Any] | None = None

    def call(self, load: list[Any], *batch: object) -> Any:
        """`load` holds a reference, so that what it carries is fetched only once."""
        import ray

        try:
            self._work = self._work or ray.get(load[0])()
            return self._work(*batch)
        except InputError as error:
            # Returned, since Ray would wrap a raised error in its own traceback.
            return error


def most_workers(cluster: Cluster, gpu: bool) -> int:
    """One for each GPU if the work wants one and there are any, and else one for each core."""
    available = cluster.resources()
    return (gpu and available.gpus) or sum(available.node_cpus)


def fitting_workers(cluster: Cluster, batches: int, gpu: bool) -> int:
    # An actor takes seconds to start, which a single batch does not repay.
    return min(most_workers(cluster, gpu), max(1, batches // 2))


def check_workers(cluster: Cluster, workers: int, gpu: bool) -> None:
    """Ray itself would wait for ever for actors that do not fit."""
    if workers > (most := most_workers(cluster, gpu)):
        kind = "GPUs" if gpu and cluster.resources().gpus else "CPUs"
        raise InputError(
            f"--workers is {workers}, but Ray has {most} {kind}.\nGive at most {most}."
        )


def run_on_actors(
    cluster: Cluster,
    workers: int,
    name: str,
    load: Callable[[], Callable[..., Result]],
    batches: Iterable[Batch],
    gpu: bool,
) -> Generator[Result, None, None]:
    """What the loaded function makes of each batch, in order. Only a few are read ahead."""
    cluster.start()
    import ray

    setup, unanswered, rest = [ray.put(load)], deque[Batch](), iter(batches)

    def in_turn() -> Iterator[Batch]:
        yield from list(unanswered)
        for batch in rest:
            unanswered.append(batch)
            yield batch

    for _ in range(RETRIES + 1):
        # A whole new pool, as Ray would wait for ever to restart an actor whose node is gone.
        count = min(workers, most_workers(cluster, gpu))
        on_gpus = gpu and cluster.resources().gpus > 0
        try:
            with closing(_run_pool(count, on_gpus, setup, in_turn())) as results:
                for result in results:
                    unanswered.popleft()
                    yield result
            return
        except ray.exceptions.RayActorError as error:
            cause = str(error).strip().splitlines()[-1]
    raise InputError(
        f"{name} lost its worker {RETRIES + 1} times: {cause}\n"
        "Check the nodes and their memory, and run again."
    )


def _run_pool(
    workers: int, gpu: bool, setup: list[Any], batches: Iterable[Batch]
) -> Generator[Any, None, None]:
    import ray

    kind: Any = ray.remote(num_cpus=int(not gpu), num_gpus=int(gpu))(_Worker)
    actors = [kind.remote() for _ in range(workers)]
    idle, busy, pending = list(actors), dict[Any, Any](), deque[Any]()

    def oldest() -> Any:
        if isinstance(result := ray.get(pending.popleft()), InputError):
            raise result
        return result

    try:
        for batch in batches:
            # Batches differ in length, so each goes to whichever actor is free first.
            actor = idle.pop() if idle else busy.pop(ray.wait(list(busy))[0][0])
            pending.append(actor.call.remote(setup, *batch))
            busy[pending[-1]] = actor
            while pending[0] not in busy or len(pending) > _QUEUED_FOR_EACH_ACTOR * workers:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        # At once, since the next stage needs their cores.
        for actor in actors if ray.is_initialized() else ():
            ray.kill(actor)
