"""The memory: the indexes of its files, asked as one."""

import logging
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain, product
from pathlib import Path

import xxhash

from raytm.core.errors import InputError
from raytm.formats.rows import Row
from raytm.languages.language import Language
from raytm.memory import NEAR
from raytm.memory.index import Index
from raytm.memory.keys import line_key, tagged_key
from raytm.memory.ranking import Rivals
from raytm.memory.sentences import sentences_of
from raytm.memory.units import Occurrence, StoredUnit

_TRIED_SOURCES = 10
_KEPT_FROM_RIVALS = 4


class Memory:
    def __init__(self, units: Iterable[tuple[str, str]] = (), near: int = NEAR) -> None:
        if not NEAR <= near <= 100:
            raise InputError(f"near is {near}.\nGive a percentage from {NEAR} to 100.")
        self.near = near
        """The least score of a near match. With 100 there are none."""
        index = Index.of((Row(0, *unit) for unit in units), "")
        self._indexes = [index] if index else []
        self._rivals: dict[tuple[str, ...], Rivals] = {}
        self.returned: list[Path] = []
        """Those of its files that raytm sent to a reviewer, which know their own documents."""

    def add(self, index: Index, name: str, target: str) -> None:
        """Put a file's units after those that it has."""
        warn = logging.getLogger(__name__).warning
        for locale, count in index.other_locales.items():
            warn(f"{name}: translations into {locale} are not reused for {target}: {count:,}.")
        if index:
            self._indexes.append(index)
            self._rivals.clear()
        else:
            warn(f"{name} has no translation to reuse.")

    def with_index(self, index: Index) -> "Memory":
        """Another memory, with these units after those that the two share."""
        memory = Memory(near=self.near)
        memory._indexes, memory.returned = [*self._indexes, index], self.returned
        return memory

    def __len__(self) -> int:
        return sum(map(len, self._indexes))

    def __bool__(self) -> bool:
        return bool(self._indexes)

    def digest(self) -> str:
        hasher = xxhash.xxh3_64(bytes([self.near]) * bool(self))
        for index, column in product(self._indexes, fields(Index)):
            hasher.update(repr(getattr(index, column.name)).encode())
        return hasher.hexdigest()

    def rivals(self, key: str, markup: str, languages: tuple[Language, Language]) -> Rivals:
        """The translations of a source. Its `markup` finds those that differ only in their tags."""
        keys = key, tagged_key(markup)
        if (known := self._rivals.get(keys)) is not None:
            return known
        files = (units for index in self._indexes for units in _units(index, keys, languages))
        rivals = Rivals(files, languages[1])
        if rivals.count >= _KEPT_FROM_RIVALS:
            self._rivals[keys] = rivals
        return rivals

    def nearest(
        self, key: str, place: Occurrence, languages: tuple[Language, Language]
    ) -> Iterator[tuple[int, StoredUnit]]:
        """Units for the sources that are near this one, with their scores, the best first.

        Of sources that score alike, a later file's wins, so that a correction is heard. A source
        that is translated only for another locale gives that unit.
        """
        from rapidfuzz.fuzz import ratio

        found = [
            (score, number, ratio(key, source), at, source)
            for number, index in enumerate(self._indexes if self.near < 100 else ())
            for score, at, source in index.near.nearest(key, self.near)
        ]
        tried = set[str]()
        for score, number, _, at, source in sorted(found, reverse=True):
            if source in tried or len(tried) == _TRIED_SOURCES:
                continue
            tried.add(source)
            index = self._indexes[number]
            if units := self.rivals(source, source, languages).ranked(place):
                yield score, units[0]
            elif index.keys[at] == source and index.locale_distances[at] is None:
                yield score, index.unit(at)


def _units(
    index: Index, keys: tuple[str, str], languages: tuple[Language, Language]
) -> list[list[StoredUnit]]:
    """For each of the memories that the index was made from, its units for this source."""
    found = defaultdict[int, list[StoredUnit]](list)
    for at in index.paragraphs_with(keys[0]):
        parts = sentences_of(index.unit(at), languages)
        found[bisect_right(index.starts, at)] += (p for p in parts if line_key(p.source) == keys[0])
    for at in sorted(set(chain(*map(index.numbers_with, keys)))):
        found[bisect_right(index.starts, at)].append(index.unit(at))
    return [found[part] for part in sorted(found)]
