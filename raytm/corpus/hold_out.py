"""Hold out: the validation and test sets, from their own files and from the corpora."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from raytm.cluster.tasks import Task
from raytm.core.errors import InputError
from raytm.corpus.clean import normalise
from raytm.corpus.files.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.folder import PAIRS
from raytm.corpus.plan import Preparation
from raytm.corpus.read import as_hashed, read_batches
from raytm.corpus.rows.draws import draw, limit_for
from raytm.corpus.settings import Corpus, NamedFiles

DEFAULT_VALID = "held-out"
SENTENCE_HASHES = "source_hash", "target_hash"
_MOST_BY_DEFAULT, _SPARE = 1000, 5
Sets = dict[str, dict[str, pl.DataFrame]]
"""The pairs of each set, by `valid` or `test` and then by name."""
SetNames = dict[str, list[str]]


def _read_set(preparation: Preparation, kind: str, files: NamedFiles) -> pl.DataFrame:
    source, target, key = (
        preparation.settings.source,
        preparation.settings.target,
        f"{kind}/{files.name}",
    )
    if synthesis := preparation.stages.synthetic.get(key):
        paths = [shard_path(synthesis.pairs, shard) for shard in preparation.shards[key]]
        pairs = read_frames(paths, PAIRS.names())
    else:
        with as_hashed(files, preparation.stages.hashed(files)):
            pairs = pl.concat(read_batches(preparation.settings, files))
    pairs = normalise(pairs, source, target).filter(pl.col("source") != "", pl.col("target") != "")
    if pairs.is_empty():
        raise InputError(
            f"the set {files.name} has no pair with two sides.\nCheck its files and engine."
        )
    return pairs


def shares_a_sentence(pairs: pl.DataFrame) -> pl.Expr:
    """Whether a row's source or target is in `pairs`, ignoring case and spaces."""
    return pl.any_horizontal(pl.col(side).is_in(pairs[side].implode()) for side in SENTENCE_HASHES)


def find_candidates(pairs: pl.DataFrame, corpora: Sequence[Corpus], seed: int) -> pl.DataFrame:
    """The pairs with the lowest draws, and enough spare for those that other sets rule out."""
    count = _SPARE * (_MOST_BY_DEFAULT + sum(c.holdout.valid + c.holdout.test for c in corpora))
    pairs = pairs.with_columns(draw=draw(pairs["source_hash"], seed, "holdout"))
    return pairs.filter(pl.col("draw") < limit_for(pairs["draw"].unique().to_numpy(), count))


def _take(candidates: Sequence[Path], count: int, sets: Sets) -> pl.DataFrame:
    """Up to `count` clean pairs with different sources, none of them in a set so far."""
    taken = [~shares_a_sentence(pairs) for kind in sets.values() for pairs in kind.values()]
    chosen: list[pl.DataFrame] = []
    for path in candidates:
        pairs = pl.concat([*chosen, read_frame(path).filter(True, *taken)])
        chosen = [pairs.unique("draw", keep="first", maintain_order=True).sort("draw").head(count)]
    return chosen[0].drop("draw").sort("corpus", "line")


def _hold_out(
    sets: Sets, corpora: Sequence[Corpus], shards: Mapping[str, Sequence[Path]], clean: int
) -> None:
    """Add to `sets` what the corpora hold out, and a validation set if there is still none."""
    for corpus in corpora:
        # The test set comes first, so that asking for validation pairs too does not change it.
        for kind, count in ("test", corpus.holdout.test), ("valid", corpus.holdout.valid):
            if count:
                held = _take(shards[corpus.name], count, sets)
                if len(held) < count:
                    raise InputError(
                        f"{corpus.name} has only {len(held):,} clean pairs left for a {kind} set "
                        f"of {count:,}.\nLower its holdout.{kind}."
                    )
                sets[kind][corpus.name] = held
    if not sets["valid"]:
        every = [shard for corpus in shards.values() for shard in corpus]
        count = min(_MOST_BY_DEFAULT, max(1, clean // 100))
        sets["valid"][DEFAULT_VALID] = _take(every, count, sets)


def _write_sets(preparation: Preparation, clean: int) -> SetNames:
    stages = preparation.stages
    sets = {
        kind: {each.name: _read_set(preparation, kind, each) for each in given}
        for kind, given in preparation.settings.sets.items()
    }
    if corpora := stages.groups[0].corpora:
        candidates: dict[str, list[Path]] = {corpus.name: [] for corpus in corpora}
        for part, (corpus, _) in enumerate(preparation.parts(corpora)):
            candidates[corpus.name].append(shard_path(stages.split, f"candidates/{part}"))
        _hold_out(sets, corpora, candidates, clean)
    for kind, named in sets.items():
        for name, pairs in named.items():
            write_frame(pairs, shard_path(stages.split, f"{kind}/{name}"))
    return {kind: list(named) for kind, named in sets.items()}


def sets_task(preparation: Preparation, clean: int) -> Task:
    """The task that writes every set. The corpora that hold pairs out have `clean` pairs."""
    return Task(preparation.stages.split, "sets", _write_sets, preparation, clean)
