"""Split: part each shard into the pairs to train on, and those that are rejected or in a set."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, read_receipts, run_tasks
from raytm.core.errors import InputError
from raytm.core.stages import Stage
from raytm.corpus.clean import normalise
from raytm.corpus.deduplicate import compared_parts, deduplicate, hashes_path
from raytm.corpus.default_valid import count_by_corpus
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.filters.mending import mend, with_apostrophe
from raytm.corpus.folder import PAIRS, REJECTED
from raytm.corpus.groups import Group
from raytm.corpus.hold_out import SetNames, count_candidates, sets_task
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows.held import HASHES, find_candidates, overlaps
from raytm.corpus.settings import Corpus
from raytm.corpus.stream import Step, stream_shards


def split_corpora(
    preparation: Preparation, apostrophe: str, cluster: Cluster
) -> tuple[SetNames, int]:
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
            (
                each.select("source", HASHES)
                for name in names
                for each in _forms(preparation, kind, name)
            ),
            how="diagonal",
        )
        for kind, names in sets.items()
        if names
    }
    kept = stream_shards(
        cluster,
        preparation.read_usable,
        Step.of("split", splits, _split_shard, preparation, in_sets, replaced, apostrophe),
    )
    total = sum(count for shard, count in kept.items() if splits[shard] == stages.split)
    if kept and not total:
        raise InputError(
            "no pair is left for training after cleaning and holding out.\n"
            f"See the reasons in {stages.split.folder / 'rejected'}, "
            "and relax cleaning, filters or holdout."
        )
    return sets, total


def _forms(preparation: Preparation, kind: str, name: str) -> list[pl.DataFrame]:
    """A set as it is, and as a corpus would have its pairs after mending."""
    settings, pairs = preparation.settings, read_frame(preparation.stages.set_path(kind, name))
    mended = [normalise(mend(pairs), settings.source, settings.target)] if preparation.mends else []
    return [pairs, *mended]


def _hashing_tasks(preparation: Preparation, group: Group) -> list[Task]:
    return [
        Task(group.split, f"hashes {part}", _write_hashes, preparation, group.split, part, *each)
        for part, each in enumerate(compared_parts(preparation, group))
    ]


def _write_hashes(
    preparation: Preparation, stage: Stage, part: int, corpus: Corpus, shards: list[str]
) -> int:
    """Write a part's hashes and the pairs that may be held out, and count its clean pairs."""
    usable = (preparation.read_usable(shard).filter(pl.col("reason").is_null()) for shard in shards)
    pairs, hashes = pl.concat(usable).drop("reason"), ["pair_hash", "source_hash"]
    if preparation.filters_of(corpus).is_on("near_duplicate"):
        hashes.append("twin_hash")
    write_frame(pairs.select("line", *hashes), hashes_path(stage, part))
    pairs = pairs.select(pl.exclude("twin_hash"))
    settings = preparation.settings
    candidates = find_candidates(pairs, count_candidates(settings.corpora), settings.seed)
    write_frame(candidates, shard_path(stage, f"candidates/{part}"))
    return len(pairs)


def _split_shard(
    preparation: Preparation,
    in_sets: Mapping[str, pl.DataFrame],
    replaced: Mapping[str, Mapping[str, Path]],
    apostrophe: str,
    shard: str,
    pairs: pl.DataFrame,
) -> int:
    group = preparation.group_of(shard)
    corpus = preparation.corpus_of(shard)
    tests = {reason: overlaps(pairs, hashes) for reason, hashes in in_sets.items()}
    for reason, path in replaced.get(shard, {}).items():
        lines = read_frame(path)
        if "is_near" in lines.columns and lines["is_near"].any():
            tests[reason] = pairs["line"].is_in(lines.filter(~pl.col("is_near"))["line"].implode())
            reason = "near_duplicate"
        tests[reason] = pairs["line"].is_in(lines["line"].implode())
    sources = {reason: held["source"] for reason, held in in_sets.items()}
    tests["near_copy"] = preparation.near_copies(corpus, pairs["source"], **sources)
    reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())
    pairs = pairs.with_columns(reason=pl.coalesce("reason", *reasons))
    kept = pairs.filter(pl.col("reason").is_null()).select(*PAIRS, "pair_hash")
    if preparation.filters_of(corpus).is_on("mend"):
        kept = kept.with_columns(target=with_apostrophe(kept["target"], apostrophe))
    rejected = pairs.drop_nulls("reason").select(*REJECTED)
    write_frame(kept, group.kept(shard))
    write_frame(rejected, shard_path(group.split, f"rejected/{shard}"))
    return len(kept)
