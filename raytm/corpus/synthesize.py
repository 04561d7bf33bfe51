"""Synthesize: select sentences, have an engine translate the new ones, and pair them up."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import tee
from pathlib import Path

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.pool import fitting_workers
from raytm.cluster.tasks import Task, run_tasks
from raytm.cluster.translating import translate_on_actors
from raytm.core.digests import HashedFile, check_unchanged
from raytm.core.errors import Damaged
from raytm.core.progress import progress_bar
from raytm.corpus.clean import hash_texts, is_too_long
from raytm.corpus.files import translations
from raytm.corpus.files.shards import in_parts, read_frame, read_frames, shard_path, write_frame
from raytm.corpus.files.snapshot import target_matcher
from raytm.corpus.folder import PAIRS
from raytm.corpus.plan import DataSettings, DataStages, Synthesis
from raytm.corpus.select import Limits, find_selection, is_selected
from raytm.corpus.settings import Selection
from raytm.engines.spec import languages_of, wants_gpu
from raytm.glossary.glossary import Glossary
from raytm.languages.columns import tidy_column
from raytm.languages.language import Language


@dataclass(frozen=True)
class _SynthesisTasks:
    settings: DataSettings
    stages: Synthesis
    glossary: Path

    def sift(self, shard: str) -> None:
        """Give each row the `text` that the engine would read, and the terms of its target."""
        settings, files = self.settings, self.stages.files
        pairs, language = read_frame(shard_path(self.stages.read, shard)), settings.target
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
        needed = "pair_hash", "grounded", "names", "reason"
        return read_frames(paths, needed, pl.col("reason").is_null()).unique("pair_hash")

    def _looked_up(self, shard: str, limits: Limits, cache: Sequence[Path]) -> pl.DataFrame:
        rows = read_frame(shard_path(self.stages.sift, shard))
        left_out = ~pl.Series(is_selected(rows, limits, self.settings.seed))
        rows = rows.with_columns(
            pl.coalesce("reason", pl.when(left_out).then(pl.lit("not_selected")))
        )
        if self.stages.files.is_copied:
            return rows.with_columns(translation="text")
        return translations.look_up(cache, rows)

    def find_missing(self, shard: str, limits: Limits, cache: Sequence[Path]) -> int:
        rows = self._looked_up(shard, limits, cache)
        rows = (
            rows.filter(pl.col("reason").is_null(), pl.col("translation").is_null())
            .select("hash", "text")
            .unique()
        )
        rows = rows.sort(pl.col("text").str.len_chars(), "text", descending=True)
        write_frame(rows, shard_path(self.stages.pairs, f"missing/{shard}"))
        return len(rows)

    def pair(self, shard: str, limits: Limits, cache: Sequence[Path]) -> None:
        rows = self._looked_up(shard, limits, cache)
        made = pl.when(pl.col("reason").is_null()).then("translation").fill_null("")
        rows = rows.with_columns(source=made).select(*PAIRS, "reason")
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
    settings, stages, stage = tasks.settings, tasks.stages, tasks.stages.pairs
    run_tasks(cluster, "sift", [Task(stages.sift, shard, tasks.sift, shard) for shard in shards])
    name = stages.files.name
    parts = [partial(tasks.flags, part) for part in in_parts(shards)]
    limits = find_selection(cluster, stage, name, parts, stages.select, settings.seed)
    cache = translations.list_files(stages.cache)
    # An interrupted run has added to the cache, so these receipts hold for one state of it.
    missing = [
        Task(stage, f"missing-{len(cache)}/{shard}", tasks.find_missing, shard, limits, cache)
        for shard in shards
    ]
    counts = dict(zip(shards, run_tasks(cluster, "look up", missing), strict=True))
    if any(counts.values()):
        _translate(stages, counts, model_files, cluster)
        cache = translations.list_files(stages.cache)
    run_tasks(cluster, "pair", [Task(stage, s, tasks.pair, s, limits, cache) for s in shards])
    stage.finish({"translated": sum(counts.values())})


def _translate(
    stages: Synthesis, counts: dict[str, int], model_files: Sequence[HashedFile], cluster: Cluster
) -> None:
    engine, total = stages.files.engine or [], sum(counts.values())
    size = min(step.batch_lines for step in engine)

    def slices() -> Iterator[pl.DataFrame]:
        for shard in filter(counts.get, counts):
            yield from read_frame(shard_path(stages.pairs, f"missing/{shard}")).iter_slices(size)

    batches, ahead = tee(slices())
    results = translate_on_actors(
        cluster,
        fitting_workers(cluster, total // size, wants_gpu(engine)),
        engine,
        Glossary({}, *languages_of(engine)),
        stages.files.beam,
        ((batch["text"].to_list(), "off") for batch in ahead),
    )
    with closing(results), progress_bar("translate", total) as update:
        update(note=f"{total:,} new sentences of {stages.files.name}")
        for batch, lines in zip(batches, results, strict=True):
            check_unchanged(model_files)
            translations.add(stages.cache, batch, [line.text for line in lines])
            update(advance=len(batch))
