"""Hold out: the validation and test sets, from their own files and from the corpora."""

from collections.abc import Mapping, Sequence

import polars as pl

from raytm.cluster.tasks import Task
from raytm.core.errors import InputError
from raytm.corpus.clean import normalise
from raytm.corpus.default_valid import DEFAULT_VALID, MOST_BY_DEFAULT, default_set, read_candidates
from raytm.corpus.files.shards import read_frames, shard_path, write_frame
from raytm.corpus.filters.mending import mend
from raytm.corpus.folder import PAIRS
from raytm.corpus.preparation import Preparation
from raytm.corpus.read import as_hashed, read_batches
from raytm.corpus.rows.held import Sets, take
from raytm.corpus.settings import Corpus, NamedFiles

_SPARE = 5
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
    # The validation loss is taken on the text itself, while a test set goes through translation.
    pairs = mend(pairs) if kind == "valid" and preparation.mends else pairs
    pairs = normalise(pairs, source, target).filter(pl.col("source") != "", pl.col("target") != "")
    if pairs.is_empty():
        raise InputError(
            f"the set {files.name} has no pair with two sides.\nCheck its files and engine."
        )
    return pairs


def count_candidates(corpora: Sequence[Corpus]) -> int:
    """How many pairs each part offers, with enough spare for those that other sets rule out."""
    return _SPARE * (MOST_BY_DEFAULT + sum(c.holdout.valid + c.holdout.test for c in corpora))


def _hold_out(preparation: Preparation, corpus: Corpus, sets: Sets) -> None:
    """Add to `sets` what the corpus holds out."""
    order = "document_draw" if corpus.holdout.by else "draw"
    # The test set comes first, so that asking for validation pairs too does not change it.
    for kind, count in ("test", corpus.holdout.test), ("valid", corpus.holdout.valid):
        if count:
            candidates = read_candidates(preparation, preparation.stages.split, corpus)
            held = take(candidates, count, sets, order)
            if len(held) < count:
                raise InputError(
                    f"{corpus.name} has only {len(held):,} clean pairs left for a {kind} set "
                    f"of {count:,}.\nLower its holdout.{kind}."
                )
            sets[kind][corpus.name] = held


def _write_sets(preparation: Preparation, clean: Mapping[str, int]) -> SetNames:
    stages = preparation.stages
    sets = {
        kind: {each.name: _read_set(preparation, kind, each) for each in given}
        for kind, given in preparation.settings.sets.items()
    }
    for corpus in stages.groups[0].corpora:
        _hold_out(preparation, corpus, sets)
    if stages.mirrored and not stages.mirrors_selection:
        sets["valid"][DEFAULT_VALID] = default_set(preparation, stages.split, clean, sets)
    for kind, named in sets.items():
        for name, pairs in named.items():
            write_frame(pairs, stages.set_path(kind, name))
    return {kind: list(named) for kind, named in sets.items()}


def sets_task(preparation: Preparation, clean: Mapping[str, int]) -> Task:
    """The task that writes the sets. `clean` counts each corpus's clean pairs."""
    return Task(preparation.stages.split, "sets", _write_sets, preparation, clean)
