"""An SQLite file of the state. Replicas share it, so each transaction opens it anew."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from raytm.core.errors import InputError


class Database:
    def __init__(self, path: Path, tables: str) -> None:
        self._path = path
        try:
            with self.transaction() as database:
                database.executescript(tables)
        except sqlite3.Error as error:
            raise InputError(
                f"{path} cannot be used: {error}.\nRestore it, or give another --state folder."
            ) from None

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield database
