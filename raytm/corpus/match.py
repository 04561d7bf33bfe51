"""Match: find the glossary's terms in each pair. An edit redoes only the rows it may touch."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import polars as pl

from raytm.core.errors import Damaged
from raytm.core.records import read_note
from raytm.core.stages import Stage
from raytm.core.storage import copy_file, write_json
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.files.snapshot import read_snapshot
from raytm.corpus.folder import SPAN
from raytm.corpus.plan import DataStages, Group, Preparation
from raytm.corpus.rows.spans import flatten, mid_sentence, nest
from raytm.corpus.stream import Step
from raytm.glossary.entries import Found, Match
from raytm.glossary.glossary import Glossary
from raytm.glossary.sieve import Sieve
from raytm.languages.capitals import follow_capitals
from raytm.languages.language import Language
from raytm.model.folder import GLOSSARY_FILE

_Span = tuple[str, str, int, int, int, int]
_FLAT = pl.Schema([("row", pl.UInt32), *SPAN.to_schema().items()])


def _term_span(source: str, target: str, match: Match, found: Found, language: Language) -> _Span:
    written, entry = source[match.start : match.end], match.entry
    form = follow_capitals(
        found.form, entry.source, written, starts_sentence=match.start == 0, language=language
    )
    if not found.inflected:
        # The reference's own spelling, so that the tag and the reference have the same pieces.
        used = target[found.start : found.end]
        form = mid_sentence(used) if found.start == 0 and form[0].islower() else used
    return entry.source, form, match.start, match.end, found.start, found.end


def find_terms(
    pairs: pl.DataFrame, glossary: Glossary, rows: Sequence[int], earlier: pl.Series | None = None
) -> pl.Series:
    """The glossary terms on both sides of these rows. The other rows have their `earlier` ones.

    An inflected term has its dictionary form.
    """
    language, chosen = Language.of(glossary.target), pairs.select("source", "target")[list(rows)]
    found = [
        (row, *_term_span(source, target, *term, language))
        for row, (source, target) in zip(rows, chosen.iter_rows(), strict=True)
        for term in glossary.matcher.ground(source, target)
    ]
    spans = pl.DataFrame(found, _FLAT, orient="row")
    if earlier is not None:
        same = flatten(earlier).filter(
            ~pl.col("row").is_in(pl.Series(rows, dtype=pl.UInt32).implode())
        )
        spans = pl.concat([spans, same]).sort("row", maintain_order=True)
    return nest("terms", spans, len(pairs))


@lru_cache(1)
def _sieve(snapshot: Path, earlier: Path | None) -> Sieve:
    """For the entries that differ between two snapshots."""
    new = read_snapshot(snapshot)
    old = read_snapshot.__wrapped__(earlier).entries if earlier else ()
    changed = set(new) ^ set(old)
    # Of two entries with the same words the first wins, so a new order changes any of them.
    if [e for e in new if e not in changed] != [e for e in old if e not in changed]:
        changed |= set(new)
    return Sieve(changed, Language.of(new.source))


def match_all(pairs: pl.DataFrame, snapshot: Path) -> pl.Series:
    return find_terms(pairs, read_snapshot(snapshot), range(len(pairs)))


def _match_shard(
    preparation: Preparation, latest: Mapping[Stage, Stage | None], shard: str, pairs: pl.DataFrame
) -> None:
    stage, snapshot = preparation.group_of(shard).match, preparation.stages.glossary
    earlier = latest[stage]
    try:
        sieve = _sieve(snapshot, earlier and earlier.folder / GLOSSARY_FILE)
        known = read_frame(shard_path(earlier, shard))["terms"] if earlier else None
    except Damaged:
        # The earlier matching only saves time.
        sieve, known = _sieve(snapshot, None), None
    rows = sieve.rows(pairs["source"])
    terms = find_terms(pairs, read_snapshot(snapshot), rows, known)
    write_frame(terms.to_frame(), shard_path(stage, shard))


def _begin_matching(stages: DataStages, group: Group) -> Stage | None:
    """Note this matching, and return the latest finished one of the same pairs."""
    # Another morphology's matches are no start.
    note = group.split.folder / ("-".join(map(str, ["matched", *stages.morphology])) + ".json")
    names = read_note(list[str], note) or []
    if not group.match.done:
        copy_file(stages.glossary, group.match.folder / GLOSSARY_FILE)
        write_json(note, list(dict.fromkeys([group.match.fingerprint, *names]))[:10])
    others = (Stage(group.match.folder.with_name(name)) for name in names)
    return next((stage for stage in others if stage != group.match and stage.done), None)


def matching_step(preparation: Preparation) -> Step:
    stages = preparation.stages
    latest = {group.match: _begin_matching(stages, group) for group in stages.groups}
    matches = preparation.by_shard(lambda corpus: stages.group_of(corpus).match)
    return Step.of("match", matches, _match_shard, preparation, latest)
