"""Sample: the kept pairs from which the subwords and the phrases are learnt."""

from pathlib import Path

import polars as pl

from raytm.cluster.tasks import Task
from raytm.corpus.files.shards import read_frames, shard_path, write_frame
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows.draws import EVERY, draw
from raytm.corpus.settings import Corpus

SAMPLE_PAIRS = 300_000


def thin(pairs: pl.DataFrame, size: int, total: int, seed: int) -> pl.DataFrame:
    """Those of `pairs` that are in a sample of about `size` out of `total`."""
    return pairs.filter(
        draw(pairs["pair_hash"], seed, "sample") < EVERY * min(size, total) // total
    )


def sample_files(preparation: Preparation, total: int) -> dict[Path, Corpus]:
    """A file for each part of the first group or, if all its pairs are needed, its own shards."""
    stages, group = preparation.stages, preparation.stages.groups[0]
    parts = preparation.parts(group.corpora)
    if total <= SAMPLE_PAIRS:
        return {group.kept(shard): corpus for corpus, shards in parts for shard in shards}
    return {shard_path(stages.split, f"sample/{i}"): corpus for i, (corpus, _) in enumerate(parts)}


def _write_sample(preparation: Preparation, shards: list[str], total: int, path: Path) -> None:
    pairs = read_frames(map(preparation.stages.groups[0].kept, shards))
    write_frame(thin(pairs, SAMPLE_PAIRS, total, preparation.settings.seed), path)


def sampling_tasks(preparation: Preparation, total: int) -> list[Task]:
    if total <= SAMPLE_PAIRS:
        return []
    stages, files = preparation.stages, sample_files(preparation, total)
    parts = zip(preparation.parts(stages.groups[0].corpora), files, strict=True)
    return [
        Task(stages.split, f"sample {index}", _write_sample, preparation, shards, total, path)
        for index, ((_, shards), path) in enumerate(parts)
    ]
