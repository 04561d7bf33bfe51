"""Synthesize: select sentences, have an engine translate the new ones, and pair them up."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import polars as pl
import pyarrow

from raytm.cluster.cluster import Cluster
from raytm.cluster.datasets import collect, map_groups
from raytm.cluster.translating import engine_workers
from raytm.core.digests import HashedFile, check_unchanged
from raytm.core.errors import Damaged
from raytm.core.stages import Stage, fingerprint_of
from raytm.corpus.files import translations
from raytm.corpus.files.shards import in_parts, read_frame, shard_path, write_frame
from raytm.corpus.files.snapshot import read_snapshot
from raytm.corpus.groups import Synthesis
from raytm.corpus.like import select_like
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.rows.draws import hash_texts
from raytm.corpus.select import find_selection
from raytm.corpus.settings import TermSelection
from raytm.corpus.stream import Actors, Step, Work, matcher_pool, stream_shards
from raytm.corpus.synthetic_shards import VERSION_MARK, SynthesisTasks
from raytm.engines.spec import languages_of, wants_gpu
from raytm.glossary.glossary import Glossary
from raytm.segments.results import TokenUsage
from raytm.translation.modes import Mode
from raytm.translation.translator import Translator

if TYPE_CHECKING:
    from ray.data import Dataset

_BATCHES_PER_FILE = 4


def synthesize(
    settings: DataSettings, stages: DataStages, key: str, shards: list[str], cluster: Cluster
) -> None:
    synthesis = stages.synthetic[key]
    tasks = SynthesisTasks(settings, synthesis, stages.glossary)
    while not synthesis.pairs.done:
        try:
            _make_pairs(tasks, shards, stages.model_files, cluster)
        except Damaged as error:
            if error.path.parent != synthesis.cache or not translations.drop_damaged(
                synthesis.cache
            ):
                raise
            synthesis.pairs.reopen()


def _make_pairs(
    tasks: SynthesisTasks, shards: list[str], model_files: Sequence[HashedFile], cluster: Cluster
) -> None:
    stages, seed = tasks.stages, tasks.settings.seed
    matches = stages.files.is_distilled or stages.select != TermSelection()
    stream_shards(
        cluster,
        lambda shard: read_frame(shard_path(stages.read, shard)),
        Step.of("sift", dict.fromkeys(shards, stages.sift), tasks.sift),
        actors=lambda count: matcher_pool(cluster, count) if matches else None,
    )
    if stages.like:
        select_like(tasks.settings, stages.like, shards, cluster)
    parts = [partial(tasks.flags, part) for part in in_parts(shards)]
    limits = find_selection(cluster, stages.pairs, stages.files.name, parts, stages.select, seed)
    new, translated = 0, set[str]()
    if not stages.files.is_copied:
        sentences = [partial(tasks.sentences, limits, shard) for shard in shards]
        new = _translate_missing(tasks, sentences, model_files, cluster)
        translated = _write_translated(stages, sentences, cluster)
    stream_shards(
        cluster,
        partial(tasks.selected, limits),
        Step.of("pair", dict.fromkeys(shards, stages.pairs), tasks.pair, translated),
    )
    stages.pairs.finish({"translated": new})


def _translate_missing(
    tasks: SynthesisTasks,
    sentences: Sequence[Callable[[], pl.DataFrame]],
    model_files: Sequence[HashedFile],
    cluster: Cluster,
) -> int:
    """Add to the cache the sentences that it lacks, and count them."""
    stages = tasks.stages
    engine, files = stages.files.engine or [], translations.list_files(stages.cache)
    size, gpu = min(step.batch_lines for step in engine), wants_gpu(engine)
    # An interrupted run has added to the cache, so these files hold for one state of it.
    missing = Stage(stages.pairs.folder / f"missing-{fingerprint_of([f.name for f in files])}")

    def write_missing(bucket: int, rows: pl.DataFrame) -> pyarrow.Table:
        """Files of sentences of like length, so that no batch depends on the number of actors."""
        rows = rows.filter(pl.col("translation").is_null()).select("text").unique()
        rows = rows.sort(pl.col("text").str.len_chars(), "text", descending=True)
        names = []
        for index, texts in enumerate(rows.iter_slices(size * _BATCHES_PER_FILE)):
            names.append(f"{bucket}-{index:05}")
            write_frame(texts, shard_path(missing, names[-1]))
        return pyarrow.table({"name": pyarrow.array(names, pyarrow.string())})

    def load_engine() -> Work:
        forward = stages.files.is_distilled
        glossary = read_snapshot(tasks.glossary) if forward else Glossary({}, *languages_of(engine))
        mode: Mode = "guarantee" if forward else "off"
        translator = Translator(engine, glossary, terms=mode, beam=stages.files.beam)

        def translate(name: str, rows: pl.DataFrame) -> dict[str, int]:
            usage = TokenUsage()
            for batch in rows.with_columns(hash=hash_texts(rows["text"])).iter_slices(size):
                lines = translator.translate(t.partition(VERSION_MARK)[0] for t in batch["text"])
                check_unchanged(model_files)
                # A student would learn its teacher's faults.
                texts = ["" if forward and line.flags else line.text for line in lines]
                translations.add(stages.cache, batch, texts)
                usage = sum((line.usage for line in lines if line.usage), usage)
            return {"sentences": len(rows), **asdict(usage)}

        return translate

    missing.reopen()
    look_up = partial(translations.look_up, cluster, files, sentences, write_missing)
    names = sorted(row["name"] for row in collect("look up", look_up, None))
    counts = stream_shards(
        cluster,
        lambda name: read_frame(shard_path(missing, name)),
        Step("translate", dict.fromkeys(names, missing), load_engine),
        actors=lambda count: Actors(
            engine_workers(cluster, count, engine), gpu and cluster.resources().gpus > 0
        ),
    )
    # A receipt of release 4015f59 is the number of its sentences.
    receipts = (each if isinstance(each, dict) else {"sentences": each} for each in counts.values())
    total = sum(map(Counter, receipts), Counter[str]())
    new = total.pop("sentences", 0)
    if usage := TokenUsage(**total):
        print(f"The engine of {stages.files.name} used {usage}.", file=sys.stderr)
    return new


def _write_translated(
    stages: Synthesis, sentences: Sequence[Callable[[], pl.DataFrame]], cluster: Cluster
) -> set[str]:
    """Write the translations of each shard that has any, and return those shards."""

    def found(bucket: int, rows: pl.DataFrame) -> pyarrow.Table:
        return rows.select("shard", "row", "translation").to_arrow()

    def write_translations(rows: pyarrow.Table) -> pyarrow.Table:
        path = shard_path(stages.pairs, f"translated/{rows['shard'][0].as_py()}")
        write_frame(pl.DataFrame(rows).drop("shard").sort("row"), path)
        return rows.select(["shard"]).slice(0, 1)

    def shuffle() -> "Dataset":
        partitions = 1 + len(sentences) // translations.SHARDS_PER_BUCKET
        rows = translations.look_up(
            cluster, translations.list_files(stages.cache), sentences, found
        )
        return map_groups(rows, "shard", partitions, write_translations)

    return {row["shard"] for row in collect("gather", shuffle, len(sentences))}
