"""What the lengths of the two sides show: a side that is cut short, and lines that have slipped."""

import numpy as np
import polars as pl

from raytm.corpus.filters.words import Batch
from raytm.languages.lengths import usual_width

CUT_SHORT = 0.8
"""The `shortfall` of a side that is plainly cut short."""
_PADDING = 10
"""Added to each length, since a few letters more mean nothing in a short text."""
_PRIOR_PAIRS = 10
_ENDED = r"""[.!?:;…。！？：；؟।][\s"'’”»)\]」』）]*$"""
_FEWEST_WORDS = 5
_OFFSETS, _STRETCH = (-3, -2, -1, 1, 2, 3), 61
_SENTENCE = 35
_CLOSE_MISFIT, _USUAL_MISFIT, _FREE_MISFIT = 0.04, 0.085, 0.11
"""The median misfit of close translations, of ordinary ones and of free ones."""


def learn_ratio(batch: Batch) -> float:
    """A target's usual length for each letter of its source."""
    (source, target), (ours, theirs) = batch.lengths, batch.languages
    usable = (source > 0) & (target > 0)
    prior = np.full(_PRIOR_PAIRS, usual_width(theirs) / usual_width(ours))
    return float(np.median(np.r_[prior, target[usable] / source[usable]]))


def misfit(source: np.ndarray, target: np.ndarray, ratio: float) -> np.ndarray:
    """The logarithm of how many times longer than usual the target is."""
    return np.log((target / ratio + _PADDING) / (source + _PADDING))


def learn_freedom(batch: Batch, ratio: float) -> float:
    """How many times as much its lengths vary as those of ordinary translations, or 1."""
    return max(1, float(np.median(np.r_[0, np.abs(misfit(*batch.lengths, ratio))])) / _USUAL_MISFIT)


def shortfall(batch: Batch, ratio: float, freedom: float) -> np.ndarray:
    """How much shorter than usual one side is. It counts far more if only the other side ends."""
    excess = misfit(*batch.lengths, ratio) / freedom
    source, target = (texts.str.contains(_ENDED).to_numpy() for texts in batch.texts)
    weight = np.where(excess < 0, 1 + 2.5 * (source & ~target), 1 + (target & ~source))
    sizes = [
        words.sizes / (1 if language.spaced else 2)
        for words, language in zip(batch.words, batch.languages, strict=True)
    ]
    # Labels and terms are often abbreviated or spelt out.
    return np.abs(excess) * weight * (np.where(excess < 0, *sizes) >= _FEWEST_WORDS)


def slippage(batch: Batch, ratio: float) -> np.ndarray:
    """How many times worse the lengths fit, round each pair, than they would a few lines off.

    It needs no model, which could learn nothing from a corpus that is shifted throughout.
    """
    source, target = batch.lengths
    both = np.flatnonzero((source > 0) & (target > 0))
    scores = np.zeros(len(batch))
    if len(both) < _STRETCH // 2:
        return scores

    source, target = source[both], target[both]
    # The ratio itself drifts, as from documents that were written in one language to the other's.
    drift = _nearby(misfit(source, target, ratio))
    own, *others = (
        _nearby(np.abs(misfit(source, np.roll(target, offset), ratio) - drift))
        for offset in (0, *_OFFSETS)
    )
    best = np.min(others, axis=0).clip(_CLOSE_MISFIT)
    # Sentences that fit no better than any others are shifted further, or were never in order.
    is_unrelated = (own > 0.9 * best) & (_nearby(source) > _SENTENCE)
    # A shift shows only where the sources vary in length, and so not in a sorted corpus.
    varied = _nearby(np.abs(misfit(source, np.roll(source, 1), 1))) > _USUAL_MISFIT
    scores[both] = varied * own / np.where(is_unrelated, best.clip(max=_FREE_MISFIT), best)
    return scores


def _nearby(values: np.ndarray) -> np.ndarray:
    return pl.Series(values).rolling_median(_STRETCH, min_samples=1, center=True).to_numpy()


def likeliest_shift(batch: Batch) -> int:
    """How many lines below its source each translation is, or 0 if no such number fits."""
    source, target = batch.lengths
    ratio = target.sum() / source.sum()
    misfits = {
        offset: np.median(np.abs(misfit(source, np.roll(target, -offset), ratio)))
        for offset in range(-_STRETCH, _STRETCH + 1)
    }
    best = min(misfits, key=misfits.__getitem__)
    return best if misfits[best] < 0.6 * np.median([*misfits.values()]) else 0
