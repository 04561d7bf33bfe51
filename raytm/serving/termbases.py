"""An owner's own terms for each pair: a glossary whose id lasts, and that is edited row by row."""

import heapq
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from operator import attrgetter
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from raytm.glossary.entries import Entry
from raytm.glossary.glossary import Glossary, collector_paused
from raytm.glossary.merging import key_of, rows_of
from raytm.languages.language import Language
from raytm.serving import term_rows
from raytm.serving.glossaries import (
    GlossaryStore,
    Languages,
    add_glossary,
    note_changed_rows,
    read_dictionary,
)
from raytm.serving.limits import MAX_ENTRIES, Refusal
from raytm.serving.term_rows import TermRow, fold

Rivals = Literal["ask", "replace", "keep"]
"""What becomes of the other targets that a source term has already."""
Column = Literal["source", "target", "status"]
Whose = Literal["all", "own", "server"]
# An earlier page kept its terms in an ordinary glossary of this name, one for each browser.
_OLD_NAME = "From the page"
_NAMED_RIVALS = 3
_SEARCH = "AND (instr(folded_source, ?) OR instr(folded_target, ?))"
_ORDERS = {
    "source": ("folded_source", "folded_target"),
    "target": ("folded_target", "folded_source"),
    "status": ("status", "folded_source"),
}


class Termbase(NamedTuple):
    id: str
    size: int
    revision: int


class _Listed(NamedTuple):
    folded_source: str
    folded_target: str
    status: str
    row: TermRow
    is_own: bool

    @classmethod
    def of(cls, row: TermRow, is_own: bool) -> "_Listed":
        return cls(fold(row.source), fold(row.target), row.status, row, is_own)


class Termbases:
    def __init__(self, glossaries: GlossaryStore) -> None:
        self._transaction = glossaries.database.transaction
        self._listed = WeakKeyDictionary[Glossary, dict[Column, list[_Listed]]]()

    def find(self, owner: str, pair: Languages) -> Termbase | None:
        with self._transaction() as database:
            return _find(database, owner, pair)

    def rows(self, owner: str, pair: Languages) -> list[TermRow]:
        with self._transaction() as database:
            found = _find(database, owner, pair)
            return term_rows.select(database, found.id) if found else []

    def add(self, owner: str, pair: Languages, rows: Sequence[TermRow], rivals: Rivals) -> None:
        with self._editing(owner, pair) as (database, id):
            _settle_rivals(database, id, rows, rivals, Language.of(pair[0]))
            term_rows.insert(database, id, rows)

    def change(
        self, owner: str, pair: Languages, old: TermRow, new: TermRow, rivals: Rivals
    ) -> None:
        with self._editing(owner, pair) as (database, id):
            # A request may come twice, if its first answer was lost.
            if not (
                term_rows.update(database, id, old, new) or term_rows.update(database, id, new, new)
            ):
                raise Refusal(410, f"Someone else has changed or removed {old.source} meanwhile.")
            if new.source != old.source:
                _settle_rivals(database, id, [new], rivals, Language.of(pair[0]))

    def remove(self, owner: str, pair: Languages, row: TermRow | None) -> None:
        """Remove a row, or all of them."""
        with self._editing(owner, pair) as (database, id):
            term_rows.remove(database, id, [row] if row else term_rows.select(database, id))

    def adopt(self, owner: str, pair: Languages, id: str | None = None) -> None:
        """Take over a glossary that the old page made, or else all those that have its name.

        The first keeps its id, since other clients may use it. Any other is copied, and stays.
        """
        query = """SELECT id, revision FROM glossaries JOIN dictionaries ON glossary = id
            WHERE owner = ? AND source = ? AND target = ? AND coalesce(id = ?, name = ?)
            AND entries IS NOT NULL AND id NOT IN adopted ORDER BY created"""
        values = owner, *_bare(pair), id, _OLD_NAME
        with self._transaction() as database:
            if not database.execute(query, values).fetchone():
                return
        with self._transaction(writing=True) as database:
            for old, revision in database.execute(query, values).fetchall():
                rows = [TermRow(*each) for each in read_dictionary(database, revision).items()]
                found = _find(database, owner, pair)
                own = found.id if found else _register(database, owner, pair, old)
                database.execute("INSERT INTO adopted VALUES (?)", [old])
                known = {row.identity for row in term_rows.select(database, own)}
                term_rows.insert(database, own, (row for row in rows if row.identity not in known))
                note_changed_rows(database, own, _bare(pair))

    @contextmanager
    def _editing(self, owner: str, pair: Languages) -> Iterator[tuple[sqlite3.Connection, str]]:
        with self._transaction(writing=True) as database:
            if found := _find(database, owner, pair):
                id = found.id
            else:
                name = f"Terms on the page, {':'.join(pair)}"
                id = _register(database, owner, pair, add_glossary(database, owner, name))
            yield database, id
            if note_changed_rows(database, id, _bare(pair)) > MAX_ENTRIES:
                raise Refusal(413, f"You may have {MAX_ENTRIES:,} terms for a language pair.")

    def search(
        self,
        owner: str,
        pair: Languages,
        glossary: Glossary,
        words: str,
        whose: Whose,
        order: tuple[Column, bool],
        places: range,
    ) -> tuple[int, list[tuple[TermRow, bool]]]:
        """How many of the owner's and the server's rows are found, and those at these places."""
        words, (column, is_descending) = fold(" ".join(words.split())), order
        names, own, total = _ORDERS[column], list[TermRow](), 0
        with self._transaction() as database:
            found = _find(database, owner, pair)
            if found and whose != "server":
                by = ", ".join(name + " DESC" * is_descending for name in names)
                rest = f"{_SEARCH} ORDER BY {by} LIMIT ?"
                own = term_rows.select(database, found.id, rest, words, words, places.stop)
                query = f"SELECT count(*) FROM terms WHERE glossary = ? {_SEARCH}"
                (total,) = database.execute(query, (found.id, words, words)).fetchone()
        theirs, key = self._sorted(glossary, column) if whose != "own" else [], attrgetter(*names)
        if words:
            theirs = [e for e in theirs if words in e.folded_source or words in e.folded_target]
        theirs = theirs[::-1] if is_descending else theirs
        ours = (_Listed.of(row, True) for row in own)
        merged = islice(
            heapq.merge(ours, theirs, key=key, reverse=is_descending), places.start, places.stop
        )
        return total + len(theirs), [(each.row, each.is_own) for each in merged]

    def _sorted(self, glossary: Glossary, column: Column) -> list[_Listed]:
        """The server's rows, which are kept for as long as its glossary is."""
        orders = self._listed.setdefault(glossary, {})
        if column not in orders:
            rows = (TermRow.of(row) for entry in glossary for row in rows_of(entry))
            listed = next(iter(orders.values()), None) or (_Listed.of(row, False) for row in rows)
            with collector_paused():
                orders[column] = sorted(listed, key=attrgetter(*_ORDERS[column]))
        return orders[column]


def _bare(pair: Languages) -> Languages:
    """A dictionary's languages have no region, as in DeepL."""
    source, target = (tag.replace("_", "-").partition("-")[0].lower() for tag in pair)
    return source, target


def _find(database: sqlite3.Connection, owner: str, pair: Languages) -> Termbase | None:
    query = """SELECT glossary, size, revision FROM termbases JOIN dictionaries USING (glossary)
        WHERE owner = ? AND pair = ? AND entries IS NULL"""
    found = database.execute(query, (owner, ":".join(pair))).fetchone()
    return Termbase(*found) if found else None


def _register(database: sqlite3.Connection, owner: str, pair: Languages, id: str) -> str:
    database.execute(
        "INSERT OR REPLACE INTO termbases VALUES (?, ?, ?)", (owner, ":".join(pair), id)
    )
    return id


def _settle_rivals(
    database: sqlite3.Connection,
    id: str,
    rows: Sequence[TermRow],
    rivals: Rivals,
    language: Language,
) -> None:
    if rivals == "keep":
        return

    def entry(row: TermRow) -> tuple[str, str]:
        spelt = Entry(row.source, (row.target,), case_sensitive=row.case_sensitive)
        return key_of(spelt, language), row.domain

    identities, found = {row.identity for row in rows}, dict[TermRow, None]()
    for new in rows:
        for old in term_rows.select(database, id, "AND folded_source = ?", fold(new.source)):
            is_rival = old.target == new.target or "forbidden" not in (old.status, new.status)
            if is_rival and old.identity not in identities and entry(old) == entry(new):
                found[old] = None
    if found and rivals == "ask":
        named = "; ".join(f"{row.source} → {row.target}" for row in islice(found, _NAMED_RIVALS))
        more = len(found) - _NAMED_RIVALS
        raise Refusal(409, f"Your terms already have {named}{f'; and {more:,} more' * (more > 0)}.")
    term_rows.remove(database, id, found)
