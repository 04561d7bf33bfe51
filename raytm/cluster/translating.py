"""Translating on Ray actors."""

from collections.abc import Callable, Generator, Iterable, Sequence

from raytm.checking.results import Translation
from raytm.cluster.cluster import Cluster
from raytm.cluster.pool import run_on_actors
from raytm.engines.spec import EngineSpec, wants_gpu
from raytm.glossary.glossary import Glossary
from raytm.translation.memory import Memory
from raytm.translation.modes import Mode
from raytm.translation.translator import Input, Translator

Batch = tuple[Sequence[Input], Mode]


def translate_on_actors(
    cluster: Cluster,
    workers: int,
    engine: Sequence[EngineSpec],
    glossary: Glossary,
    beam: int,
    batches: Iterable[Batch],
    memory: Memory | None = None,
) -> Generator[list[Translation], None, None]:
    def load() -> Callable[..., list[Translation]]:
        translator = Translator(engine, glossary, beam=beam, memory=memory)
        return lambda lines, mode: list(translator.stream(lines, terms=mode))

    name = f"the engine {', '.join(map(str, engine))}"
    return run_on_actors(cluster, workers, name, load, batches, wants_gpu(engine))
