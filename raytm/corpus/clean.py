"""Clean: mend and tidy the pairs, and score them with the filters.

The scores are stored with the text, and whoever reads a shard applies the thresholds.
"""

from typing import Any

import numpy as np
import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.filters.alarm import check_sample
from raytm.corpus.filters.alignment import Alignment
from raytm.corpus.filters.learning import SAMPLE_PAIRS, Lessons, spread
from raytm.corpus.filters.mending import APOSTROPHES, count_apostrophes
from raytm.corpus.filters.scoring import judge
from raytm.corpus.groups import Filtering
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows.draws import hash_texts
from raytm.corpus.stream import Step, stream_shards
from raytm.languages.columns import tidy_column
from raytm.languages.language import Language

_SAMPLED_SHARDS, _SHOWN_PAIRS = 25, 5000
_TABLES = "word_order", "vocabulary", "forward", "backward"
Receipt = dict[str, Any]


def _squeezed(texts: pl.Series) -> pl.Series:
    # Tidy text has no other white space.
    return texts.str.to_lowercase().str.replace_many([" ", "\xa0", "\u202f"], [""] * 3)


def with_hashes(pairs: pl.DataFrame) -> pl.DataFrame:
    """Add the hashes by which duplicates and test sentences are found among tidy pairs."""
    sources, targets = pairs["source"], pairs["target"]
    return pairs.with_columns(
        pair_hash=hash_texts(sources + "\t" + targets),
        source_hash=hash_texts(_squeezed(sources)),
        target_hash=hash_texts(_squeezed(targets)),
    )


def normalise(pairs: pl.DataFrame, source: Language, target: Language) -> pl.DataFrame:
    """Tidy both sides, and add their hashes."""
    sources, targets = tidy_column(pairs["source"], source), tidy_column(pairs["target"], target)
    return with_hashes(pairs.with_columns(source=sources, target=targets))


def _learn(filtering: Filtering, shards: list[str]) -> Receipt:
    """Write what the filters learn, and a scored sample for the alarm and the report."""
    chosen = shards[:: 1 + len(shards) // _SAMPLED_SHARDS]
    sizes = []

    def read(shard: str) -> pl.DataFrame:
        sizes.append(len(pairs := read_frame(shard_path(filtering.pairs, shard))))
        return pairs.select("line", "source", "target")

    sample = spread(map(read, chosen), SAMPLE_PAIRS)
    lessons = filtering.scorer.learn(sample)
    shown = filtering.scorer.score(spread([sample], _SHOWN_PAIRS), lessons)
    write_frame(shown.select("line", "source", "target", "scores"), filtering.sample)
    scale = np.mean(sizes) * len(shards) / len(shown)
    receipt: Receipt = {"apostrophes": [n * scale for n in count_apostrophes(shown["target"])]}
    if lessons:
        *lexicons, weights = lessons.alignment
        for name, table in zip(
            _TABLES, (lessons.word_order, lessons.vocabulary, *lexicons), strict=True
        ):
            write_frame(table, shard_path(filtering.stage, name))
        receipt["lessons"] = lessons.ratio, lessons.freedom, weights
    return receipt


def _read_lessons(filtering: Filtering, receipt: Receipt) -> Lessons | None:
    if "lessons" not in receipt:
        return None
    ratio, freedom, weights = receipt["lessons"]
    tables = (read_frame(shard_path(filtering.stage, name)) for name in _TABLES)
    word_order, vocabulary, forward, backward = tables
    return Lessons(ratio, freedom, vocabulary, Alignment(forward, backward, weights), word_order)


def _clean_shard(
    preparation: Preparation, learnt: dict[str, Receipt], shard: str, pairs: pl.DataFrame
) -> None:
    corpus = preparation.corpus_of(shard).name
    filtering = preparation.stages.filtering[corpus]
    lessons = _read_lessons(filtering, learnt.get(corpus, {}))
    pairs = with_hashes(filtering.scorer.score(pairs, lessons))
    if not filtering.scorer.is_on:
        pairs = judge(pairs, filtering.thresholds).drop("scores")
    write_frame(pairs, shard_path(filtering.stage, shard))


def clean_corpora(preparation: Preparation, cluster: Cluster) -> str:
    """Returns the apostrophe that most of the mended targets have."""
    stages, every = preparation.stages, preparation.stages.filtering
    on = {name: each for name, each in every.items() if each.scorer.is_on}
    tasks = [Task(f.stage, "lessons", _learn, f, preparation.shards[n]) for n, f in on.items()]
    learnt = dict(zip(on, run_tasks(cluster, "learn filters", tasks), strict=True))
    for name, each in on.items():
        if each.scorer.filters.is_on("alarm"):
            check_sample(name, read_frame(each.sample), each.thresholds, each.scorer.languages)
    raw = preparation.by_shard(stages.pairs.__getitem__)
    cleaned = preparation.by_shard(lambda corpus: every[corpus].stage)
    stream_shards(
        cluster,
        lambda shard: read_frame(shard_path(raw[shard], shard)),
        Step.of("clean", cleaned, _clean_shard, preparation, learnt),
    )
    # A later group must leave the first as it is.
    first = (learnt[c.name]["apostrophes"] for c in stages.groups[0].corpora if c.name in learnt)
    return APOSTROPHES[np.sum([[0, 0], *first], axis=0).argmax()]
