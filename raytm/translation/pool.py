"""Translating on Ray actors, each of which loads the model once."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from raytm.glossary.glossary import Glossary
from raytm.runtime.cluster import RETRIES, Cluster
from raytm.runtime.errors import InputError
from raytm.translation.engines import Step
from raytm.translation.modes import Mode
from raytm.translation.results import Translation

if TYPE_CHECKING:
    from raytm.translation.translator import Input, Translator

Batch = tuple[Sequence["Input"], Mode]
_QUEUED_FOR_EACH_ACTOR = 4


class _Worker:
    _translator: "Translator | None" = None

    def translate(
        self, setup: list[Any], lines: Sequence["Input"], mode: Mode
    ) -> list[Translation] | InputError:
        """`setup` holds a reference, so that the glossary is fetched only once."""
        import ray

        from raytm.translation.translator import Translator

        try:
            if not self._translator:
                engine, glossary, beam = ray.get(setup[0])
                self._translator = Translator(engine, glossary, beam=beam)
            return self._translator.translate(lines, terms=mode)
        except InputError as error:
            # Returned, since Ray would wrap a raised error in its own traceback.
            return error


def most_workers(cluster: Cluster) -> int:
    """One for each GPU or, without any, for each core."""
    available = cluster.resources()
    return available.gpus or sum(available.node_cpus)


def fitting_workers(cluster: Cluster, batches: int) -> int:
    # An actor takes seconds to start, which a single batch does not repay.
    return min(most_workers(cluster), max(1, batches // 2))


def check_workers(cluster: Cluster, workers: int) -> None:
    """Ray itself would wait for ever for actors that do not fit."""
    if workers > (most := most_workers(cluster)):
        kind = "GPUs" if cluster.resources().gpus else "CPUs"
        raise InputError(
            f"--workers is {workers}, but Ray has {most} {kind}.\nGive at most {most}."
        )


def translate_on_actors(
    cluster: Cluster,
    workers: int,
    engine: Sequence[Step],
    glossary: Glossary,
    beam: int,
    batches: Iterable[Batch],
) -> Generator[list[Translation], None, None]:
    """The translations of each batch, in order. Only a few batches are read ahead."""
    cluster.start()
    import ray

    setup, unanswered, rest = [ray.put((engine, glossary, beam))], deque[Batch](), iter(batches)

    def in_turn() -> Iterator[Batch]:
        yield from list(unanswered)
        for batch in rest:
            unanswered.append(batch)
            yield batch

    for _ in range(RETRIES + 1):
        # A whole new pool, as Ray would wait for ever to restart an actor whose node is gone.
        count, gpu = min(workers, most_workers(cluster)), cluster.resources().gpus > 0
        try:
            with closing(_run_pool(count, gpu, setup, in_turn())) as results:
                for translations in results:
                    unanswered.popleft()
                    yield translations
            return
        except ray.exceptions.RayActorError as error:
            cause = str(error).strip().splitlines()[-1]
    raise InputError(
        f"the engine {', '.join(map(str, engine))} lost its worker {RETRIES + 1} times: {cause}\n"
        "Check the nodes and their memory, and run again."
    )


def _run_pool(
    workers: int, gpu: bool, setup: list[Any], batches: Iterable[Batch]
) -> Generator[list[Translation], None, None]:
    import ray

    kind: Any = ray.remote(num_cpus=int(not gpu), num_gpus=int(gpu))(_Worker)
    actors = [kind.remote() for _ in range(workers)]
    idle, busy, pending = list(actors), dict[Any, Any](), deque[Any]()

    def oldest() -> list[Translation]:
        if isinstance(result := ray.get(pending.popleft()), InputError):
            raise result
        return result

    try:
        for batch in batches:
            # Batches differ in length, so each goes to whichever actor is free first.
            actor = idle.pop() if idle else busy.pop(ray.wait(list(busy))[0][0])
            pending.append(actor.translate.remote(setup, *batch))
            busy[pending[-1]] = actor
            while pending[0] not in busy or len(pending) > _QUEUED_FOR_EACH_ACTOR * workers:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        # At once, since the next stage needs their cores.
        for actor in actors if ray.is_initialized() else ():
            ray.kill(actor)
