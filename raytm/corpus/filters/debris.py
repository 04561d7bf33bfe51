"""Pairs that are no text, or that mending left damaged."""

import numpy as np
import polars as pl

from raytm.corpus.filters.mending import MOJIBAKE
from raytm.corpus.filters.words import Batch

_HTML = r"""</[A-Za-z]\w*>|\w=["'][^"'<>]*["'] ?/?>|&(?:[a-z]{2,6}|#\d+|#x[\da-fA-F]+);"""


def wordless_sides(batch: Batch) -> np.ndarray:
    source, target = (texts.str.contains(r"[\p{L}\d]").to_numpy() for texts in batch.texts)
    return 2 - source.astype(int) - target


def damaged_characters(batch: Batch) -> np.ndarray:
    source, target = (texts.str.count_matches(f"\ufffd|{MOJIBAKE}") for texts in batch.texts)
    return (source + target).to_numpy()


def stray_markup(batch: Batch) -> np.ndarray:
    """How many more pieces of HTML one side has than the other."""
    source, target = (texts.str.count_matches(_HTML).cast(pl.Int32) for texts in batch.texts)
    return (source - target).abs().to_numpy()
