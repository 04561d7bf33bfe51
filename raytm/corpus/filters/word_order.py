"""Whether a side's words are in an order of its language, by a bigram model of the commonest."""

import numpy as np
import polars as pl

from raytm.corpus.filters.words import Batch, Words

_COMMONEST = 500
_OTHER, _EDGE, _CLASSES = _COMMONEST, _COMMONEST + 1, _COMMONEST + 2
_FEWEST_WORDS, _SMOOTHING = 5, 0.5


def _bigrams(words: Words, commonest: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each bigram's number, and its text's. A text's start and end count as words."""
    ranks = dict(zip(commonest.drop_nulls(), range(_COMMONEST), strict=False))
    classes = words.distinct.replace_strict(ranks, default=_OTHER, return_dtype=pl.Int32)
    chain = np.insert(classes.to_numpy()[words.ids], words.bounds, _EDGE)
    return chain[:-1] * _CLASSES + chain[1:], np.repeat(np.arange(words.count), words.sizes + 1)


def learn_word_order(batch: Batch) -> pl.DataFrame:
    """For each `side` and `word`, the log odds against a shuffle that each class is `next`."""
    tables = []
    for side, words in enumerate(batch.words):
        counts = np.bincount(words.ids, minlength=len(words.distinct))
        commonest = words.distinct[np.argsort(-counts, kind="stable")[:_COMMONEST]]
        seen = np.bincount(_bigrams(words, commonest)[0], minlength=_CLASSES**2)
        seen = seen.reshape(_CLASSES, _CLASSES)
        expected = np.outer(seen.sum(1), seen.sum(0)) / max(1, seen.sum())
        # Less one, which leaves out the pair that is being scored.
        odds = np.log(((seen - 1).clip(0) + _SMOOTHING) / ((expected - 1).clip(0) + _SMOOTHING))
        names = commonest.extend_constant(None, _CLASSES - len(commonest))
        tables.append(pl.DataFrame({"side": side, "word": names, "next": odds.astype(np.float32)}))
    return pl.concat(tables)


def disorder(batch: Batch, word_order: pl.DataFrame) -> np.ndarray:
    """The log odds that the worse side is shuffled. A small corpus leaves them near zero."""
    scores = []
    for words, table in zip(batch.words, word_order.partition_by("side"), strict=True):
        bigrams, rows = _bigrams(words, table["word"])
        odds = np.bincount(rows, table["next"].to_numpy().ravel()[bigrams], words.count)
        scores.append(-odds * (words.sizes >= _FEWEST_WORDS))
    return np.maximum(*scores)
