"""Scoring pairs, and judging them by their scores. Only the judging knows the thresholds."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from raytm.corpus.filters.catalogue import FILTERS, Evidence
from raytm.corpus.filters.custom import custom_scores
from raytm.corpus.filters.learning import SAMPLE_PAIRS, Lessons, learn, spread
from raytm.corpus.filters.mending import mend
from raytm.corpus.filters.settings import Cleaning, Filters
from raytm.corpus.filters.sizes import size_scores
from raytm.corpus.filters.twins import twin_hashes
from raytm.corpus.filters.words import Batch
from raytm.languages.columns import tidy_column
from raytm.languages.language import Language

NEAR_COPY = 90
VERSION = 2
"""Raise this when a filter gives other scores, so that corpora are scored again."""


@dataclass(frozen=True)
class Scorer:
    """Scores one corpus."""

    languages: tuple[Language, Language]
    filters: Filters

    @property
    def learns(self) -> bool:
        """One filter that is on has them all scored, so that switching others scores nothing."""
        return any(map(self.filters.is_on, [*(each.name for each in FILTERS), "near_duplicate"]))

    @property
    def is_on(self) -> bool:
        """Whether it does more than apply the limits of the `cleaning` section."""
        return self.learns or self.filters.is_on("mend") or bool(self.filters.custom)

    def normalise(self, pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = mend(pairs) if self.filters.is_on("mend") else pairs
        sides = map(tidy_column, (pairs["source"], pairs["target"]), self.languages)
        return pairs.with_columns(**dict(zip(("source", "target"), sides, strict=True)))

    def learn(self, sample: pl.DataFrame) -> Lessons | None:
        return learn(self.normalise(sample), self.languages) if self.learns else None

    def score(self, pairs: pl.DataFrame, lessons: Lessons | None) -> pl.DataFrame:
        """The normalised pairs, with a struct of their `scores`, and a `twin_hash` if it learns."""
        pairs = self.normalise(pairs)
        scores = size_scores(pairs, *self.languages, spare_labels=self.learns)
        if lessons:
            evidence = Evidence(Batch.of(pairs, self.languages), lessons)
            columns = (pl.Series(each.name, each.score(evidence)) for each in FILTERS)
            scores = scores.with_columns(columns)
            pairs = pairs.with_columns(twin_hash=twin_hashes(evidence.batch))
        scores = scores.with_columns(
            custom_scores(each, pairs) for each in self.filters.custom or ()
        )
        return pairs.with_columns(scores=scores.cast(pl.Float32).fill_nan(None).to_struct())


def thresholds_of(cleaning: Cleaning, filters: Filters) -> dict[str, float]:
    """Those of the filters that are on, in order. `ratio` is late, as it names no cause."""
    on = (each for each in FILTERS if filters.is_on(each.name))
    return {
        "empty": 0,
        "too_long": cleaning.max_words,
        **({"identical": 0} if cleaning.drop_identical else {}),
        **{each.name: filters.threshold(each.name, each.threshold) for each in on},
        "ratio": cleaning.max_ratio,
        **{each.function: each.threshold for each in filters.custom or ()},
    }


def fails(name: str, threshold: float) -> pl.Expr:
    return pl.col("scores").struct.field(name) > pl.lit(threshold, pl.Float32)


def judge(scored: pl.DataFrame, thresholds: Mapping[str, float]) -> pl.DataFrame:
    """With a `reason`, which names the first filter that a pair fails, and is null if none."""
    if "scores" not in scored.columns:
        return scored  # It was judged when it was written.
    reasons = (pl.when(fails(*each)).then(pl.lit(each[0])) for each in thresholds.items())
    # A synthetic pair may have one already.
    return scored.with_columns(
        reason=pl.coalesce(*{"reason"}.intersection(scored.columns), *reasons)
    )


def filter_in_memory(
    pairs: pl.DataFrame, scorer: Scorer, thresholds: Mapping[str, float]
) -> pl.DataFrame:
    """Learn from these pairs, and judge them. A run finds its duplicates by a shuffle instead."""
    judged = judge(scorer.score(pairs, scorer.learn(spread([pairs], SAMPLE_PAIRS))), thresholds)
    keys = {"duplicate": ["source", "target"]}
    keys |= {"near_duplicate": ["twin_hash"]} if scorer.filters.is_on("near_duplicate") else {}
    for reason, key in keys.items():
        repeats = pl.when(~pl.struct("reason", *key).is_first_distinct()).then(pl.lit(reason))
        judged = judged.with_columns(reason=pl.coalesce("reason", repeats))
    return judged
