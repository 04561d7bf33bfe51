"""Choosing the spans that a row's tags cover."""

import random
from collections.abc import Sequence
from typing import Any

import polars as pl

from raytm.corpus.folder import ROWS, SPANS
from raytm.corpus.selection import Limits
from raytm.model.settings import TagStyle
from raytm.model.vocabulary import Tag, show_tags
from raytm.text.language import Language

Row = dict[str, Any]
"""A training row, or one of its spans, with the columns of the data folder."""


def choose_spans(row: Row, chance: random.Random) -> list[Row]:
    """Every glossary term of a row. If it has none, a few mined phrases: more in a long row."""
    if row["terms"]:
        return row["terms"]
    count = min(len(row["mined"]), chance.randint(1, min(5, 1 + row["length"] // 12)))
    return sorted(chance.sample(row["mined"], count), key=lambda span: span["start"])


def as_tags(spans: Sequence[Row]) -> list[Tag]:
    return [Tag(span["start"], span["end"], span["target"]) for span in spans]


def tag_rows(rows: pl.DataFrame, limits: Limits, style: TagStyle, source: Language) -> pl.DataFrame:
    """The finished rows, from rows that have their spans and a draw."""
    tags: list[list[Row]] = [[] for _ in range(len(rows))]
    shown: list[str | None] = [None] * len(rows)
    chosen = rows.with_row_index().filter(limits.admit(rows, rows["draw"].to_numpy()))
    for row in chosen.iter_rows(named=True):
        if spans := choose_spans(row, random.Random(row["draw"])):
            tags[row["index"]] = spans
            shown[row["index"]] = show_tags(row["source"], as_tags(spans), style, source)
    rows = rows.with_columns(
        tags=pl.Series(tags, dtype=SPANS), tagged_source=pl.Series(shown, dtype=pl.String)
    )
    return rows.select(ROWS.names())
