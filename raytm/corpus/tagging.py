"""Choosing the spans that a row's tags cover."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from raytm.corpus.annotation import flatten, nest
from raytm.corpus.folder import ROWS
from raytm.corpus.selection import Limits
from raytm.languages.columns import WORD_PATTERN
from raytm.languages.language import Language
from raytm.model.settings import TagStyle
from raytm.model.vocabulary import Tag

Row = dict[str, Any]
"""A training row, or one of its spans, with the columns of the data folder."""


def _choose_mined(count: int, length: int, chance: random.Random) -> list[int]:
    """A few of a row's mined phrases: more in a long row."""
    return sorted(
        chance.sample(range(count), min(count, chance.randint(1, min(5, 1 + length // 12))))
    )


def choose_spans(row: Row, chance: random.Random) -> list[Row]:
    """Every glossary term of a row or, if it has none, a few mined phrases."""
    mined = row["mined"]
    return row["terms"] or [mined[i] for i in _choose_mined(len(mined), row["length"], chance)]


def as_tags(spans: Sequence[Row]) -> list[Tag]:
    return [Tag(span["start"], span["end"], span["target"]) for span in spans]


def show_tags(
    texts: pl.Series, tags: pl.DataFrame, style: TagStyle, language: Language
) -> pl.Series:
    """Each tagged sentence in the paper's notation, for people to read. The others are null."""
    row, text, start, end = map(pl.col, ("row", "text", "start", "end"))
    term = text.str.slice(start, end - start)
    if style == "mask":
        words = term.str.count_matches(r"\S+" if language.spaced else WORD_PATTERN).clip(1)
        term = pl.lit("MASK").repeat_by(words).list.join(" ")
    done = pl.when(row == row.shift()).then(end.shift()).otherwise(0)
    rest = pl.when(row == row.shift(-1)).then(pl.lit("")).otherwise(text.str.slice(end))
    part = pl.format(
        "{}<S> {} <C> {} </C>{}", text.str.slice(done, start - done), term, "target", rest
    )
    parts = tags.with_columns(text=texts[tags["row"]]).select("row", part=part)
    shown = (
        parts.group_by("row", maintain_order=True)
        .agg("part")
        .with_columns(pl.col("part").list.join(""))
    )
    return pl.Series([None] * len(texts), dtype=pl.String).scatter(shown["row"], shown["part"])


def tag_rows(rows: pl.DataFrame, limits: Limits, style: TagStyle, source: Language) -> pl.DataFrame:
    """The finished rows, from rows that have their spans and a draw."""
    admitted = limits.admit(rows, rows["draw"].to_numpy())
    counts = rows["mined"].list.len().to_numpy()
    mining = admitted & ~rows["grounded"].to_numpy() & (counts > 0)
    firsts = np.cumsum(counts) - counts
    columns = firsts, counts, rows["length"].to_numpy(), rows["draw"].to_numpy()
    picked = [
        first + index
        for first, count, length, draw in zip(
            *(each[mining].tolist() for each in columns), strict=True
        )
        for index in _choose_mined(count, length, random.Random(draw))
    ]
    terms = flatten(rows["terms"])
    tags = pl.concat(
        [terms.filter(admitted[terms["row"].to_numpy()]), flatten(rows["mined"])[picked]]
    )
    tags = tags.sort("row", maintain_order=True)
    shown = show_tags(rows["source"], tags, style, source)
    return rows.with_columns(nest("tags", tags, len(rows)), tagged_source=shown).select(
        ROWS.names()
    )
