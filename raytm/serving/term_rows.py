"""The rows of an owner's terms: one for each source term and target, with all that is known."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Self

from pydantic import Field

from raytm.formats.domains import domains_of
from raytm.formats.grammar import Grammar, parse_grammar
from raytm.formats.rows import Row, Status
from raytm.glossary.entries import MatchKind
from raytm.glossary.files import MAX_TERM_CHARACTERS

TABLE = """
CREATE TABLE IF NOT EXISTS terms (
    glossary TEXT REFERENCES glossaries ON DELETE CASCADE,
    source TEXT, target TEXT, status TEXT, domain TEXT, case_sensitive INTEGER, "match" TEXT,
    advisory INTEGER, part_of_speech TEXT, gender TEXT, forms TEXT,
    folded_source TEXT, folded_target TEXT,
    UNIQUE (glossary, folded_source, source, target, status, domain)
);
"""
_Text = Annotated[str, Field(max_length=MAX_TERM_CHARACTERS)]
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0655]")
_SAME = (
    "glossary = ? AND folded_source = ? AND source = ? AND target = ? AND status = ? AND domain = ?"
)


@dataclass(frozen=True)
class TermRow:
    source: _Text
    target: _Text
    status: Status = "admitted"
    domain: _Text = ""
    case_sensitive: bool | None = None
    match: MatchKind | None = None
    advisory: bool = False
    part_of_speech: _Text = ""
    gender: _Text = ""
    forms: _Text = ""

    @classmethod
    def of(cls, row: Row) -> Self:
        part, gender, forms = row.grammar or Grammar()
        domain, grammar = (
            "; ".join(sorted(row.domains)),
            (part or "", gender or "", "|".join(forms)),
        )
        settings = row.case_sensitive, row.match, row.advisory
        return cls(row.source, row.target, row.status, domain, *settings, *grammar)

    def row(self) -> Row:
        described = self.part_of_speech or self.gender or self.forms
        return Row(
            0,
            self.source,
            self.target,
            self.status,
            self.case_sensitive,
            self.match,
            grammar=parse_grammar(self.part_of_speech, self.gender, [self.forms])
            if described
            else None,
            advisory=self.advisory,
            domains=domains_of(self.domain) if self.domain else frozenset(),
        )

    @property
    def identity(self) -> tuple[str, str, str, str]:
        """What no two rows of a glossary share."""
        return self.source, self.target, self.status, self.domain


_COLUMNS = ", ".join(f'"{each.name}"' for each in fields(TermRow))
_WRITTEN = f"({_COLUMNS}, folded_source, folded_target, glossary)"
_VALUES = f"({', '.join('?' * (len(fields(TermRow)) + 3))})"


def fold(text: str) -> str:
    """The text as it is searched and sorted: without capitals, accents or curled apostrophes."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold())).replace("’", "'")


def select(
    database: sqlite3.Connection, id: str, rest: str = "ORDER BY rowid", *values: object
) -> list[TermRow]:
    """A glossary's rows. `rest` goes on after the query's first condition."""
    query = f"SELECT {_COLUMNS} FROM terms WHERE glossary = ? {rest}"
    return [
        TermRow(*row[:4], None if row[4] is None else bool(row[4]), row[5], bool(row[6]), *row[7:])  # type: ignore[call-arg]
        for row in database.execute(query, (id, *values))
    ]


def insert(database: sqlite3.Connection, id: str, rows: Iterable[TermRow]) -> None:
    """A row that is there already takes the new one's details, and keeps its rank."""
    query = f"INSERT INTO terms {_WRITTEN} VALUES {_VALUES} ON CONFLICT DO UPDATE SET {_WRITTEN} = "
    database.executemany(query + _VALUES, (_values(id, row) * 2 for row in rows))


def update(database: sqlite3.Connection, id: str, old: TermRow, new: TermRow) -> bool:
    """Whether the old row was there."""
    query = f"UPDATE OR REPLACE terms SET {_WRITTEN} = {_VALUES} WHERE {_SAME}"
    values = *_values(id, new), id, fold(old.source), *old.identity
    return bool(database.execute(query, values).rowcount)


def remove(database: sqlite3.Connection, id: str, rows: Iterable[TermRow]) -> None:
    values = ((id, fold(row.source), *row.identity) for row in rows)
    database.executemany(f"DELETE FROM terms WHERE {_SAME}", values)


def _values(id: str, row: TermRow) -> tuple[object, ...]:
    return *vars(row).values(), fold(row.source), fold(row.target), id


def as_entries(rows: Iterable[TermRow]) -> dict[str, str]:
    """As DeepL's clients see them, who know only one target for each source."""
    entries: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: row.status == "admitted"):
        if row.target and row.status != "forbidden":
            entries.setdefault(row.source, row.target)
    return entries


def set_entries(database: sqlite3.Connection, id: str, entries: Mapping[str, str]) -> None:
    """Change the rows so that they give these entries. What those cannot show stays."""
    old = as_entries(rows := select(database, id))
    allowed = (row for row in rows if row.target and row.status != "forbidden")
    remove(database, id, (row for row in allowed if entries.get(row.source) != old[row.source]))
    insert(
        database, id, (TermRow(*each) for each in entries.items() if old.get(each[0]) != each[1])
    )
