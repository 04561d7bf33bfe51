"""Split: part each shard into the pairs to train on, and those that are rejected or in a set."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, read_receipts, run_tasks
from raytm.core.errors import InputError
from raytm.core.stages import Stage
from raytm.corpus.deduplicate import compared_parts, deduplicate, hashes_path
from raytm.corpus.default_valid import count_by_corpus
from raytm.corpus.files.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.folder import PAIRS, REJECTED
from raytm.corpus.groups import Group
from raytm.corpus.hold_out import SetNames, count_candidates, sets_task
from raytm.corpus.plan import Preparation
from raytm.corpus.rows.held import HASHES, find_candidates, overlaps
from raytm.corpus.settings import Corpus
from raytm.corpus.stream import Step, stream_shards


def split_corpora(preparation: Preparation, cluster: Cluster) -> tuple[SetNames, int]:
    """Deduplicate, hold out and split. Returns the sets' names and the first group's kept pairs."""
    stages, clean, replaced = preparation.stages, dict[str, int](), dict[str, dict[str, Path]]()
    splits = preparation.by_shard(lambda corpus: stages.group_of(corpus).split)
    needed = {stage.receipt(shard): stage for shard, stage in splits.items()}
    needed[stages.split.receipt("sets")] = stages.split
    unfinished = {needed[path] for path in needed.keys() - read_receipts(needed)}
    for group in stages.groups:
        if group.corpora and group.split in unfinished:
            counts = run_tasks(cluster, "hash", _hashing_tasks(preparation, group))
            clean = count_by_corpus(preparation, counts) if group.split == stages.split else clean
            replaced |= deduplicate(preparation, group, cluster)
    (sets,) = run_tasks(cluster, "hold out", [sets_task(preparation, clean)])
    in_sets = {
        f"in_{kind}": pl.concat(
            (read_frame(stages.set_path(kind, name)).select(HASHES) for name in names),
            how="diagonal",
        )
        for kind, names in sets.items()
        if names
    }
    usable = preparation.by_shard(stages.usable.__getitem__)
    kept = stream_shards(
        cluster,
        lambda shard: read_frame(shard_path(usable[shard], shard)),
        Step.of("split", splits, _split_shard, preparation, in_sets, replaced),
    )
    total = sum(count for shard, count in kept.items() if splits[shard] == stages.split)
    if kept and not total:
        raise InputError(
            "no pair is left for training after cleaning and holding out.\n"
            f"See the reasons in {stages.split.folder / 'rejected'}, and relax cleaning or holdout."
        )
    return sets, total


def _hashing_tasks(preparation: Preparation, group: Group) -> list[Task]:
    return [
        Task(group.split, f"hashes {part}", _write_hashes, preparation, group.split, part, *each)
        for part, each in enumerate(compared_parts(preparation, group))
    ]


def _write_hashes(
    preparation: Preparation, stage: Stage, part: int, corpus: Corpus, shards: list[str]
) -> int:
    """Write a part's hashes and the pairs that may be held out, and count its clean pairs."""
    paths = (shard_path(preparation.stages.usable[corpus.name], shard) for shard in shards)
    pairs = read_frames(paths, None, pl.col("reason").is_null()).drop("reason")
    write_frame(pairs.select("line", "pair_hash", "source_hash"), hashes_path(stage, part))
    settings = preparation.settings
    candidates = find_candidates(pairs, count_candidates(settings.corpora), settings.seed)
    write_frame(candidates, shard_path(stage, f"candidates/{part}"))
    return len(pairs)


def _split_shard(
    preparation: Preparation,
    in_sets: Mapping[str, pl.DataFrame],
    replaced: Mapping[str, Mapping[str, Path]],
    shard: str,
    pairs: pl.DataFrame,
) -> int:
    group = preparation.group_of(shard)
    tests = {reason: overlaps(pairs, hashes) for reason, hashes in in_sets.items()}
    for reason, path in replaced.get(shard, {}).items():
        tests[reason] = pairs["line"].is_in(read_frame(path)["line"].implode())
    reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())
    pairs = pairs.with_columns(reason=pl.coalesce("reason", *reasons))
    kept = pairs.filter(pl.col("reason").is_null()).select(*PAIRS, "pair_hash")
    rejected = pairs.drop_nulls("reason").select(*REJECTED)
    write_frame(kept, group.kept(shard))
    write_frame(rejected, shard_path(group.split, f"rejected/{shard}"))
    return len(kept)
