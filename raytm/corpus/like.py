"""Like: keep those pairs of a corpus that are most like a sample of a domain."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.errors import InputError
from raytm.corpus.files.readers import read_pairs
from raytm.corpus.files.shards import in_parts, read_frame, shard_path, write_frame
from raytm.corpus.filters.scoring import judge
from raytm.corpus.groups import LikeSelection
from raytm.corpus.plan import DataSettings
from raytm.corpus.read import as_hashed
from raytm.corpus.rows.draws import draw, hash_texts
from raytm.corpus.rows.likeness import LanguageModels
from raytm.corpus.rows.ranking import Draws, find_limits
from raytm.corpus.stream import Step, stream_shards
from raytm.languages.columns import tidy_column

_COUNTED_PAIRS, _COUNTED_SHARDS = 50_000, 25


def _sample(batches: Iterable[pl.DataFrame], seed: int) -> pl.DataFrame:
    """The different pairs with the lowest draws."""
    chosen: list[pl.DataFrame] = []
    for pairs in batches:
        pairs = pairs.with_columns(draw=draw(pairs["pair_hash"], seed, "count"))
        chosen = [pl.concat([*chosen, pairs]).unique("draw").sort("draw").head(_COUNTED_PAIRS)]
    return chosen[0] if chosen else pl.DataFrame()


def _read_domain(settings: DataSettings, like: LikeSelection) -> Iterator[pl.DataFrame]:
    pairs = read_pairs(like.domain, *like.domain.written_in(settings.source, settings.target))
    while rows := list(islice(pairs, settings.shard_pairs)):
        raw = pl.DataFrame(rows, ["line", "source", "target"], orient="row")
        texts = pl.DataFrame({side: tidy_column(raw[side], of) for side, of in like.sides.items()})
        texts = texts.filter(pl.all_horizontal(pl.all() != ""))
        joined = texts.select(pl.concat_str(pl.all(), separator="\t")).to_series()
        yield texts.with_columns(pair_hash=hash_texts(joined))


def _read(like: LikeSelection, shard: str) -> pl.DataFrame:
    return judge(read_frame(shard_path(like.before, shard)), like.thresholds)


def _usable(like: LikeSelection, shard: str) -> pl.DataFrame:
    rows = _read(like, shard).filter(pl.col("reason").is_null())
    return rows.select("line", "pair_hash", *like.sides)


def _learn(settings: DataSettings, like: LikeSelection, shards: Sequence[str]) -> None:
    with as_hashed(like.domain, like.hashed):
        domain = _sample(_read_domain(settings, like), settings.seed)
    if domain.is_empty():
        files = " and ".join(str(file.path) for file in like.hashed)
        raise InputError(f"select.like finds no text in {files}.\nCheck its path and columns.")
    spread = shards[:: 1 + len(shards) // _COUNTED_SHARDS]
    corpus = _sample(map(partial(_usable, like), spread), settings.seed)
    models = LanguageModels.learn(domain, corpus, like.sides)
    write_frame(models.counts, shard_path(like.stage, "counts"))
    write_frame(models.counted, shard_path(like.stage, "counted"))


def _rank(like: LikeSelection, seed: int, shards: Sequence[str]) -> Draws:
    """Write each shard's draws, and return those of the part's different pairs."""
    models = LanguageModels(*(read_frame(shard_path(like.stage, n)) for n in ("counts", "counted")))
    ranked = []
    for shard in shards:
        pairs = _usable(like, shard)
        ranked.append(pairs.select("line").with_columns(draw=models.draws(pairs, like.sides, seed)))
        write_frame(ranked[-1], shard_path(like.stage, f"ranks/{shard}"))
    return {"like": pl.concat(ranked)["draw"].unique().to_numpy()}


def _leave_out(like: LikeSelection, limit: int, shard: str, rows: pl.DataFrame) -> None:
    unlike = read_frame(shard_path(like.stage, f"ranks/{shard}")).filter(pl.col("draw") >= limit)
    reason = pl.when(pl.col("line").is_in(unlike["line"].implode())).then(pl.lit("not_selected"))
    write_frame(rows.with_columns(pl.coalesce("reason", reason)), shard_path(like.stage, shard))


def select_like(
    settings: DataSettings, like: LikeSelection, shards: list[str], cluster: Cluster
) -> None:
    """Write the shards again, with a reason for each pair that is not among the best."""
    run_tasks(cluster, "count words", [Task(like.stage, "counts", _learn, settings, like, shards)])
    sources = [partial(_rank, like, settings.seed, part) for part in in_parts(shards)]
    limits = find_limits(cluster, like.stage, "rank", sources, lambda sizes: {"like": like.pairs})
    stream_shards(
        cluster,
        partial(_read, like),
        Step.of("like", dict.fromkeys(shards, like.stage), _leave_out, like, limits["like"]),
    )
