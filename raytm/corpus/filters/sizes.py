"""Counting words, for the limits of the `cleaning` section."""

import polars as pl

from raytm.languages.language import Language
from raytm.languages.lengths import CHINESE_WORD, WORD_ESTIMATES

_CHARACTERS_PER_WORD = 25


def _count_words(side: str, language: Language) -> pl.Expr:
    text = pl.col(side).str
    if not language.spaced:
        return text.count_matches(WORD_ESTIMATES.get(language.code, CHINESE_WORD)).clip(1)
    # Tidy text has one space between words.
    return text.count_matches(" ", literal=True) + text.count_matches("[\xa0\u202f]") + 1


def _size(side: str, words: pl.Expr) -> pl.Expr:
    """A side's words, or more if they are far too long to be words."""
    return pl.max_horizontal(words, pl.col(side).str.len_chars() / _CHARACTERS_PER_WORD)


def is_too_long(side: str, language: Language, max_words: int) -> pl.Expr:
    return _size(side, _count_words(side, language)) > max_words


def size_scores(
    pairs: pl.DataFrame, source: Language, target: Language, spare_labels: bool
) -> pl.DataFrame:
    ours, theirs = pl.col("ours"), pl.col("theirs")
    # One word often becomes four: `Filename:` is `Nom de fichier :`.
    fewest = pl.min_horizontal(ours, theirs).clip(2 if spare_labels else 1)
    counted = pairs.with_columns(
        ours=_count_words("source", source), theirs=_count_words("target", target)
    )
    return counted.select(
        empty=(pl.col("source") == "") | (pl.col("target") == ""),
        too_long=pl.max_horizontal(_size("source", ours), _size("target", theirs)),
        ratio=pl.max_horizontal(ours, theirs) / fewest,
        identical=pl.col("source") == pl.col("target"),
    )
