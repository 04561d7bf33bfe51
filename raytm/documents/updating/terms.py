"""Which glossary entries and memory matches each unit has, looked up once for each source."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from raytm.core.records import read_note
from raytm.core.stages import fingerprint_of
from raytm.core.storage import write_bytes
from raytm.documents.document import Document
from raytm.documents.found import Found
from raytm.documents.record import hash_of
from raytm.documents.updating.basis import Basis, key_of_source
from raytm.model.cache import user_cache

CACHED_FROM_UNITS = 2000


class _Cached(NamedTuple):
    version: str
    """That of the glossary and the memory."""
    terms: dict[str, str]
    """Each unit's hash, by that of what it depends on."""


class _Hashes:
    """A hash for each unit's key. With a path, they outlast the run."""

    def __init__(self, path: Path | None, version: str) -> None:
        note = read_note(_Cached, path) if path else None
        self.known = note.terms if note and note.version == version else {}
        self._path, self._version, self._count = path, version, len(self.known)

    def save(self, keys: Iterable[str]) -> None:
        if self._path and len(self.known) > self._count:
            current = {key: self.known[key] for key in keys if key in self.known}
            with suppress(OSError):
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                write_bytes(self._path, to_json(_Cached(self._version, current)))


class UnitTerms:
    """A large document's are kept in the cache until the glossary or the memory changes.

    The record cannot hold that fingerprint, or each edit of the glossary would change every record.
    """

    def __init__(self, source: Document, basis: Basis) -> None:
        self._found, self._basis = source.found, basis
        self._has_entries = basis.applies_terms and bool(basis.glossary)
        self._is_needed = self._has_entries or bool(basis.memory)
        self._blacklist = basis.glossary.blacklist if self._has_entries else ()
        self._has_near = bool(basis.memory) and basis.memory.near < 100
        self._name = fingerprint_of(str(source.path.absolute()), basis.languages)
        self._opened: list[_Hashes] = []

    def of(self, source: Found, target: Found | None = None) -> str:
        """A hash of its entries and matches, and of the blacklisted words in its translation."""
        own = self._by_id.get(source.id, "")
        if self._blacklist and target and not source.is_value:
            text = target.segment.text.lower()
            if forbidden := [word for word in self._blacklist if word.lower() in text]:
                return hash_of("\n".join([own, *forbidden]))
        return own

    def near(self, source: Found) -> str:
        """A hash of its near matches. They are dear to find, and only the engine's units ask."""
        if not self._has_near or source.is_value:
            return ""
        at, known = self._places[source.id], self._near.known
        if (key := self._keys[at]) not in known:
            known[key] = self._basis.near(source, self.neighbours(at))
        return known[key]

    def neighbours(self, at: int) -> tuple[str, str]:
        """The sources before and after a unit, which only a memory reads."""
        before, after = (
            key_of_source(self._found[n])
            if self._basis.memory and 0 <= n < len(self._found)
            else ""
            for n in (at - 1, at + 1)
        )
        return before, after

    def save(self) -> None:
        for hashes in self._opened:
            hashes.save(self._keys)

    def _open(self, suffix: str, version: Callable[[], str]) -> _Hashes:
        """Working out a version reads all of the glossary and the memory."""
        if len(self._found) < CACHED_FROM_UNITS:
            return _Hashes(None, "")
        self._opened.append(_Hashes(user_cache() / "terms" / f"{self._name}{suffix}", version()))
        return self._opened[-1]

    @cached_property
    def _near(self) -> _Hashes:
        return self._open(".near.json", lambda: self._basis.near_version)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {each.id: at for at, each in enumerate(self._found)}

    @cached_property
    def _by_id(self) -> dict[str, str]:
        if not self._is_needed:
            return {}
        keys, known = self._keys, self._open(".json", lambda: self._basis.terms_version).known
        for at, key in enumerate(keys):
            if key not in known:
                known[key] = self._basis.terms(self._found[at], self.neighbours(at))
        pairs = zip(self._found, keys, strict=True)
        return {each.id: own for each, key in pairs if (own := known[key])}

    @cached_property
    def _keys(self) -> list[str]:
        """For each unit, a hash of all that its entries and matches depend on."""
        sources = [each.whole for each in self._found]
        if not self._basis.memory:
            return sources
        places = zip(["", *sources[:-1]], self._found, [*sources[1:], ""], strict=False)
        return [
            hash_of(
                f"{before} {each.whole} {after} {each.id} "
                f"{each.details.get('context', '')} {each.details.get('numbers', '')}"
            )
            for before, each, after in places
        ]
