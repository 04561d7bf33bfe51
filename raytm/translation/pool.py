"""Translating on Ray actors, each of which loads the model once."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from raytm.glossary.glossary import Glossary
from raytm.runtime.cluster import Cluster
from raytm.runtime.errors import InputError
from raytm.translation.modes import Mode
from raytm.translation.results import Translation

if TYPE_CHECKING:
    from raytm.translation.translator import Input, Translator

Batch = tuple[Sequence["Input"], Mode]
_QUEUED_FOR_EACH_ACTOR = 2


class _Worker:
    def __init__(self, model: Path, glossary: Glossary, beam: int) -> None:
        self._model, self._glossary, self._beam = model, glossary, beam

    @cached_property
    def _translator(self) -> "Translator":
        from raytm.translation.translator import Translator

        return Translator(self._model, self._glossary, beam=self._beam)

    def translate(self, lines: Sequence["Input"], mode: Mode) -> list[Translation] | InputError:
        try:
            return self._translator.translate(lines, terms=mode)
        except InputError as error:
            # Returned, since Ray would wrap a raised error in its own traceback.
            return error


def most_workers(cluster: Cluster) -> int:
    """One for each GPU or, without any, for each core."""
    available = cluster.resources()
    return available.gpus or sum(available.node_cpus)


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
    model: Path,
    glossary: Glossary,
    beam: int,
    batches: Iterable[Batch],
) -> Iterator[list[Translation]]:
    """The translations of each batch, in order. Only a few batches are read ahead."""
    gpu = cluster.resources().gpus > 0
    import ray

    kind: Any = ray.remote(num_cpus=int(not gpu), num_gpus=int(gpu))(_Worker)
    shared = ray.put(glossary)
    actors = [kind.remote(model.absolute(), shared, beam) for _ in range(workers)]
    pending: deque[Any] = deque()

    def oldest() -> list[Translation]:
        if isinstance(result := ray.get(pending.popleft()), InputError):
            raise result
        return result

    # The actors end when this function drops their handles.
    for index, batch in enumerate(batches):
        pending.append(actors[index % workers].translate.remote(*batch))
        if len(pending) >= _QUEUED_FOR_EACH_ACTOR * workers:
            yield oldest()
    while pending:
        yield oldest()
