"""Validation and test sets, and keeping their sentences out of training."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from raytm.core.errors import InputError
from raytm.corpus.cleaning import normalise
from raytm.corpus.draws import draw, limit_for
from raytm.corpus.settings import Corpus
from raytm.corpus.shards import read_frame
from raytm.languages.language import Language

DEFAULT_VALID = "held-out"
_MOST_BY_DEFAULT, _SPARE = 1000, 5
Sets = dict[str, dict[str, pl.DataFrame]]
"""The pairs of each set, by `valid` or `test` and then by name."""


def tidy_set(name: str, pairs: pl.DataFrame, source: Language, target: Language) -> pl.DataFrame:
    pairs = normalise(pairs, source, target).filter(pl.col("source") != "", pl.col("target") != "")
    if pairs.is_empty():
        raise InputError(f"the set {name} has no pair with two sides.\nCheck its files and engine.")
    return pairs


def shares_a_sentence(pairs: pl.DataFrame) -> pl.Expr:
    """Whether a row's source or target is in `pairs`, ignoring case and spaces."""
    sides = ("source_hash", "target_hash")
    return pl.any_horizontal(pl.col(side).is_in(pairs[side].implode()) for side in sides)


def find_candidates(pairs: pl.DataFrame, corpora: Sequence[Corpus], seed: int) -> pl.DataFrame:
    """The pairs with the lowest draws, and enough spare for those that other sets rule out."""
    count = _SPARE * (_MOST_BY_DEFAULT + sum(c.holdout.valid + c.holdout.test for c in corpora))
    pairs = pairs.with_columns(draw=draw(pairs["source_hash"], seed, "holdout"))
    return pairs.filter(pl.col("draw") < limit_for(pairs["draw"].unique().to_numpy(), count))


def _hold_out(candidates: Sequence[Path], count: int, sets: Sets) -> pl.DataFrame:
    """Up to `count` clean pairs with different sources, none of them in a set so far."""
    taken = [~shares_a_sentence(pairs) for kind in sets.values() for pairs in kind.values()]
    chosen: list[pl.DataFrame] = []
    for path in candidates:
        pairs = pl.concat([*chosen, read_frame(path).filter(True, *taken)])
        chosen = [pairs.unique("draw", keep="first", maintain_order=True).sort("draw").head(count)]
    return chosen[0].drop("draw").sort("corpus", "line")


def hold_out(
    sets: Sets, corpora: Sequence[Corpus], shards: Mapping[str, Sequence[Path]], clean: int
) -> None:
    """Add to `sets` what the corpora hold out, and a validation set if there is still none."""
    for corpus in corpora:
        # The test set comes first, so that asking for validation pairs too does not change it.
        for kind, count in ("test", corpus.holdout.test), ("valid", corpus.holdout.valid):
            if count:
                held = _hold_out(shards[corpus.name], count, sets)
                if len(held) < count:
                    raise InputError(
                        f"{corpus.name} has only {len(held):,} clean pairs left for a {kind} set "
                        f"of {count:,}.\nLower its holdout.{kind}."
                    )
                sets[kind][corpus.name] = held
    if not sets["valid"]:
        every = [shard for corpus in shards.values() for shard in corpus]
        count = min(_MOST_BY_DEFAULT, max(1, clean // 100))
        sets["valid"][DEFAULT_VALID] = _hold_out(every, count, sets)
