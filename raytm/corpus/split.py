"""Split: part each shard into the pairs to train on, and those that are rejected or in a set."""

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.errors import InputError
from raytm.corpus.deduplicate import HashBuckets, buckets_of, compared_parts
from raytm.corpus.files.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.folder import PAIRS, REJECTED
from raytm.corpus.hold_out import SetNames, find_candidates, sets_task, shares_a_sentence
from raytm.corpus.plan import Group, Preparation
from raytm.corpus.settings import Corpus


def split_corpora(preparation: Preparation, cluster: Cluster) -> tuple[SetNames, int]:
    """Deduplicate, hold out and split. Returns the sets' names and the first group's kept pairs."""
    stages = preparation.stages
    groups = [group for group in stages.groups if group.corpora]
    clean, deduplicating = 0, []
    held_out = sets_task(preparation, clean).done
    for group in (group for group in groups if not (group.split.done and held_out)):
        counts = run_tasks(cluster, "hash", _hashing_tasks(preparation, group))
        clean = sum(counts) if group.split == stages.split else clean
        deduplicating += buckets_of(preparation, group).tasks()
    sets, *_ = run_tasks(cluster, "hold out", [sets_task(preparation, clean), *deduplicating])
    kept = [
        sum(run_tasks(cluster, "deduplicate", _splitting_tasks(preparation, group, sets)))
        for group in groups
    ]
    if kept and not kept[0]:
        raise InputError(
            "no pair is left for training after cleaning and holding out.\n"
            f"See the reasons in {stages.split.folder / 'rejected'}, and relax cleaning or holdout."
        )
    return sets, sum(kept[:1])


def _hashing_tasks(preparation: Preparation, group: Group) -> list[Task]:
    buckets = buckets_of(preparation, group)
    # Stored runs have receipts by this name.
    return [
        Task(group.split, f"deal {part}", write_hash_buckets, preparation, buckets, part, *each)
        for part, each in enumerate(compared_parts(preparation, group))
    ]


def write_hash_buckets(
    preparation: Preparation, buckets: HashBuckets, part: int, corpus: Corpus, shards: list[str]
) -> int:
    """Write a part's hashes and the pairs that may be held out, and count its clean pairs."""
    paths = (shard_path(preparation.stages.clean[corpus.name], shard) for shard in shards)
    pairs = read_frames(paths, None, pl.col("reason").is_null()).drop("reason")
    buckets.write_hashes(pairs, part)
    candidates = find_candidates(pairs, preparation.settings.corpora, preparation.settings.seed)
    write_frame(candidates, shard_path(buckets.stage, f"candidates/{part}"))
    return len(pairs)


def _splitting_tasks(preparation: Preparation, group: Group, sets: SetNames) -> list[Task]:
    buckets = buckets_of(preparation, group)
    return [
        Task(group.split, shard, _split_shard, preparation, buckets, part, corpus, shard, sets)
        for part, (corpus, shards) in enumerate(compared_parts(preparation, group))
        if corpus in group.corpora
        for shard in shards
    ]


def _split_shard(
    preparation: Preparation,
    buckets: HashBuckets,
    part: int,
    corpus: Corpus,
    shard: str,
    sets: SetNames,
) -> int:
    stages, group = preparation.stages, preparation.stages.group_of(corpus.name)
    pairs = read_frame(shard_path(stages.clean[corpus.name], shard))
    tests = {
        f"in_{kind}": shares_a_sentence(
            read_frames(shard_path(stages.split, f"{kind}/{name}") for name in names)
        )
        for kind, names in sets.items()
        if names
    }
    tests["duplicate"] = pl.col("line").is_in(buckets.duplicate_lines(part).implode())
    reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())
    pairs = pairs.with_columns(reason=pl.coalesce("reason", *reasons))
    kept = pairs.filter(pl.col("reason").is_null()).select(*PAIRS, "pair_hash")
    rejected = pairs.drop_nulls("reason").select(*REJECTED)
    write_frame(kept, group.kept(shard))
    write_frame(rejected, shard_path(group.split, f"rejected/{shard}"))
    return len(kept)
