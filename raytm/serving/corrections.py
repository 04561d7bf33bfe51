"""Each owner's memory: the segments that they have corrected or approved on the page."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from raytm.formats.rows import Row
from raytm.memory.index import Index
from raytm.memory.memory import Memory
from raytm.serving.database import Database
from raytm.serving.glossaries import Languages
from raytm.serving.limits import MAX_CORRECTIONS, Refusal

_MEMORIES_KEPT = 16
_TABLES = """
CREATE TABLE IF NOT EXISTS corrections (
    owner TEXT, pair TEXT, document TEXT, unit TEXT, correction TEXT,
    UNIQUE (owner, pair, document, unit)
);
CREATE TABLE IF NOT EXISTS memories (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT, pair TEXT, size INTEGER,
    UNIQUE (owner, pair)
);
"""
_OWN = "FROM corrections WHERE owner = ? AND pair = ?"


class Correction(BaseModel):
    document: str
    unit: str
    status: Literal["edited", "approved"]
    date: AwareDatetime
    tagged: tuple[str, str]
    """The source and its translation, with a tag for each inline code."""
    plain: tuple[str, str]
    context: str = ""
    numbers: tuple[int, ...] = ()
    has_key: bool = False
    """Whether the unit's id is a key, and not only a place in its document."""

    def row(self) -> Row:
        return Row(
            0,
            *self.plain,
            tagged=None if self.tagged == self.plain else self.tagged,
            id=self.unit,
            context=self.context,
            numbers=self.numbers,
            date=self.date,
        )


class Corrections:
    def __init__(self, path: Path) -> None:
        self._transaction = Database(path, _TABLES).transaction
        # An edit makes a new revision, so nothing that is cached goes stale.
        self._built = lru_cache(_MEMORIES_KEPT)(self._build)

    def state(self, owner: str, pair: Languages) -> tuple[int, int]:
        """The memory's revision, and its number of corrections."""
        with self._transaction() as database:
            query = "SELECT revision, size FROM memories WHERE owner = ? AND pair = ?"
            return database.execute(query, (owner, ":".join(pair))).fetchone() or (0, 0)

    def of_document(self, owner: str, pair: Languages, document: str) -> dict[str, Correction]:
        """By their units' ids."""
        return {each.unit: each for each in self._read(owner, pair, "AND document = ?", document)}

    def save(self, owner: str, pair: Languages, new: Correction, replaces: str | None) -> None:
        """`replaces` is the translation that its author saw. Another person's is not undone."""
        key = owner, ":".join(pair), new.document, new.unit
        with self._editing(owner, pair) as database:
            query = f"SELECT correction {_OWN} AND document = ? AND unit = ?"
            for (stored,) in database.execute(query, key).fetchall():
                theirs = Correction.model_validate_json(stored).tagged[1]
                if theirs not in (replaces, new.tagged[1]):
                    raise Refusal(409, "Someone else has corrected this segment meanwhile.")
            query = "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?)"
            database.execute(query, (*key, new.model_dump_json()))

    def remove(self, owner: str, pair: Languages, document: str, unit: str) -> None:
        with self._editing(owner, pair) as database:
            query = f"DELETE {_OWN} AND document = ? AND unit = ?"
            database.execute(query, (owner, ":".join(pair), document, unit))

    def rows(self, owner: str, pair: Languages) -> list[Row]:
        """The oldest first. Where a source has no key, only its latest document's count."""
        corrections = sorted(self._read(owner, pair), key=lambda each: each.date)
        latest = {(each.plain[0], each.context): each.document for each in corrections}
        return [
            each.row()
            for each in corrections
            if each.has_key or each.document == latest[each.plain[0], each.context]
        ]

    def over(self, memory: Memory, owner: str, pair: Languages) -> Memory:
        """The server's memory with the owner's corrections."""
        revision, size = self.state(owner, pair)
        return self._built(memory, owner, pair, revision) if size else memory

    def _build(self, memory: Memory, owner: str, pair: Languages, revision: int) -> Memory:
        return memory.with_index(Index.of(self.rows(owner, pair), pair[1]))

    def _read(self, owner: str, pair: Languages, rest: str = "", *values: str) -> list[Correction]:
        with self._transaction() as database:
            query = f"SELECT correction {_OWN} {rest}"
            stored = database.execute(query, (owner, ":".join(pair), *values)).fetchall()
        return [Correction.model_validate_json(each) for (each,) in stored]

    @contextmanager
    def _editing(self, owner: str, pair: Languages) -> Iterator[Connection]:
        key = owner, ":".join(pair)
        with self._transaction(writing=True) as database:
            yield database
            (size,) = database.execute(f"SELECT count(*) {_OWN}", key).fetchone()
            if size > MAX_CORRECTIONS:
                raise Refusal(413, f"A memory may have {MAX_CORRECTIONS:,} corrections.")
            database.execute("INSERT OR REPLACE INTO memories VALUES (NULL, ?, ?, ?)", (*key, size))
