"""Synthesize: select sentences, have an engine translate the new ones, and pair them up."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import pyarrow

from raytm.cluster.cluster import Cluster
from raytm.cluster.datasets import collect, map_groups
from raytm.cluster.pool import fitting_workers
from raytm.core.digests import HashedFile, check_unchanged
from raytm.core.errors import Damaged
from raytm.core.stages import Stage, fingerprint_of
from raytm.corpus.clean import hash_texts, is_too_long
from raytm.corpus.files import translations
from raytm.corpus.files.shards import in_parts, read_frame, read_frames, shard_path, write_frame
from raytm.corpus.files.snapshot import target_matcher
from raytm.corpus.folder import PAIRS
from raytm.corpus.plan import DataSettings, DataStages, Synthesis
from raytm.corpus.select import Limits, find_selection, is_selected
from raytm.corpus.settings import Selection
from raytm.corpus.stream import Actors, Step, Work, matcher_pool, stream_shards
from raytm.engines.spec import languages_of, wants_gpu
from raytm.glossary.glossary import Glossary
from raytm.languages.columns import tidy_column
from raytm.languages.language import Language
from raytm.translation.translator import Translator

if TYPE_CHECKING:
    from ray.data import Dataset

_BATCHES_PER_FILE = 4
_FLAGS = "pair_hash", "grounded", "names", "reason"


@dataclass(frozen=True)
class _SynthesisTasks:
    settings: DataSettings
    stages: Synthesis
    glossary: Path

    def sift(self, shard: str, pairs: pl.DataFrame) -> None:
        """Give each row the `text` that the engine would read, and the terms of its target."""
        settings, files = self.settings, self.stages.files
        language = settings.target
        targets = texts = tidy_column(pairs["target"], language)
        if not files.back_translates(language):
            language = Language.of(files.written_in(settings.source, language)[0])
            texts = tidy_column(pairs["source"], language)
        names: list[list[str]] = [[] for _ in targets]
        if self.stages.select != Selection():
            match = target_matcher(self.glossary).match
            names = [sorted({n for m in match(text) for n in m.entry.targets}) for text in targets]
        pairs = pairs.with_columns(
            text=texts,
            target=targets,
            names=pl.Series(names, dtype=pl.List(pl.String)),
        )
        most = settings.cleaning.max_words
        too_long = is_too_long("text", language, most) | is_too_long(
            "target", settings.target, most
        )
        pairs = pairs.with_columns(
            hash=hash_texts(pairs["text"]),
            pair_hash=hash_texts(pairs["text"] + "\t" + pairs["target"]),
            grounded=pl.col("names").list.len() > 0,
            reason=pl.when((pl.col("text") == "") | (pl.col("target") == ""))
            .then(pl.lit("empty"))
            .when(too_long)
            .then(pl.lit("too_long")),
        )
        write_frame(pairs, shard_path(self.stages.sift, shard))

    def flags(self, shards: Sequence[str]) -> pl.DataFrame:
        paths = (shard_path(self.stages.sift, shard) for shard in shards)
        return read_frames(paths, _FLAGS, pl.col("reason").is_null()).unique("pair_hash")

    def selected(
        self, limits: Limits, shard: str, columns: Sequence[str] | None = None
    ) -> pl.DataFrame:
        """A shard's rows. Those that are not to be translated have a `reason`."""
        rows = read_frame(shard_path(self.stages.sift, shard), columns)
        left_out = ~pl.Series(is_selected(rows, limits, self.settings.seed))
        reason = pl.coalesce("reason", pl.when(left_out).then(pl.lit("not_selected")))
        return rows.with_columns(reason)

    def sentences(self, limits: Limits, shard: str) -> pl.DataFrame:
        rows = self.selected(limits, shard, [*_FLAGS, "hash", "text"]).with_row_index("row")
        wanted = rows.filter(pl.col("reason").is_null())
        return wanted.select("hash", "text", "row", shard=pl.lit(shard))

    def pair(self, translated: Collection[str], shard: str, rows: pl.DataFrame) -> None:
        sources = pl.Series([""] * len(rows), dtype=pl.String)
        if self.stages.files.is_copied:
            sources = rows["text"].zip_with(rows["reason"].is_null(), sources)
        elif shard in translated:
            found = read_frame(shard_path(self.stages.pairs, f"translated/{shard}"))
            sources = sources.scatter(found["row"], found["translation"].fill_null(""))
        rows = rows.with_columns(source=sources).select(*PAIRS, "reason")
        write_frame(rows, shard_path(self.stages.pairs, shard))


def synthesize(
    settings: DataSettings, stages: DataStages, key: str, shards: list[str], cluster: Cluster
) -> None:
    synthesis = stages.synthetic[key]
    tasks = _SynthesisTasks(settings, synthesis, stages.glossary)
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
    tasks: _SynthesisTasks, shards: list[str], model_files: Sequence[HashedFile], cluster: Cluster
) -> None:
    stages, seed = tasks.stages, tasks.settings.seed
    stream_shards(
        cluster,
        lambda shard: read_frame(shard_path(stages.read, shard)),
        Step.of("sift", dict.fromkeys(shards, stages.sift), tasks.sift),
        actors=lambda count: None if stages.select == Selection() else matcher_pool(cluster, count),
    )
    parts = [partial(tasks.flags, part) for part in in_parts(shards)]
    limits = find_selection(cluster, stages.pairs, stages.files.name, parts, stages.select, seed)
    new, translated = 0, set[str]()
    if not stages.files.is_copied:
        sentences = [partial(tasks.sentences, limits, shard) for shard in shards]
        new = _translate_missing(stages, sentences, model_files, cluster)
        translated = _write_translated(stages, sentences, cluster)
    stream_shards(
        cluster,
        partial(tasks.selected, limits),
        Step.of("pair", dict.fromkeys(shards, stages.pairs), tasks.pair, translated),
    )
    stages.pairs.finish({"translated": new})


def _translate_missing(
    stages: Synthesis,
    sentences: Sequence[Callable[[], pl.DataFrame]],
    model_files: Sequence[HashedFile],
    cluster: Cluster,
) -> int:
    """Add to the cache the sentences that it lacks, and count them."""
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
        translator = Translator(engine, Glossary({}, *languages_of(engine)), beam=stages.files.beam)

        def translate(name: str, rows: pl.DataFrame) -> int:
            for batch in rows.with_columns(hash=hash_texts(rows["text"])).iter_slices(size):
                lines = [line.text for line in translator.stream(batch["text"], terms="off")]
                check_unchanged(model_files)
                translations.add(stages.cache, batch, lines)
            return len(rows)

        return translate

    missing.reopen()
    look_up = partial(translations.look_up, cluster, files, sentences, write_missing)
    names = sorted(row["name"] for row in collect("look up", look_up, None))
    counts = stream_shards(
        cluster,
        lambda name: read_frame(shard_path(missing, name)),
        Step("translate", dict.fromkeys(names, missing), load_engine),
        actors=lambda count: Actors(
            fitting_workers(cluster, count, gpu), gpu and cluster.resources().gpus > 0
        ),
    )
    return sum(counts.values())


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
