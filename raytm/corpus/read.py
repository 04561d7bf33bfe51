"""Read: each corpus is cut into shards of a fixed size."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.digests import HashedFile, changed_meanwhile, unchanged
from raytm.core.errors import InputError
from raytm.core.stages import Stage
from raytm.core.storage import write_json
from raytm.corpus.documents import with_documents
from raytm.corpus.files.readers import CorpusFiles, Pair, read_pairs
from raytm.corpus.files.shards import SHARDS_PER_PART, shard_path, write_frame
from raytm.corpus.files.windows import Part, find_parts
from raytm.corpus.folder import PAIRS
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.settings import Corpus, NamedFiles


def in_batches(name: str, pairs: Iterator[Pair], size: int) -> Iterator[pl.DataFrame]:
    while rows := list(islice(pairs, size)):
        yield pl.DataFrame(
            [[name] * len(rows), *map(list, zip(*rows, strict=True))], PAIRS, orient="col"
        )


@contextmanager
def as_hashed(corpus: CorpusFiles, hashed: Sequence[HashedFile]) -> Iterator[None]:
    """Raise unless the corpus is these files, with this content, throughout the block."""

    def check_globs() -> None:
        if differing := set(corpus.files()) ^ {file.path for file in hashed}:
            raise changed_meanwhile(min(differing))

    check_globs()
    with unchanged(hashed):
        yield
    check_globs()


def read_batches(
    settings: DataSettings, corpus: NamedFiles, starts: dict[int, Path] | None = None
) -> Iterator[pl.DataFrame]:
    source, target = settings.source, settings.target
    sides, empty = ["target"] if corpus.back_translates(target) else ["source", "target"], True
    sides = ["source"] if corpus.is_distilled else sides
    pairs = read_pairs(corpus, *corpus.written_in(source, target), starts)
    for batch in in_batches(corpus.name, pairs, settings.shard_pairs):
        empty = (
            empty and batch.filter(pl.all_horizontal(pl.col(sides).str.contains(r"\S"))).is_empty()
        )
        yield batch
    if empty:
        files = " and ".join(map(str, [*chain(*corpus.documents())] or corpus.files()))
        raise InputError(
            f"{corpus.name} is empty: there is no sentence pair in {files}.\n"
            "Check its path and columns, or remove it from the recipe. "
            "In XLIFF, PO and raytm's own output, only reviewed translations count."
        )


def _write_shards(
    name: str, batches: Iterator[pl.DataFrame], stage: Stage, first: int
) -> list[str]:
    shards = []
    for index, batch in enumerate(batches, first):
        shards.append(f"{name}-{index:05}")
        write_frame(batch, shard_path(stage, shards[-1]))
    return shards


def _read_whole(
    settings: DataSettings, corpus: NamedFiles, hashed: Sequence[HashedFile], stage: Stage
) -> list[str]:
    with as_hashed(corpus, hashed):
        read = partial(read_batches, settings, corpus)
        if isinstance(corpus, Corpus) and corpus.holdout.by:
            languages = corpus.written_in(settings.source, settings.target)
            batches = with_documents(corpus, languages, read)
        else:
            batches = read()
        return _write_shards(corpus.name, batches, stage, 0)


def _read_part(
    settings: DataSettings, corpus: NamedFiles, part: Part, stage: Stage, first: int
) -> list[str]:
    with unchanged(part.files):
        pairs = part.pairs(corpus, *corpus.written_in(settings.source, settings.target))
        batches = in_batches(corpus.name, pairs, settings.shard_pairs)
        return _write_shards(corpus.name, batches, stage, first)


def read_corpora(
    settings: DataSettings, stages: DataStages, cluster: Cluster
) -> dict[str, list[str]]:
    """The names of the shards of each corpus, and of each synthetic set."""
    corpora: dict[str, tuple[NamedFiles, Stage]] = {
        corpus.name: (corpus, stages.read[corpus.name]) for corpus in settings.corpora
    }
    corpora |= {key: (each.files, each.read) for key, each in stages.synthetic.items()}
    wholes = []
    for corpus, stage in corpora.values():
        hashed = stages.hashed(corpus)
        wholes.append(whole := Task(stage, "shards", _read_whole, settings, corpus, hashed, stage))
        if not whole.done and not (isinstance(corpus, Corpus) and corpus.holdout.by):
            with as_hashed(corpus, hashed):
                parts = find_parts(corpus, hashed, settings.shard_pairs * SHARDS_PER_PART)
            tasks = [
                Task(
                    stage,
                    f"part {i}",
                    _read_part,
                    settings,
                    corpus,
                    part,
                    stage,
                    i * SHARDS_PER_PART,
                )
                for i, part in enumerate(parts)
            ]
            if names := [name for part in run_tasks(cluster, "read", tasks) for name in part]:
                write_json(whole.receipt, names)
    return dict(zip(corpora, run_tasks(cluster, "read", wholes), strict=True))
