"""A user's own filter: a function in a Python file."""

import runpy
from collections.abc import Callable, Iterable
from functools import lru_cache

import polars as pl

from raytm.core.errors import InputError
from raytm.corpus.filters.settings import CustomFilter


@lru_cache(16)
def _load(
    path: str, function: str, version: bytes
) -> Callable[[pl.Series, pl.Series], Iterable[float]]:
    """A worker outlives a run, so the file's content is its `version`."""
    names = runpy.run_path(path)
    if function not in names:
        raise NameError("the file has no such function")
    return names[function]


def custom_scores(custom: CustomFilter, pairs: pl.DataFrame) -> pl.Series:
    try:
        function = _load(str(custom.path), custom.function, custom.path.read_bytes())
        scores = pl.Series(
            custom.function, function(pairs["source"], pairs["target"]), strict=False
        )
        if len(scores) != len(pairs):
            raise ValueError(f"it gave {len(scores):,} scores for {len(pairs):,} pairs")
        return scores.cast(pl.Float32)
    except Exception as error:
        raise InputError(
            f"{custom.path}: the filter {custom.function} failed: "
            f"{type(error).__name__}: {error}.\n"
            "It is given two Polars Series, the sources and the targets, and must return "
            "a number or a bool for each pair."
        ) from None
