"""What `Language` does for one text, done for a column of them. The results are the same."""

from collections.abc import Callable

import polars as pl

from raytm.languages.language import Language
from raytm.languages.spacing import UNTIDY, tidy
from raytm.languages.words import NOT_WORD, TOKEN, WORD


def _for_polars(pattern: str) -> str:
    # Its regular expressions never backtrack, and read ++ as something else.
    return pattern.replace("*+", "*")


_COMPOSED = r"\x00-\u02ff\u0400-\u045f\u2010-\u2027"
"""Latin and Cyrillic letters and some punctuation, which `convert` leaves as they are."""
WORD_PATTERN = _for_polars(WORD.pattern)


def map_distinct(texts: pl.Series, change: Callable[[str], object], kind: pl.DataType) -> pl.Series:
    """`change` of each text, called once for each different one."""
    distinct = texts.unique().drop_nulls()
    changed = pl.Series([change(text) for text in distinct.to_list()], dtype=kind)
    return texts.replace_strict(distinct, changed, return_dtype=kind) if len(distinct) else changed


def map_where(texts: pl.Series, chosen: pl.Series, change: Callable[[str], str]) -> pl.Series:
    at = chosen.arg_true()
    if at.is_empty():
        return texts
    return texts.clone().scatter(
        at, pl.Series([*map(change, texts[at].to_list())], dtype=pl.String)
    )


def tidy_column(texts: pl.Series, language: Language) -> pl.Series:
    """`language.convert(tidy(text))`, in Python only where it may change something."""
    odd = texts.str.contains(rf"{UNTIDY.pattern}|^\s|\s$|[^{_COMPOSED}]")
    return map_where(texts, odd, lambda text: language.convert(tidy(text)))


def find_words(texts: pl.Series) -> pl.DataFrame:
    """Each `word`, with its `row`, its `start` and the `gap` since the word before it."""
    chunks = texts.str.extract_all(f"{NOT_WORD}*(?:{WORD_PATTERN})").to_frame("chunk")
    chunks = chunks.with_row_index("row").explode("chunk").drop_nulls()
    word = pl.col("chunk").str.strip_chars_start(" ")
    chunks = chunks.with_columns(word=word, size=pl.col("chunk").str.len_chars().cast(pl.Int32))
    words = chunks["word"]
    at = words.str.contains(f"^{NOT_WORD}").arg_true()
    chunks = chunks.with_columns(word=words.scatter(at, words[at].str.replace(f"^{NOT_WORD}+", "")))
    total, first = pl.col("size").cum_sum(), pl.col("row").diff().fill_null(1) != 0
    end = total - pl.when(first).then(total - pl.col("size")).forward_fill()
    length = pl.col("word").str.len_chars().cast(pl.Int32)
    gap = pl.col("chunk").str.strip_suffix(pl.col("word"))
    return (
        chunks.lazy().select("row", "word", "chunk", gap=gap, start=end - length, end=end).collect()
    )


def find_tokens(texts: pl.Series, language: Language) -> pl.DataFrame:
    """Each `token` of `language.tokens`, with its `row`."""
    if language.spaced:
        tokens = texts.str.extract_all(_for_polars(TOKEN.pattern))
    else:
        # These need a look-ahead, which Polars lacks.
        tokens = pl.Series([*map(language.tokens, texts.to_list())], dtype=pl.List(pl.String))
    return tokens.to_frame("token").with_row_index("row").explode("token").drop_nulls()
