"""Translating on Ray actors."""

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import NamedTuple

from raytm.cluster.cluster import Cluster
from raytm.cluster.pool import fitting_workers, run_on_actors
from raytm.engines.spec import EngineSpec, is_remote, wants_gpu
from raytm.glossary.glossary import Glossary
from raytm.memory.memory import Memory
from raytm.segments.results import Translation
from raytm.translation.inputs import Input
from raytm.translation.modes import Mode
from raytm.translation.translator import Translator, warm_up

Batch = tuple[Sequence[Input], Mode]


class TimedBatch(NamedTuple):
    translations: list[Translation]
    seconds: float


def engine_workers(cluster: Cluster, batches: int, engine: Sequence[EngineSpec]) -> int:
    return 1 if is_remote(engine) else fitting_workers(cluster, batches, wants_gpu(engine))


def translate_on_actors(
    cluster: Cluster,
    workers: int,
    engine: Sequence[EngineSpec],
    glossary: Glossary,
    beam: int | None,
    batches: Iterable[Batch],
    memory: Memory | None = None,
) -> Generator[TimedBatch, None, None]:
    def load() -> Callable[..., TimedBatch]:
        translator = Translator(engine, glossary, beam=beam, memory=memory)
        warm_up(translator, engine, glossary)

        def translate(lines: Sequence[Input], mode: Mode) -> TimedBatch:
            start = time.perf_counter()
            return TimedBatch(translator.translate(lines, terms=mode), time.perf_counter() - start)

        return translate

    name = f"the engine {', '.join(map(str, engine))}"
    return run_on_actors(cluster, workers, name, load, batches, wants_gpu(engine))
