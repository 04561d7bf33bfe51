"""Split: part each shard into the pairs to train on, and those that are rejected or in a set."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, read_receipts, run_tasks
from raytm.core.errors import InputError
from raytm.core.stages import Stage
from raytm.corpus.deduplicate import compared_parts, duplicates_path, find_duplicates, hashes_path
from raytm.corpus.files.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.folder import PAIRS, REJECTED
from raytm.corpus.hold_out import (
    SENTENCE_HASHES,
    SetNames,
    find_candidates,
    sets_task,
    shares_a_sentence,
)
from raytm.corpus.plan import Group, Preparation
from raytm.corpus.settings import Corpus
from raytm.corpus.stream import Step, stream_shards


def split_corpora(preparation: Preparation, cluster: Cluster) -> tuple[SetNames, int]:
    """Deduplicate, hold out and split. Returns the sets' names and the first group's kept pairs."""
    stages, clean, duplicates = preparation.stages, 0, dict[str, Path]()
    splits = preparation.by_shard(lambda corpus: stages.group_of(corpus).split)
    needed = {stage.receipt(shard): stage for shard, stage in splits.items()}
    needed[stages.split.receipt("sets")] = stages.split
    unfinished = {needed[path] for path in needed.keys() - read_receipts(needed)}
    for group in stages.groups:
        if group.corpora and group.split in unfinished:
            counts = run_tasks(cluster, "hash", _hashing_tasks(preparation, group))
            clean = sum(counts) if group.split == stages.split else clean
            duplicates |= _duplicates_of(preparation, group, cluster)
    (sets,) = run_tasks(cluster, "hold out", [sets_task(preparation, clean)])
    in_sets = {
        f"in_{kind}": read_frames(
            (shard_path(stages.split, f"{kind}/{name}") for name in names), SENTENCE_HASHES
        )
        for kind, names in sets.items()
        if names
    }
    cleaned = preparation.by_shard(stages.clean.__getitem__)
    kept = stream_shards(
        cluster,
        lambda shard: read_frame(shard_path(cleaned[shard], shard)),
        Step.of("split", splits, _split_shard, preparation, in_sets, duplicates),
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
    paths = (shard_path(preparation.stages.clean[corpus.name], shard) for shard in shards)
    pairs = read_frames(paths, None, pl.col("reason").is_null()).drop("reason")
    write_frame(pairs.select("line", "pair_hash"), hashes_path(stage, part))
    candidates = find_candidates(pairs, preparation.settings.corpora, preparation.settings.seed)
    write_frame(candidates, shard_path(stage, f"candidates/{part}"))
    return len(pairs)


def _duplicates_of(preparation: Preparation, group: Group, cluster: Cluster) -> dict[str, Path]:
    """The file of repeated lines, for each of the group's shards that may have some."""
    parts = compared_parts(preparation, group)
    return {
        shard: duplicates_path(group.split, part)
        for part in find_duplicates(group.split, len(parts), cluster)
        if parts[part][0] in group.corpora
        for shard in parts[part][1]
    }


def _split_shard(
    preparation: Preparation,
    in_sets: Mapping[str, pl.DataFrame],
    duplicates: Mapping[str, Path],
    shard: str,
    pairs: pl.DataFrame,
) -> int:
    group = preparation.group_of(shard)
    tests = {reason: shares_a_sentence(hashes) for reason, hashes in in_sets.items()}
    if shard in duplicates:
        tests["duplicate"] = pl.col("line").is_in(read_frame(duplicates[shard])["line"].implode())
    reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())
    pairs = pairs.with_columns(reason=pl.coalesce("reason", *reasons))
    kept = pairs.filter(pl.col("reason").is_null()).select(*PAIRS, "pair_hash")
    rejected = pairs.drop_nulls("reason").select(*REJECTED)
    write_frame(kept, group.kept(shard))
    write_frame(rejected, shard_path(group.split, f"rejected/{shard}"))
    return len(kept)
