"""Numbers that differ between the two sides."""

import numpy as np

from raytm.checks.quantities.pairing import pair_quantities
from raytm.checks.quantities.sides import Side
from raytm.corpus.filters.words import READ_CHARACTERS, Batch
from raytm.languages.cues import searchable


def changed_numbers(batch: Batch) -> np.ndarray:
    """How many numbers became others. One that a side only lacks may be spelt, or implied."""
    source, target = batch.numbers
    surplus = source.bag() - target.bag()
    changed = np.minimum(surplus.maximum(0).sum(1), -surplus.minimum(0).sum(1))
    digits = source.distinct.str.len_chars().to_numpy().astype(np.float64)
    values = source.distinct.str.tail(9).str.to_integer(strict=False).fill_null(0).to_numpy()
    # The few rows that may write one number in two ways are read closely: 10 p.m. is 22 h, and
    # 3.5 million is 350万.
    doubtful = (surplus @ digits != 0) | (surplus.sum(1) != 0) | (surplus @ values % 12 == 0)
    for row in np.flatnonzero(doubtful & (changed > 0)).tolist():
        texts = (texts[row][:READ_CHARACTERS] for texts in batch.texts)
        ours, theirs = (
            Side(text, searchable(text), language)
            for text, language in zip(texts, batch.languages, strict=True)
        )
        _, lost, added = pair_quantities(ours, theirs, has_words=False)
        changed[row] = min(len(lost), len(added))
    return changed
