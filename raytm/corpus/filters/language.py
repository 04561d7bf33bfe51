"""Which language each side is in, by naive Bayes over its words.

A side's own language is known from a word list and from the corpus, so jargon counts for it, and
a language needs no list. A word that both sides have may be a name or code, and counts for none.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from raytm.corpus.filters.word_lists import list_of, listed_languages, listed_shares
from raytm.corpus.filters.words import Batch, Words

FOREIGN = 5.5
"""The log odds at which a side is plainly in another language."""
_SIDES = "source", "target"
_RAREST = 1e-6
"""The share of running text that an unknown word is taken to have."""
_FUNCTION_WORDS, _FUNCTION_LETTERS, _COMMON = 20, 3, 3e-4
_COPIED = 0.8


@dataclass(frozen=True)
class LanguageScores:
    """Log odds against the declared languages."""

    source: np.ndarray
    target: np.ndarray
    swapped: np.ndarray
    untranslated: np.ndarray


def _evidence(shares: np.ndarray) -> np.ndarray:
    return np.log1p(shares / np.float32(_RAREST))


def _unshared(batch: Batch) -> list[Words]:
    return [words.where(~same) for words, same in zip(batch.words, batch.shared, strict=True)]


def _is_a_listed_language(words: Words, listed: np.ndarray) -> bool:
    """Whether one list has nearly all the function words. Galician has some that Spanish lacks."""
    counts = words.bag().sum(0) * (words.distinct.str.len_chars() <= _FUNCTION_LETTERS).to_numpy()
    commonest = np.argsort(-counts, kind="stable")[:_FUNCTION_WORDS]
    return (counts[commonest] @ (listed[commonest] > _COMMON)).max() > 0.93 * counts[
        commonest
    ].sum()


def learn_vocabulary(batch: Batch) -> pl.DataFrame:
    """Each `word`, with its share of the `source` and `target` texts in the right language."""
    distinct = batch.words[0].distinct
    listed, shares = listed_shares(distinct, batch.languages), {}
    for side, words, language in zip(_SIDES, _unshared(batch), batch.languages, strict=True):
        present = words.present()
        if (own := list_of(language)) is None:
            is_own = np.full(len(batch), not _is_a_listed_language(words, listed))
        else:
            likelihoods = words.bag() @ _evidence(listed)
            is_own = likelihoods[:, own] >= likelihoods.max(1)
        # Less one, which leaves out the pair that is being scored.
        shares[side] = (is_own @ present - 1).clip(0) / max(1, len(words.ids))
    return pl.DataFrame({"word": distinct, **shares}).filter(pl.sum_horizontal(_SIDES) > 0)


def language_scores(batch: Batch, vocabulary: pl.DataFrame) -> LanguageScores:
    distinct = batch.words[0].distinct
    listed = listed_shares(distinct, batch.languages)
    learnt = distinct.to_frame("word").join(vocabulary, "word", "left", maintain_order="left")
    own = learnt.select(_SIDES).fill_null(0).to_numpy().astype(np.float32)
    for side, language in enumerate(batch.languages):
        if (at := list_of(language)) is not None:
            own[:, side] = np.maximum(own[:, side], listed[:, at])
    evidence = _evidence(np.c_[own, listed])
    unshared = _unshared(batch)
    source, target = (words.bag() @ evidence for words in unshared)
    # One word proves nothing: the French for shingles, zona, is far commoner in Spanish.
    several = [words.sizes > 1 for words in unshared]
    reversal = source[:, 1] - source[:, 0], target[:, 0] - target[:, 1]
    copied = batch.words[1].where(batch.shared[1])
    is_copy = copied.sizes >= _COPIED * np.maximum(*(words.sizes for words in batch.words))
    differ = batch.languages[0].code != batch.languages[1].code
    return LanguageScores(
        source=(source[:, 2:].max(1) - source[:, 0]) * several[0],
        target=(target[:, 2:].max(1) - target[:, 1]) * several[1],
        swapped=np.where(np.minimum(*reversal) >= 0, sum(reversal), np.minimum(*reversal)) * differ,
        untranslated=copied.bag() @ (evidence[:, 0] - evidence[:, 1]) * is_copy * differ,
    )


def likeliest_languages(batch: Batch) -> list[str]:
    """The listed language that each side is most like, taken as a whole."""
    evidence = _evidence(listed_shares(batch.words[0].distinct, batch.languages))
    return [listed_languages()[(words.bag().sum(0) @ evidence).argmax()] for words in batch.words]
