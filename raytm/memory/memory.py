"""The memory: the indexes of its files, asked as one."""

import logging
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import xxhash

from raytm.formats.rows import Row
from raytm.languages.language import Language
from raytm.memory.index import Index
from raytm.memory.keys import line_key, tagged_key
from raytm.memory.ranking import Rivals
from raytm.memory.sentences import sentences_of
from raytm.memory.units import StoredUnit

_EXAMPLES, _CLOSE = 3, 65
"""The most examples for a segment, and the least share of characters in common, in percent."""
_KEPT_FROM_RIVALS = 4


class Memory:
    def __init__(self, units: Iterable[tuple[str, str]] = ()) -> None:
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
        memory = Memory()
        memory._indexes, memory.returned = [*self._indexes, index], self.returned
        return memory

    def __len__(self) -> int:
        return sum(map(len, self._indexes))

    def __bool__(self) -> bool:
        return bool(self._indexes)

    def digest(self) -> str:
        hasher = xxhash.xxh3_64()
        for column in (column for index in self._indexes for column in vars(index).values()):
            hasher.update(repr(column).encode())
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

    def closest(self, key: str) -> list[StoredUnit]:
        """A few units whose sources are near this one, in any locale. It reads every source."""
        from rapidfuzz import fuzz, process

        found: dict[str, tuple[float, StoredUnit]] = {}
        for index in self._indexes:
            close = process.extract(
                key, index.keys, scorer=fuzz.ratio, limit=None, score_cutoff=_CLOSE
            )
            own: dict[str, tuple[float, int]] = {}
            for source, score, at in close:
                if index.targets[at] and (source in own or len(own) < _EXAMPLES):
                    own[source] = score, at
            found |= {source: (score, index.unit(at)) for source, (score, at) in own.items()}
        return [unit for _, unit in sorted(found.values(), key=lambda each: -each[0])[:_EXAMPLES]]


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
