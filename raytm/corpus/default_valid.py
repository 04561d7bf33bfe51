"""The validation set of a recipe that names none, which mirrors what training ends on.

It is drawn with the other sets, or else after selection by terms, if a corpus has that. The sets
of `split` cannot follow the glossary, or a new term would change the vocabulary.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.stages import Stage
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.folder import PAIRS
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows.held import Sets, take
from raytm.corpus.select import Limits, is_selected, read_flags
from raytm.corpus.settings import Corpus

DEFAULT_VALID = "held-out"
MOST_BY_DEFAULT = 1000
_SPARED = 20
"""A heavier corpus gives at most one pair in this many, since each is dear to it."""


def read_candidates(
    preparation: Preparation, stage: Stage, corpus: Corpus
) -> Iterator[pl.DataFrame]:
    for part, (owner, _) in enumerate(preparation.parts(preparation.stages.groups[0].corpora)):
        if owner == corpus:
            yield read_frame(shard_path(stage, f"candidates/{part}"))


def count_by_corpus(preparation: Preparation, counts: Sequence[int]) -> Counter[str]:
    """The sums of a count for each part of the first group."""
    sizes, parts = Counter[str](), preparation.parts(preparation.stages.groups[0].corpora)
    for (corpus, _), count in zip(parts, counts, strict=True):
        sizes[corpus.name] += count
    return sizes


def _corrected(preparation: Preparation) -> Sets:
    """The sources that one corpus corrects in another. To hold one out would undo that."""
    first = preparation.stages.groups[0]
    if not first.precedence.has_corrections:
        return {}
    pairs = pl.concat(
        part.select("source_hash", "pair_hash", authority=pl.lit(corpus.authority, pl.Float64))
        for corpus in first.corpora
        for part in read_candidates(preparation, first.split, corpus)
    )
    differ = pl.col("pair_hash", "authority").n_unique().over("source_hash") > 1
    return {"corrected": {"sources": pairs.filter(pl.all_horizontal(differ))}}


def default_set(
    preparation: Preparation, stage: Stage, sizes: Mapping[str, int], sets: Sets
) -> pl.DataFrame:
    """One pair in a hundred, from the candidates in `stage` of corpora that have these sizes."""
    first, weights = preparation.stages.groups[0], preparation.stages.mirrored
    pairs = sum(sizes[name] * min(1, weight) for name, weight in weights.items())
    count = min(MOST_BY_DEFAULT, max(1, int(pairs) // 100))
    lightest = min((weight for name, weight in weights.items() if sizes[name]), default=0)
    ruled_out, offers = sets | _corrected(preparation), []
    for corpus in (corpus for corpus in first.corpora if corpus.name in weights):
        weight = weights[corpus.name]
        most = count if weight == lightest else min(count, sizes[corpus.name] // _SPARED)
        offer = take(read_candidates(preparation, stage, corpus), most, ruled_out, "draw")
        # Its own test set has taken its lowest draws.
        has_given = corpus.holdout.test and not corpus.holdout.by
        used = sets["test"][corpus.name]["draw"].max() if has_given else 0
        place = (pl.col("draw").cast(pl.Float64) - float(used)) / weight  # type: ignore[arg-type]
        offers.append(offer.select(*PAIRS, "^.*_hash$", place=place))
    return take(offers, count, {}, "place")


def _write_selected_candidates(
    preparation: Preparation, part: int, shards: list[str], limits: Limits
) -> int:
    stages, pairs = preparation.stages, read_flags(preparation, shards)
    selected = pairs.filter(is_selected(pairs, limits, preparation.settings.seed))["pair_hash"]
    candidates = read_frame(shard_path(stages.split, f"candidates/{part}"))
    candidates = candidates.filter(pl.col("pair_hash").is_in(selected.implode()))
    write_frame(candidates, shard_path(stages.choices, f"candidates/{part}"))
    return len(selected)


def _write_default(preparation: Preparation, sizes: Mapping[str, int], tests: list[str]) -> None:
    stages = preparation.stages
    sets = {"test": {name: read_frame(stages.set_path("test", name)) for name in tests}}
    pairs = default_set(preparation, stages.choices, sizes, sets)
    write_frame(pairs, stages.set_path("valid", DEFAULT_VALID))


def hold_out_selected(
    preparation: Preparation, limits: Mapping[str, Limits], tests: list[str], cluster: Cluster
) -> None:
    """Draw the set from the pairs that `limits` select. `tag` then leaves them out of training."""
    stage, parts = (
        preparation.stages.choices,
        preparation.parts(preparation.stages.groups[0].corpora),
    )
    work = _write_selected_candidates
    tasks = [
        Task(stage, f"candidates {part}", work, preparation, part, shards, limits[corpus.name])
        for part, (corpus, shards) in enumerate(parts)
    ]
    sizes = count_by_corpus(preparation, run_tasks(cluster, "count the selected", tasks))
    run_tasks(cluster, "hold out", [Task(stage, "sets", _write_default, preparation, sizes, tests)])
