"""The glossaries that clients upload, kept in SQLite. Each holds a dictionary for each pair.

A dictionary's entries are one JSON value. In an owner's termbase, that value is NULL, and they are
rows of the table `terms`.
"""

import json
import sqlite3
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from raytm.glossary.domains import chosen_domains
from raytm.glossary.files import GlossaryFile
from raytm.glossary.glossary import Glossary, collector_paused
from raytm.languages.tags import same_language
from raytm.serving import term_rows
from raytm.serving.database import Database
from raytm.serving.limits import MAX_DICTIONARIES, MAX_ENTRIES, MAX_GLOSSARIES, Refusal

Languages = tuple[str, str]
Dictionaries = Mapping[Languages, Mapping[str, str]]
_MATCHERS_KEPT = 16
_DICTIONARY = "FROM dictionaries WHERE glossary = ? AND source = ? AND target = ?"
_REVISE = "INSERT OR REPLACE INTO dictionaries VALUES (NULL, ?, ?, ?, ?, ?)"
_TABLES = """
CREATE TABLE IF NOT EXISTS glossaries (id TEXT PRIMARY KEY, owner TEXT, name TEXT, created TEXT);
CREATE TABLE IF NOT EXISTS dictionaries (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    glossary TEXT REFERENCES glossaries ON DELETE CASCADE,
    source TEXT, target TEXT, size INTEGER, entries TEXT,
    UNIQUE (glossary, source, target)
);
CREATE TABLE IF NOT EXISTS termbases (
    owner TEXT, pair TEXT, glossary TEXT REFERENCES glossaries ON DELETE CASCADE,
    UNIQUE (owner, pair)
);
CREATE TABLE IF NOT EXISTS adopted (glossary TEXT REFERENCES glossaries ON DELETE CASCADE);
"""


@dataclass(frozen=True)
class StoredGlossary:
    id: str
    name: str
    created: str
    sizes: dict[Languages, int]
    """The number of entries in each dictionary."""


class GlossaryStore:
    """Replicas share the file, so every call reads it. An owner sees only their own glossaries."""

    def __init__(self, path: Path, domain: Sequence[str] = ()) -> None:
        self.database, self._domain = Database(path, _TABLES + term_rows.TABLE), domain
        self._transaction = self.database.transaction
        # An edit makes a new revision, so nothing that is cached goes stale.
        self._built = lru_cache(_MATCHERS_KEPT)(self._build)

    def create(self, owner: str, name: str, dictionaries: Dictionaries) -> StoredGlossary:
        with self._transaction(writing=True) as database:
            return _write(database, owner, add_glossary(database, owner, name), dictionaries)

    def all(self, owner: str) -> list[StoredGlossary]:
        with self._transaction() as database:
            return [_get(database, owner, each) for each in _ids(database, owner)]

    def get(self, owner: str, id: str) -> StoredGlossary:
        with self._transaction() as database:
            return _get(database, owner, id)

    def entries(self, owner: str, id: str, languages: Languages) -> dict[str, str]:
        with self._transaction() as database:
            return _entries(database, _get(database, owner, id), languages)

    def edit(
        self, owner: str, id: str, name: str | None, dictionaries: Dictionaries, merge: bool
    ) -> StoredGlossary:
        """Replace these dictionaries, or merge their entries into the stored ones."""
        with self._transaction(writing=True) as database:
            stored, changed = _get(database, owner, id), dict(dictionaries)
            for languages in changed.keys() & stored.sizes if merge else ():
                changed[languages] = {**_entries(database, stored, languages), **changed[languages]}
            renaming = "UPDATE glossaries SET name = ? WHERE id = ?"
            database.execute(renaming, (name or stored.name, id))
            return _write(database, owner, id, changed)

    def delete(self, owner: str, id: str, languages: Languages | None = None) -> None:
        """Delete a glossary, or one of its dictionaries."""
        with self._transaction(writing=True) as database:
            stored = _get(database, owner, id)
            if languages:
                revision = _revision(database, stored, languages)
                if _is_termbase(database, id, languages):
                    database.execute("DELETE FROM terms WHERE glossary = ?", [id])
                database.execute("DELETE FROM dictionaries WHERE revision = ?", [revision])
            else:
                database.execute("DELETE FROM glossaries WHERE id = ?", [id])

    def open(self, owner: str, id: str, source: str, target: str) -> Glossary:
        """The glossary's dictionary for a pair that is served, ready to match."""
        with self._transaction() as database:
            stored = _get(database, owner, id)
            fitting = (
                each for each in stored.sizes if all(map(same_language, each, (source, target)))
            )
            if not (languages := next(fitting, None)):
                raise Refusal(400, f"The glossary has no entries from {source} to {target}.")
            revision = _revision(database, stored, languages)
        try:
            return self._built(revision, source, target)
        except LookupError:
            # It was edited just now.
            return self.open(owner, id, source, target)

    def _build(self, revision: int, source: str, target: str) -> Glossary:
        with self._transaction() as database, collector_paused():
            id, entries = _stored(database, revision)
            rows = [] if entries else [row.row() for row in term_rows.select(database, id)]
        if not rows:
            return Glossary(json.loads(entries or "{}"), source, target)
        glossary = Glossary.from_rows([(GlossaryFile(path=Path(id)), rows)], source, target)
        return glossary.within(self._domain, optional=chosen_domains(self._domain))


def add_glossary(database: sqlite3.Connection, owner: str, name: str) -> str:
    """Returns its id."""
    if len(_ids(database, owner)) >= MAX_GLOSSARIES:
        raise Refusal(456, f"You have {MAX_GLOSSARIES:,} glossaries. Delete one first.")
    row = str(uuid.uuid4()), owner, name, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    database.execute("INSERT INTO glossaries VALUES (?, ?, ?, ?)", row)
    return row[0]


def note_changed_rows(database: sqlite3.Connection, id: str, languages: Languages) -> int:
    """Give a termbase a new revision. Returns its number of rows."""
    (size,) = database.execute("SELECT count(*) FROM terms WHERE glossary = ?", [id]).fetchone()
    database.execute(_REVISE, (id, *languages, size, None))
    return size


def _is_termbase(database: sqlite3.Connection, id: str, languages: Languages) -> bool:
    query = f"SELECT 1 {_DICTIONARY} AND entries IS NULL"
    return bool(database.execute(query, (id, *languages)).fetchone())


def _ids(database: sqlite3.Connection, owner: str) -> Sequence[str]:
    query = "SELECT id FROM glossaries WHERE owner = ? ORDER BY created"
    return [id for (id,) in database.execute(query, [owner])]


def _get(database: sqlite3.Connection, owner: str, id: str) -> StoredGlossary:
    query = "SELECT name, created FROM glossaries WHERE id = ? AND owner = ?"
    if not (row := database.execute(query, (id, owner)).fetchone()):
        raise Refusal(404, "There is no such glossary.")
    query = "SELECT source, target, size FROM dictionaries WHERE glossary = ? ORDER BY revision"
    sizes = {(source, target): size for source, target, size in database.execute(query, [id])}
    return StoredGlossary(id, row[0], row[1], sizes)


def _revision(database: sqlite3.Connection, stored: StoredGlossary, languages: Languages) -> int:
    if languages not in stored.sizes:
        raise Refusal(404, "The glossary has no dictionary from {} to {}.".format(*languages))
    query = f"SELECT revision {_DICTIONARY}"
    return database.execute(query, (stored.id, *languages)).fetchone()[0]


def _stored(database: sqlite3.Connection, revision: int) -> tuple[str, str | None]:
    query = "SELECT glossary, entries FROM dictionaries WHERE revision = ?"
    return database.execute(query, [revision]).fetchall()[0]


def read_dictionary(database: sqlite3.Connection, revision: int) -> dict[str, str]:
    id, entries = _stored(database, revision)
    return json.loads(entries) if entries else term_rows.as_entries(term_rows.select(database, id))


def _entries(
    database: sqlite3.Connection, stored: StoredGlossary, languages: Languages
) -> dict[str, str]:
    return read_dictionary(database, _revision(database, stored, languages))


def _write(
    database: sqlite3.Connection, owner: str, id: str, dictionaries: Dictionaries
) -> StoredGlossary:
    for languages, entries in dictionaries.items():
        if len(entries) > MAX_ENTRIES:
            raise Refusal(413, f"A dictionary may have {MAX_ENTRIES:,} entries.")
        if _is_termbase(database, id, languages):
            term_rows.set_entries(database, id, entries)
            note_changed_rows(database, id, languages)
        else:
            written = json.dumps(entries, ensure_ascii=False)
            database.execute(_REVISE, (id, *languages, len(entries), written))
    stored = _get(database, owner, id)
    if len(stored.sizes) > MAX_DICTIONARIES:
        raise Refusal(413, f"A glossary may have {MAX_DICTIONARIES} dictionaries.")
    return stored
