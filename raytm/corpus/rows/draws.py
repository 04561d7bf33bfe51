"""Random choices that depend on the seed and the row alone, never on shards or workers."""

import numpy as np
import polars as pl
import xxhash

EVERY = 2**63
"""A limit above every draw."""


def hash_texts(texts: pl.Series) -> pl.Series:
    return pl.Series(
        [*map(xxhash.xxh3_64_intdigest, texts.cast(pl.Binary).to_list())], dtype=pl.UInt64
    )


def draw(hashes: pl.Series, seed: int, purpose: str) -> np.ndarray:
    """A number for each row's hash. A row is chosen if its number is below a limit."""
    # SplitMix64's finaliser. Polars' own hash may change from one version to the next.
    mixed = hashes.to_numpy() ^ np.uint64(xxhash.xxh3_64_intdigest(f"{seed} {purpose}".encode()))
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> shift)) * np.uint64(factor)
    return (mixed ^ (mixed >> 31)) >> 1


def limit_for(draws: np.ndarray, count: int) -> int:
    """The limit that chooses `count` of these draws."""
    return int(np.partition(draws, count)[count]) if count < len(draws) else EVERY
