"""Tag: choose the rows and the spans to tag, and write the finished rows."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.errors import InputError
from raytm.corpus.cache import write_cache
from raytm.corpus.clean import with_hashes
from raytm.corpus.coverage import write_shard_coverage
from raytm.corpus.default_valid import DEFAULT_VALID
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.folder import PAIRS, REJECTED, ROWS
from raytm.corpus.hold_out import SetNames
from raytm.corpus.match import match_all
from raytm.corpus.measure import measure
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows.draws import draw, limit_for
from raytm.corpus.rows.held import overlaps
from raytm.corpus.rows.ranking import Draws, find_limits
from raytm.corpus.rows.spans import flatten, nest
from raytm.corpus.select import FLAGS, Limits, is_selected, read_annotated, read_flags
from raytm.corpus.settings import Corpus
from raytm.corpus.stream import Step, stream_shards
from raytm.languages.columns import WORD_PATTERN
from raytm.languages.language import Language
from raytm.model.settings import TagStyle
from raytm.model.vocabulary import Tag

Row = dict[str, Any]
"""A training row, or one of its spans, with the columns of the data folder."""


def repeat(pairs: pl.DataFrame, times: int, seed: int) -> pl.DataFrame:
    """The rows that these pairs become, each with a new draw for tagging."""
    return pl.concat(
        pairs.with_columns(draw=draw(pairs["pair_hash"], seed, f"tag {copy}"))
        for copy in range(times)
    )


def tagging_draws(rows: pl.DataFrame) -> Draws:
    draws, grounded, minable = (rows[name].to_numpy() for name in ("draw", *FLAGS))
    other = minable & ~grounded
    return {"grounded": draws[grounded], "other": draws[other], "rest": draws[~(grounded | other)]}


def count_tagged(share: float, sizes: dict[str, int]) -> dict[str, int]:
    """Tag at most `share` of all rows: those with glossary terms first, then mined ones."""
    room = int(share * sum(sizes.values()) + 1e-9)
    return {"grounded": room, "other": max(0, room - sizes["grounded"])}


def tagging_limits(rows: pl.DataFrame, share: float) -> Limits:
    """The limits of a set that one task holds."""
    draws = tagging_draws(rows)
    counts = count_tagged(share, {name: len(values) for name, values in draws.items()})
    return Limits(**{name: limit_for(draws[name], count) for name, count in counts.items()})


def _most_mined(length: Any) -> Any:
    """A long row has more mined phrases tagged. It takes a length or an array of them."""
    return np.minimum(5, 1 + length // 12)


def choose_spans(row: Row, chance: random.Random) -> list[Row]:
    """Every glossary term of a row or, if it has none, a few mined phrases."""
    if row["terms"]:
        return row["terms"]
    mined, wanted = row["mined"], chance.randint(1, int(_most_mined(row["length"])))
    return [mined[at] for at in sorted(chance.sample(range(len(mined)), min(len(mined), wanted)))]


def _choose_mined(rows: pl.DataFrame, mining: np.ndarray) -> pl.DataFrame:
    """A few mined phrases of each of these rows, as `choose_spans` draws them for one."""
    mined = flatten(rows["mined"])
    mined = mined.filter(mining[mined["row"].to_numpy()])
    row, most = mined["row"].to_numpy(), _most_mined(rows["length"].to_numpy()).astype(np.uint64)
    wanted = 1 + draw(rows["draw"], 0, "how many") % most
    order = draw(rows["draw"][row] + mined["start"].cast(pl.UInt64), 0, "which")
    ranks = np.empty(len(row), np.uint64)
    ranks[np.lexsort((order, row))] = np.arange(len(row)) - np.searchsorted(row, row)
    return mined.filter(ranks < wanted[row])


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
    mined = _choose_mined(rows, admitted & ~rows["grounded"].to_numpy())
    terms = flatten(rows["terms"])
    tags = pl.concat([terms.filter(admitted[terms["row"].to_numpy()]), mined])
    tags = tags.sort("row", maintain_order=True)
    shown = show_tags(rows["source"], tags, style, source)
    return rows.with_columns(nest("tags", tags, len(rows)), tagged_source=shown).select(
        ROWS.names()
    )


def _part_draws(
    preparation: Preparation, corpus: Corpus, shards: list[str], select: Limits
) -> Draws:
    pairs, seed = read_flags(preparation, shards), preparation.settings.seed
    pairs = pairs.filter(is_selected(pairs, select, seed))
    return tagging_draws(repeat(pairs, corpus.copies, seed))


def _reasons(
    preparation: Preparation, corpus: Corpus, pairs: pl.DataFrame, select: Limits
) -> pl.Expr:
    """Why each of a shard's kept pairs becomes no row after all. It is null for those that do."""
    settings, stages = preparation.settings, preparation.stages
    tests = {"not_selected": pl.Series(~is_selected(pairs, select, settings.seed))}
    if stages.mirrors_selection:
        valid = read_frame(stages.set_path("valid", DEFAULT_VALID))
        tests["in_valid"] = overlaps(with_hashes(pairs.select(*PAIRS)), valid)
        tests["near_copy"] = preparation.near_copies(corpus, pairs["source"], valid["source"])
    return pl.coalesce(pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())


def _tag_shard(
    preparation: Preparation,
    select: dict[str, Limits],
    tag: Limits,
    shard: str,
    pairs: pl.DataFrame,
) -> dict[str, int]:
    """Write a shard's rows and its rejected pairs, and count them."""
    settings, stages, data = preparation.settings, preparation.stages, preparation.stages.data
    corpus, group = preparation.corpus_of(shard), preparation.group_of(shard)
    pairs = pairs.with_columns(reason=_reasons(preparation, corpus, pairs, select[corpus.name]))
    earlier = read_frame(shard_path(group.split, f"rejected/{shard}"))
    rejected = pl.concat([earlier, pairs.drop_nulls("reason").select(*REJECTED)]).sort("line")
    is_unchanged = corpus.copies == 1 and len(rejected) == len(earlier)
    pairs = pairs.filter(pl.col("reason").is_null())
    repeated = repeat(pairs, corpus.copies, settings.seed)
    rows = tag_rows(repeated, tag, settings.tagging.style, settings.source)
    write_frame(rejected, shard_path(data, f"rejected/{shard}"))
    write_frame(rows, shard_path(data, f"train/{shard}"))
    cached = rows.hstack(repeated.select("source_ids", "target_ids"))
    write_cache(data, shard, cached, group.measured(shard) if is_unchanged else None)
    write_shard_coverage(stages, corpus, shard, pairs, rows)
    return {
        "cached_tags": 1,
        "kept": len(pairs),
        "grounded": int(pairs["grounded"].sum()),
        "rows": len(rows),
        "tagged": rows["tagged_source"].count(),
        **dict(rejected["reason"].value_counts(sort=True).iter_rows()),
    }


def _tag_set(preparation: Preparation, kind: str, name: str) -> None:
    """Write a test set as it is, and a validation set tagged like the training rows."""
    settings, stages = preparation.settings, preparation.stages
    pairs = read_frame(stages.set_path(kind, name)).select(*PAIRS, "pair_hash")
    if pairs.is_empty():
        raise InputError(
            "no pair is left to train and to validate on.\n"
            "Raise select.other, check that the corpora have the terms, or add `valid` files."
        )
    if kind == "valid" and settings.corpora:
        pairs = pairs.hstack([*measure(preparation, pairs), match_all(pairs, stages.glossary)])
        rows = repeat(pairs.with_columns(**FLAGS), 1, settings.seed)
        limits = tagging_limits(rows, settings.tagging.ceiling)
        pairs = tag_rows(rows, limits, settings.tagging.style, settings.source)
    else:
        pairs = pairs.select(*PAIRS)
    write_frame(pairs, shard_path(stages.data, f"{kind}/{name}"))


def tag_corpora(
    preparation: Preparation, select: dict[str, Limits], sets: SetNames, cluster: Cluster
) -> dict[str, dict[str, int]]:
    """Write the finished rows and sets. Returns each shard's counts."""
    settings, stages, tag = preparation.settings, preparation.stages, Limits()
    if parts := preparation.parts(settings.corpora):
        sources = [partial(_part_draws, preparation, c, part, select[c.name]) for c, part in parts]
        share = partial(count_tagged, settings.tagging.ceiling)
        tag = Limits(**find_limits(cluster, stages.choices, "choose tags", sources, share))
    set_tasks = [
        Task(stages.data, f"{kind}/{name}", _tag_set, preparation, kind, name)
        for kind, names in sets.items()
        for name in names
    ]
    run_tasks(cluster, "tag sets", set_tasks)
    data = preparation.by_shard(lambda corpus: stages.data)
    return stream_shards(
        cluster,
        partial(read_annotated, preparation),
        Step.of("tag", data, _tag_shard, preparation, select, tag),
    )
