"""The glossaries that clients upload, kept in SQLite. Each holds a dictionary for each pair."""

import json
import sqlite3
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from raytm.core.errors import InputError
from raytm.glossary.glossary import Glossary
from raytm.languages.tags import same_language
from raytm.serving.limits import MAX_DICTIONARIES, MAX_ENTRIES, MAX_GLOSSARIES, Refusal

Languages = tuple[str, str]
Dictionaries = Mapping[Languages, Mapping[str, str]]
_MATCHERS_KEPT = 16
_TABLES = """
CREATE TABLE IF NOT EXISTS glossaries (id TEXT PRIMARY KEY, owner TEXT, name TEXT, created TEXT);
CREATE TABLE IF NOT EXISTS dictionaries (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    glossary TEXT REFERENCES glossaries ON DELETE CASCADE,
    source TEXT, target TEXT, size INTEGER, entries TEXT,
    UNIQUE (glossary, source, target)
);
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

    def __init__(self, path: Path) -> None:
        self._path = path
        # An edit makes a new revision, so nothing that is cached goes stale.
        self._built = lru_cache(_MATCHERS_KEPT)(self._build)
        try:
            with self._transaction() as database:
                database.executescript(_TABLES)
        except sqlite3.Error as error:
            raise InputError(
                f"{path} cannot be used: {error}.\nRestore it, or give another --state folder."
            ) from None

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield database

    def create(self, owner: str, name: str, dictionaries: Dictionaries) -> StoredGlossary:
        row = str(uuid.uuid4()), owner, name, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        with self._transaction(writing=True) as database:
            if len(_ids(database, owner)) >= MAX_GLOSSARIES:
                raise Refusal(456, f"You have {MAX_GLOSSARIES:,} glossaries. Delete one first.")
            database.execute("INSERT INTO glossaries VALUES (?, ?, ?, ?)", row)
            return _write(database, owner, row[0], dictionaries)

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
        with self._transaction() as database:
            entries = _read(database, revision)
        return Glossary(entries, source, target)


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
    query = "SELECT revision FROM dictionaries WHERE glossary = ? AND source = ? AND target = ?"
    return database.execute(query, (stored.id, *languages)).fetchone()[0]


def _read(database: sqlite3.Connection, revision: int) -> dict[str, str]:
    rows = database.execute("SELECT entries FROM dictionaries WHERE revision = ?", [revision])
    return json.loads(rows.fetchall()[0][0])


def _entries(
    database: sqlite3.Connection, stored: StoredGlossary, languages: Languages
) -> dict[str, str]:
    return _read(database, _revision(database, stored, languages))


def _write(
    database: sqlite3.Connection, owner: str, id: str, dictionaries: Dictionaries
) -> StoredGlossary:
    for languages, entries in dictionaries.items():
        if len(entries) > MAX_ENTRIES:
            raise Refusal(413, f"A dictionary may have {MAX_ENTRIES:,} entries.")
        row = id, *languages, len(entries), json.dumps(entries, ensure_ascii=False)
        database.execute("INSERT OR REPLACE INTO dictionaries VALUES (NULL, ?, ?, ?, ?, ?)", row)
    stored = _get(database, owner, id)
    if len(stored.sizes) > MAX_DICTIONARIES:
        raise Refusal(413, f"A glossary may have {MAX_DICTIONARIES} dictionaries.")
    return stored
