"""Match: find the glossary's terms in each pair. An edit redoes only the rows it may touch."""

from collections.abc import Mapping
from contextlib import suppress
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
from raytm.corpus.groups import Group
from raytm.corpus.plan import DataStages
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows.spans import flatten, mid_sentence, nest
from raytm.corpus.stream import Step
from raytm.glossary.columns import ColumnMatcher
from raytm.glossary.glossary import Glossary, collector_paused
from raytm.glossary.matching import Matcher
from raytm.languages.capitals import follow_capitals
from raytm.languages.columns import Memo, cut_out, map_where
from raytm.languages.language import Language
from raytm.model.folder import GLOSSARY_FILE


class TermFinder:
    """Finds the glossary's terms on both sides of pairs. A worker builds it once."""

    def __init__(self, glossary: Glossary) -> None:
        self._matcher = ColumnMatcher(glossary.matcher)
        self._language = Language.of(glossary.target)
        self._forms = Memo(self._follow_capitals, pl.String)

    def _follow_capitals(self, form: str, term: str, written: str, opens: bool) -> str:
        return follow_capitals(form, term, written, starts_sentence=opens, language=self._language)

    @collector_paused()
    def __call__(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """A span for each term, with its `row`.

        An inflected term has its dictionary form. Any other is spelt as the reference has it, but
        for a capital that only opens the sentence, so that tag and reference have the same pieces.
        """
        terms = self._matcher.ground(pairs["source"], pairs["target"])
        target = cut_out(pairs["target"], terms, "target_")
        at = (~terms["exact"] | (terms["target_start"] == 0)).arg_true()
        others = terms[at]
        written = cut_out(pairs["source"], others)
        forms = self._forms(others["form"], others["term"], written, others["start"] == 0)
        opening = others["exact"] & forms.str.contains(r"^\p{Lowercase}")
        lowered = map_where(target[at], opening, mid_sentence)
        target.scatter(at, lowered.zip_with(others["exact"], forms))
        return terms.with_columns(source="term", target=target).select("row", *SPAN.to_schema())


@lru_cache(1)
@collector_paused()
def _finder(snapshot: Path) -> TermFinder:
    return TermFinder(read_snapshot(snapshot))


def match_all(pairs: pl.DataFrame, snapshot: Path) -> pl.Series:
    """The column `terms` of tidy pairs."""
    return nest("terms", _finder(snapshot)(pairs), len(pairs))


@lru_cache(1)
@collector_paused()
def _changed_entries(snapshot: Path, earlier: Path) -> ColumnMatcher:
    """A matcher of the entries that differ between two snapshots."""
    new, old = read_snapshot(snapshot), read_snapshot.__wrapped__(earlier)
    changed = set(new) ^ set(old)
    # Of two entries with the same words the first wins, so a new order changes any of them.
    if [e for e in new if e not in changed] != [e for e in old if e not in changed]:
        changed |= set(new)
    return ColumnMatcher(Matcher(list(changed), Language.of(new.source), Language.of(new.target)))


def _match_again(pairs: pl.DataFrame, snapshot: Path, earlier: Stage, shard: str) -> pl.Series:
    known = flatten(read_frame(shard_path(earlier, shard))["terms"])
    changed = _changed_entries(snapshot, earlier.folder / GLOSSARY_FILE)
    rows = changed.match(pairs["source"])["row"].unique()
    found = _finder(snapshot)(pairs[rows])
    spans = [
        known.filter(~pl.col("row").is_in(rows.implode())),
        found.with_columns(rows[found["row"]]),
    ]
    return nest("terms", pl.concat(spans).sort("row", maintain_order=True), len(pairs))


def _match_shard(
    preparation: Preparation, latest: Mapping[Stage, Stage | None], shard: str, pairs: pl.DataFrame
) -> None:
    stage, snapshot, terms = preparation.group_of(shard).match, preparation.stages.glossary, None
    if earlier := latest[stage]:
        # The earlier matching only saves time.
        with suppress(Damaged):
            terms = _match_again(pairs, snapshot, earlier, shard)
    if terms is None:
        terms = match_all(pairs, snapshot)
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
