"""Measure: give each pair its subword ids, its length in them, and its mined phrases."""

from functools import lru_cache

import polars as pl

from raytm.core.stages import Stage
from raytm.core.storage import children
from raytm.corpus.files.shards import shard_path, write_frame
from raytm.corpus.mine import find_mined, read_phrases
from raytm.corpus.preparation import Preparation
from raytm.corpus.select import FLAGS
from raytm.corpus.stream import Step
from raytm.corpus.subwords import read_vocabulary

# A worker loads it once, however many shards it is given.
_vocabulary = lru_cache(1)(read_vocabulary)


def measure(preparation: Preparation, pairs: pl.DataFrame) -> pl.DataFrame:
    """The columns `length`, `mined`, `source_ids` and `target_ids`."""
    settings, stages = preparation.settings, preparation.stages
    source, target = settings.source, settings.target
    vocabulary = _vocabulary(
        stages.vocabulary.folder, source.tag, target.tag, settings.subwords.moses
    )
    source_ids = vocabulary.source.encode_column(pairs["source"]).alias("source_ids")
    target_ids = vocabulary.target.encode_column(pairs["target"]).alias("target_ids")
    lengths = (target_ids.list.len() + 1).cast(pl.Int32).alias("length")
    phrases, lemmas = read_phrases(stages.mine), settings.tagging.style == "lemma"
    return pl.DataFrame(
        [lengths, find_mined(pairs, phrases, target, lemmas), source_ids, target_ids]
    )


def _measure_shard(preparation: Preparation, shard: str, pairs: pl.DataFrame) -> None:
    group, measured = preparation.group_of(shard), measure(preparation, pairs)
    write_frame(pairs.select("source", "target").hstack(measured), group.measured(shard))
    write_frame(measured.select(minable=FLAGS["minable"]), shard_path(group.measure, shard))


def _reopen_unmapped(stage: Stage) -> None:
    """Up to release f01b833, a shard was only a Parquet file. Such a one is measured again."""
    files = set(children(stage.folder))
    for path in files:
        if path.suffix == ".parquet" and path.with_suffix(".arrow") not in files:
            stage.receipt(path.stem).unlink(missing_ok=True)


def measuring_step(preparation: Preparation) -> Step:
    for group in preparation.stages.groups:
        _reopen_unmapped(group.measure)
    stages = preparation.by_shard(lambda corpus: preparation.stages.group_of(corpus).measure)
    return Step.of("measure", stages, _measure_shard, preparation)
