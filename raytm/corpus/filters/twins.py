"""Near-duplicates of a pair, and near copies of a validation or test sentence."""

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process
from scipy import sparse

from raytm.corpus.filters.words import READ_CHARACTERS, Batch, Words
from raytm.corpus.rows.draws import hash_texts
from raytm.languages.columns import as_lists

_FEWEST_WORDS = 4
_MULTIPLIERS = np.cumprod(np.full(READ_CHARACTERS * 3, 0x9E3779B97F4A7C15, np.uint64))
_CHANGED_WORDS = 0.2
_SENTENCES_AT_ONCE = 250


def _hash_rows(words: Words, hashes: np.ndarray) -> np.ndarray:
    sums = np.r_[np.uint64(0), np.cumsum(hashes[words.ids] * _MULTIPLIERS[words.offsets])]
    return np.diff(sums[words.bounds])


def twin_hashes(batch: Batch) -> np.ndarray:
    """The same for pairs that differ only in capitals, punctuation and numbers.

    In a short pair the numbers count, as they do in `type 2 diabetes`.
    """
    hashes = hash_texts(batch.words[0].distinct).to_numpy()
    source, target, symbols = (_hash_rows(each, hashes) for each in (*batch.words, batch.symbols))
    is_short = batch.words[0].sizes < _FEWEST_WORDS
    return source + np.uint64(3) * target + np.uint64(5) * symbols * is_short


def _spelt(words: Words, rows: np.ndarray) -> np.ndarray:
    chosen, places = np.unique(rows, return_inverse=True)
    texts = words.take(chosen)
    return as_lists(texts.distinct[texts.ids], texts.bounds).list.join(" ").to_numpy()[places]


def _probes(sentences: Words, frequencies: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """Each sentence's rarest words, and how many of them a near copy must have."""
    present = sentences.present().tocoo()
    rows, ids = present.coords
    order = np.lexsort((frequencies[ids], rows))
    sizes = np.bincount(rows, minlength=sentences.count)
    spare = np.ceil(_CHANGED_WORDS * sizes).astype(int)
    needed = (sizes - spare).clip(1, 3)
    ranks = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
    chosen = order[ranks < (spare + needed)[rows]]
    cells = rows[chosen], ids[chosen]
    return sparse.csr_array((present.data[chosen], cells), present.shape), needed


def are_near_copies(texts: pl.Series, sentences: pl.Series, similarity: float) -> np.ndarray:
    """Whether each text's words are this alike, in percent, to those of one of the sentences."""
    words = Words.of(pl.concat([texts, sentences])).matching(r"[\p{L}\d]")
    ours, theirs = words.stemmed().cut(len(texts))
    index, near = ours.present().T.tocsr(), np.zeros(len(texts), bool)
    probes, needed = _probes(theirs, np.diff(index.indptr))
    lengths = words.bag() @ (words.distinct.str.len_chars().to_numpy() + 1.0)
    # Rare words and lengths leave few candidates, and only those are compared letter by letter.
    for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
        shared = (probes[first : first + _SENTENCES_AT_ONCE] @ index).tocoo()
        held, rows = shared.coords
        enough = shared.data >= needed[held + first]
        held, rows = held[enough] + first + len(texts), rows[enough]
        shorter = np.minimum(lengths[held], lengths[rows])
        likely = (200 * shorter >= similarity * (lengths[held] + lengths[rows])) & ~near[rows]
        held, rows = held[likely], rows[likely]
        if len(rows):
            spelt = _spelt(words, held), _spelt(words, rows)
            alike = process.cpdist(*spelt, scorer=fuzz.ratio, score_cutoff=similarity)
            near[rows[alike > 0]] = True
    return near
