"""Drawing a sample of a corpus, and what the filters learn from it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from raytm.corpus.filters.alignment import Alignment, learn_alignment
from raytm.corpus.filters.language import FOREIGN, language_scores, learn_vocabulary
from raytm.corpus.filters.lengths import CUT_SHORT, learn_freedom, learn_ratio, shortfall
from raytm.corpus.filters.twins import twin_hashes
from raytm.corpus.filters.word_order import learn_word_order
from raytm.corpus.filters.words import Batch
from raytm.languages.language import Language

SAMPLE_PAIRS = 50_000
STRETCH = 500
"""A sample is made of stretches of lines, in which a shift shows."""
_SAMPLE_BYTES = 12_000_000


class Lessons(NamedTuple):
    ratio: float
    freedom: float
    vocabulary: pl.DataFrame
    alignment: Alignment
    word_order: pl.DataFrame


def spread(batches: Iterable[pl.DataFrame], size: int) -> pl.DataFrame:
    """About `size` rows at most, in stretches from all over. Twice as many are ever held."""
    kept: list[pl.DataFrame] = []
    step, most = 1, max(1, size // STRETCH)
    stretches = (each for batch in batches for each in batch.iter_slices(STRETCH))
    for number, stretch in enumerate(stretches):
        if number % step == 0:
            # A slice would keep its whole batch's text in memory.
            kept.append(pl.DataFrame(stretch.to_arrow()))
        if len(kept) == 2 * most:
            kept, step = kept[::2], 2 * step
    count = min(most, len(kept))
    return pl.concat([kept[at * len(kept) // count] for at in range(count)] or [pl.DataFrame()])


def learn(sample: pl.DataFrame, languages: tuple[Language, Language]) -> Lessons:
    """`sample` is mended and tidy."""
    size = pl.sum_horizontal(pl.col("source", "target").str.len_bytes())
    sample = sample.filter(
        pl.col("source") != pl.col("target"),
        pl.col("source") != "",
        pl.col("target") != "",
        size < 4000,
    )
    if (total := sample.select(size.sum()).item()) > _SAMPLE_BYTES:
        sample = spread([sample], len(sample) * _SAMPLE_BYTES // total)
    batch = Batch.of(sample, languages)
    # A pair's twin would stand in for it when it is left out.
    batch = batch.take(pl.Series(twin_hashes(batch)).arg_unique().to_numpy())
    ratio, vocabulary = learn_ratio(batch), learn_vocabulary(batch)
    freedom, language = learn_freedom(batch, ratio), language_scores(batch, vocabulary)
    is_foreign = np.maximum(language.source, language.target) > FOREIGN
    sound = np.flatnonzero(~is_foreign & (shortfall(batch, ratio, freedom) <= CUT_SHORT))
    batch = batch.take(sound)
    return Lessons(
        ratio, freedom, vocabulary, learn_alignment(batch, ratio), learn_word_order(batch)
    )
