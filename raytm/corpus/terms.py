"""Matching a glossary against the shards. Only the rows that its changes may touch are redone."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import polars as pl

from raytm.cluster.tasks import Task
from raytm.core.stages import Stage
from raytm.core.storage import copy_file, read_json, write_json
from raytm.corpus.annotation import find_terms
from raytm.corpus.plan import Group
from raytm.corpus.shards import read_frame, shard_path, write_frame
from raytm.corpus.snapshot import read_snapshot
from raytm.glossary.glossary import Glossary
from raytm.glossary.sieve import Sieve
from raytm.languages.language import Language
from raytm.model.folder import GLOSSARY_FILE


@lru_cache(1)
def _sieve(snapshot: Path, earlier: Path | None) -> Sieve:
    """For the entries that differ between two snapshots."""
    new = read_snapshot(snapshot)
    old = Glossary.from_json(earlier.read_text(encoding="utf-8")).entries if earlier else ()
    changed = set(new) ^ set(old)
    # Of two entries with the same words the first wins, so a new order changes any of them.
    if [e for e in new if e not in changed] != [e for e in old if e not in changed]:
        changed |= set(new)
    return Sieve(changed, Language.of(new.source))


def match_all(pairs: pl.DataFrame, snapshot: Path) -> pl.Series:
    return find_terms(pairs, read_snapshot(snapshot), range(len(pairs)))


def _match(group: Group, shard: str, snapshot: Path, earlier: Stage | None) -> None:
    pairs = read_frame(shard_path(group.split, f"kept/{shard}"), ["source", "target"])
    rows = _sieve(snapshot, earlier and earlier.folder / GLOSSARY_FILE).rows(pairs["source"])
    known = read_frame(shard_path(earlier, shard))["terms"] if earlier else None
    terms = find_terms(pairs, read_snapshot(snapshot), rows, known)
    write_frame(terms.to_frame(), shard_path(group.match, shard))


def plan_matching(group: Group, shards: Sequence[str], snapshot: Path) -> list[Task]:
    """The tasks, which start from the latest finished matching of the same pairs."""
    note = group.split.folder / "matched.json"
    names: list[str] = read_json(note) if note.exists() else []
    others = (Stage(group.match.folder.with_name(name)) for name in names)
    earlier = next((stage for stage in others if stage.done), None)
    if not group.match.done:
        copy_file(snapshot, group.match.folder / GLOSSARY_FILE)
        write_json(note, list(dict.fromkeys([group.match.fingerprint, *names]))[:10])
    return [Task(group.match, shard, _match, group, shard, snapshot, earlier) for shard in shards]
