"""A lexicon of the stems that occur together, and what it finds of one side in the other."""

import numpy as np
import polars as pl

from raytm.corpus.filters.words import Words

_LINKS, _LEAST_LIFT, _LEAST_DICE = 3, 2.0, 0.03
_DICE = 0.07, 0.15, 0.3, 0.55
_FREQUENCY = 0.002, 0.015, 0.1
_RELIABILITY = 0.05, 0.2, 0.4, 0.6, 0.8
_DISTANCE = 30, 75
"""The bounds of the classes into which these are sorted."""
_FREQUENCIES, _DISTANCES = len(_FREQUENCY) + 1, len(_DISTANCE) + 1
_COPY = len(_DICE) + 1
_MISS = (_COPY + 1) * _FREQUENCIES * _DISTANCES
OUTCOMES = _MISS + len(_RELIABILITY) + 2
"""A stem's translation is found, with some strength and at some distance, or it is missed."""
_DISTANCE_CLASSES = np.digitize(np.arange(256), _DISTANCE).astype(np.uint8)


def learn_lexicons(source: Words, target: Words) -> tuple[pl.DataFrame, pl.DataFrame]:
    """For each direction, a `stem` and its likeliest `translation`s, in order of `rank`.

    Every count is less one, which leaves out the pair that is being scored. Otherwise a
    misaligned pair would vouch for its own rare words.
    """
    ours, theirs = source.present(), target.present()
    together = (ours.T.tocsr() @ theirs).tocoo()
    again = together.data > 1
    (left, right), both = (ids[again] for ids in together.coords), together.data[again] - 1
    counts = ours.sum(0) - 1, theirs.sum(0) - 1
    ones, others = counts[0][left], counts[1][right]
    dice = 2 * both / (ones + others + 2)
    links = pl.DataFrame({"left": left, "right": right, "both": both, "dice": dice}).filter(
        (dice > _LEAST_DICE) & (both * source.count > _LEAST_LIFT * ones * others)
    )
    forward = links.rename({"left": "stem", "right": "translation"})
    backward = links.rename({"right": "stem", "left": "translation"})
    return _lexicon(forward, *counts, source), _lexicon(backward, *counts[::-1], source)


def _lexicon(
    links: pl.DataFrame, ours: np.ndarray, theirs: np.ndarray, words: Words
) -> pl.DataFrame:
    links = links.sort("stem", "dice", "translation", descending=[False, True, False])
    links = links.with_columns(rank=pl.int_range(1, pl.len() + 1).over("stem"))
    links = links.filter(pl.col("rank") <= _LINKS)
    stems, translations, both = (links[key].to_numpy() for key in ("stem", "translation", "both"))
    unexplained = np.bincount(stems, np.log1p(-both / (ours[stems] + 1)), len(ours))
    misses = _MISS + 1 + np.digitize(-np.expm1(unexplained), _RELIABILITY)
    # A stem is first looked for as it is, for the sake of names, numbers and cognates.
    known = np.flatnonzero(ours > 0)
    stems, translations = np.r_[known, stems], np.r_[known, translations]
    strength = np.r_[np.full(len(known), _COPY), np.digitize(links["dice"], _DICE)]
    frequency = np.digitize(theirs[translations] / words.count, _FREQUENCY)
    return pl.DataFrame(
        {
            "stem": words.distinct[stems],
            "translation": words.distinct[translations],
            "rank": np.r_[np.zeros(len(known), int), links["rank"]],
            "found": (strength * _FREQUENCIES + frequency) * _DISTANCES,
            "missed": misses[stems],
        }
    )


def count_outcomes(ours: Words, theirs: Words, lexicon: pl.DataFrame) -> np.ndarray:
    """For each pair, how many of our stems have each of the `OUTCOMES` on their side."""
    size, ids = len(ours.distinct), ours.distinct.to_frame("stem").with_row_index("id")
    links = lexicon.join(ids, "stem").join(
        ids.rename({"stem": "translation", "id": "to"}), "translation"
    )
    wanted, found = np.full((size, _LINKS + 1), -1), np.zeros((size, _LINKS + 1), np.uint8)
    wanted[:, 0], found[:, 0] = np.arange(size), _COPY * _FREQUENCIES * _DISTANCES
    missed, cells = (
        np.full(size, _MISS, np.uint8),
        (links["id"].to_numpy(), links["rank"].to_numpy()),
    )
    wanted[cells], found[cells], missed[cells[0]] = links["to"], links["found"], links["missed"]
    places = theirs.find(ours, wanted)
    best = (places > 0).argmax(1)
    place = places.ravel()[np.arange(len(best)) * (_LINKS + 1) + best]
    distance = _DISTANCE_CLASSES[np.abs(place.astype(np.int16) - ours.places)]
    hits = found.ravel()[ours.ids * (_LINKS + 1) + best] + distance
    outcomes = ours.rows * OUTCOMES + np.where(place > 0, hits, missed[ours.ids])
    return np.bincount(outcomes, minlength=ours.count * OUTCOMES).reshape(-1, OUTCOMES)
