"""Whether the two sides translate each other.

Some pairs of the sample are misaligned on purpose, and a logistic regression learns to tell these
decoys from the rest by what the lexicon finds. The less well it tells them apart, the more
evidence it asks for before it rejects a pair.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit

from raytm.corpus.filters.lengths import misfit
from raytm.corpus.filters.lexicon import count_outcomes, learn_lexicons
from raytm.corpus.filters.words import Batch, Words

FEWEST_PAIRS = 2000
_PAIRS_PER_DECOY, _FITTED_PAIRS = 6, 20_000
_MISFIT = 0.1, 0.2, 0.3, 0.45, 0.7
_PENALTY, _STEPS = 1.0, 7
_FEWEST_STEMS, _TOPIC_TEXTS = 5, 3
_NOISY = 0.025
"""The share of misaligned pairs in a corpus that needs no benefit of the doubt."""


class Alignment(NamedTuple):
    forward: pl.DataFrame
    backward: pl.DataFrame
    """The lexicons."""
    weights: list[float]
    """Of each feature, and then the bias. There are none if the pairs were too few."""


_NO_LEXICON = pl.DataFrame(schema={"stem": pl.String})
_UNLEARNT = Alignment(_NO_LEXICON, _NO_LEXICON, [])


def _features(
    source: Words, target: Words, misfits: np.ndarray, lexicons: Sequence[pl.DataFrame]
) -> np.ndarray:
    sizes = (source.sizes + target.sizes).clip(1).astype(np.float32)[:, None]
    counts = count_outcomes(source, target, lexicons[0]) + count_outcomes(
        target, source, lexicons[1]
    )
    lengths = np.eye(len(_MISFIT) + 1, dtype=np.float32)[np.digitize(np.abs(misfits), _MISFIT)]
    # The words of a sentence are no independent witnesses, so they add up more slowly.
    return np.hstack([counts.astype(np.float32) / np.sqrt(sizes), lengths, np.sqrt(sizes) / 4])


def _topics(source: Words) -> np.ndarray:
    """Each text's rarest stem, of those that a few other texts have."""
    counts, size = np.bincount(source.ids), len(source.distinct)
    keys = np.where(counts > _TOPIC_TEXTS, counts, counts.max()) * size + np.arange(len(counts))
    topics = np.full(source.count, keys.max())
    np.minimum.at(topics, source.rows, keys[source.ids])
    return topics


def _with_decoys(source: Words, lengths: np.ndarray) -> np.ndarray:
    """The target that each source gets.

    A decoy exchanges with its neighbour, with a pair on its topic, or with one of its length.
    """
    order, step = np.arange(len(lengths)), 2 * _PAIRS_PER_DECOY * 3
    for key in order.copy(), _topics(source), lengths:
        free = np.flatnonzero(order == np.arange(len(order)))
        free = free[np.argsort(key[free], kind="stable")]
        ones, others = free[:-1:step], free[1::step]
        order[ones], order[others] = others, ones
    return order


def _fit(features: np.ndarray, is_decoy: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method."""
    weights = np.zeros(features.shape[1])
    for _ in range(_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * (chances * (1 - chances))) @ features
        slope = features.T @ (is_decoy - chances) - _PENALTY * weights
        weights += np.linalg.solve(curvature + _PENALTY * np.eye(len(weights)), slope)
    return weights


def learn_alignment(batch: Batch, ratio: float) -> Alignment:
    (source, target), lengths = batch.stems, batch.lengths
    if len(batch) < FEWEST_PAIRS:
        return _UNLEARNT
    order = _with_decoys(source, lengths[1])
    mixed, misfits = target.take(order), misfit(lengths[0], lengths[1][order], ratio)
    is_decoy = order != np.arange(len(order))
    rows = np.flatnonzero(is_decoy | (order % -(-len(order) // _FITTED_PAIRS) == 0))
    lexicons, is_decoy = learn_lexicons(source, mixed), is_decoy[rows]
    features = _features(source.take(rows), mixed.take(rows), misfits[rows], lexicons).astype(float)
    scores = features @ _fit(features, is_decoy)
    real, decoys = scores[~is_decoy], scores[is_decoy & (np.abs(misfits[rows]) < _MISFIT[-2])]
    if not len(decoys):
        return _UNLEARNT
    # Half of the corpus's own misaligned pairs score above the median decoy.
    noise = np.clip(2 * np.mean(real > np.median(decoys)), 0.002, 0.4)
    # They would teach that a good pair may look like a decoy.
    trusted = is_decoy | (scores <= np.quantile(real, 1 - 0.8 * noise))
    weights = _fit(features[trusted], is_decoy[trusted])
    even = np.log(is_decoy.sum() / (trusted & ~is_decoy).sum())
    margin = _margin(noise, overlap=np.mean(real > np.quantile(decoys, 0.05)))
    return Alignment(*learn_lexicons(source, target), [*weights.tolist(), float(-even - margin)])


def _margin(noise: float, overlap: float) -> float:
    """The log odds to ask for. `overlap` is the share of pairs that score as a decoy might.

    A clean corpus needs more, and so does one of short or free translations, whose words tell less.
    """
    return 0.35 + max(0, np.log(_NOISY / noise)) + 9 * max(0, overlap - 1.5 * noise - 0.06)


def misalignment(batch: Batch, ratio: float, alignment: Alignment) -> np.ndarray:
    """The log odds that a pair is misaligned, less the margin, or NaN where that cannot be told."""
    lexicons, weights = alignment[:2], alignment.weights
    if not weights:
        return np.full(len(batch), np.nan)
    source, target = batch.stems
    features = _features(source, target, misfit(*batch.lengths, ratio), lexicons)
    scores = features @ np.array(weights[:-1], np.float32) + weights[-1]
    # In a term or a label, one unusual word is all that there is to see.
    return np.where(source.sizes + target.sizes >= _FEWEST_STEMS, scores, np.nan)
