"""Translating on Ray actors, each of which loads the model once."""

from collections import deque
from collections.abc import Generator, Iterable, Sequence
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
        """`setup` holds a reference, which is fetched once. A restarted actor needs it again."""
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
    gpu = cluster.resources().gpus > 0
    import ray

    kind: Any = ray.remote(
        num_cpus=int(not gpu), num_gpus=int(gpu), max_restarts=RETRIES, max_task_retries=RETRIES
    )(_Worker)
    setup = [ray.put((engine, glossary, beam))]
    actors = [kind.remote() for _ in range(workers)]
    idle, busy, pending = list(actors), dict[Any, Any](), deque[Any]()

    def oldest() -> list[Translation]:
        try:
            result = ray.get(pending.popleft())
        except ray.exceptions.RayActorError as error:
            raise InputError(
                f"the engine {', '.join(map(str, engine))} died {RETRIES + 1} times. "
                f"Its last words: {str(error).strip().splitlines()[-1]}\n"
                "Check the free memory, and run again."
            ) from None
        if isinstance(result, InputError):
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
