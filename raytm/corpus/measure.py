"""Measure: give each pair its length in subwords, and its mined phrases."""

from functools import lru_cache

import polars as pl

from raytm.corpus.files.shards import shard_path, write_frame
from raytm.corpus.mine import find_mined, read_phrases
from raytm.corpus.plan import Preparation
from raytm.corpus.stream import Step
from raytm.corpus.subwords import read_vocabulary

# A worker loads it once, however many shards it is given.
_vocabulary = lru_cache(1)(read_vocabulary)


def measure(preparation: Preparation, pairs: pl.DataFrame) -> pl.DataFrame:
    """The columns `length` and `mined`."""
    settings, stages = preparation.settings, preparation.stages
    source, target = settings.source, settings.target
    vocabulary = _vocabulary(
        stages.vocabulary.folder, source.tag, target.tag, settings.subwords.moses
    )
    lengths = (vocabulary.target.count(pairs["target"]) + 1).alias("length")
    phrases, lemmas = read_phrases(stages.mine, source), settings.tagging.style == "lemma"
    return pl.DataFrame([lengths, find_mined(pairs, phrases, target, lemmas)])


def _measure_shard(preparation: Preparation, shard: str, pairs: pl.DataFrame) -> None:
    write_frame(measure(preparation, pairs), shard_path(preparation.group_of(shard).measure, shard))


def measuring_step(preparation: Preparation) -> Step:
    stages = preparation.by_shard(lambda corpus: preparation.stages.group_of(corpus).measure)
    return Step.of("measure", stages, _measure_shard, preparation)
