"""The units of one file, in columns that load quickly and take little memory."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self
from zlib import crc32

from raytm.formats.rows import Row
from raytm.languages.plurals import Numbers
from raytm.languages.tags import OTHER_SCRIPT, distance, parse_code
from raytm.memory.keys import line_key, possible_sentences, tagged_key, text_key
from raytm.memory.retagging import with_breaks_tagged
from raytm.memory.units import Occurrence, StoredUnit

if TYPE_CHECKING:
    from raytm.memory.sources import NearSources

_NUMBER_BITS = 31
_MOST_PARAGRAPHS = 50


class _Details(NamedTuple):
    """What few units have."""

    source: str = ""
    """As it is written, if that is not its key."""
    tagged: tuple[str, str] | None = None
    numbers: Numbers = ()
    other_sources: tuple[str, ...] = ()


_NO_DETAILS = _Details()


@dataclass
class Index:
    """The units stay in their file's order, so that each has its neighbours beside it."""

    keys: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    """A unit without a translation is only a neighbour."""
    ids: list[str] = field(default_factory=list)
    contexts: list[str] = field(default_factory=list)
    dates: list[int] = field(default_factory=list)
    locale_distances: list[int | None] = field(default_factory=list)
    details: dict[int, _Details] = field(default_factory=dict)
    postings: list[int] = field(default_factory=list)
    """In order. Each is the hash of something to look up, and then the number of its unit."""
    starts: list[int] = field(default_factory=list)
    """In a file that joins several memories, the number of each one's first unit."""
    other_locales: dict[str, int] = field(default_factory=dict)
    """How many translations are in each locale that is too far from the wanted one."""

    def __post_init__(self) -> None:
        self.near_file: tuple[Path, str] | None = None
        """Where its near index is kept, and the state of the file that both were made from."""

    @cached_property
    def near(self) -> "NearSources":
        # This imports NumPy, which exact matches do without.
        from raytm.memory.sources import NearSources

        keys = [key if target else "" for key, target in zip(self.keys, self.targets, strict=True)]
        return NearSources.kept(keys, *self.near_file) if self.near_file else NearSources.of(keys)

    @classmethod
    def of(cls, rows: Iterable[Row], target_language: str) -> Self:
        index, others = cls(), Counter[str]()
        for row in rows:
            if row.starts_memory:
                index.starts.append(len(index.keys))
            if row.status != "forbidden" and (key := line_key(row.source)):
                far = locale_distance(row.locales[1], target_language) if row.locales[1] else 0
                index._add(row, key, far)
                if far is None and index.targets[-1]:
                    others[row.locales[1]] += 1
        index.postings.sort()
        index.other_locales = dict(others)
        return index

    def _add(self, row: Row, key: str, locale_distance: int | None) -> None:
        number, source, target = len(self.keys), row.source.strip(), row.target.strip()
        self.keys.append(key)
        self.targets.append(target)
        self.ids.append(row.id)
        self.contexts.append(row.context)
        self.dates.append(_seconds(row.date) if row.date else 0)
        self.locale_distances.append(locale_distance)
        if not target or locale_distance is None:
            return
        keys = [key]
        if source != key or row.tagged or row.numbers or row.other_sources:
            tagged = None
            if row.tagged or "\n" in source:
                ours, theirs = map(with_breaks_tagged, row.tagged or (source, target))
                tagged = ours, theirs
            self.details[number] = _Details(source, tagged, row.numbers, row.other_sources)
            keys = [*self._keys_of(number)]
        if len(pieces := possible_sentences(key)) > 1:
            keys += set(map(_piece_key, pieces))
        for each in keys:
            self.postings.append(_hash(each) | number)

    def _keys_of(self, number: int) -> set[str]:
        source, tagged, _, others = self.details.get(number, _NO_DETAILS)
        # In a document's prose, what looks like markup is only text.
        keys = {self.keys[number], *map(line_key, others), text_key(source)} - {""}
        return keys | {tagged_key(tagged[0])} if tagged else keys

    def __len__(self) -> int:
        return len(self.targets) - self.targets.count("")

    def unit(self, number: int) -> StoredUnit:
        source, tagged, numbers, others = self.details.get(number, _NO_DETAILS)
        before = self.keys[number - 1] if number else ""
        after = self.keys[number + 1] if number + 1 < len(self.keys) else ""
        return StoredUnit(
            source or self.keys[number],
            self.targets[number],
            Occurrence(self.ids[number], self.contexts[number], before, after, numbers),
            tagged,
            others,
            self.locale_distances[number],
            self.dates[number],
        )

    def numbers_with(self, key: str) -> list[int]:
        """Those of the units that may be reused for this source."""
        return [at for at in self._numbers(key) if key in self._keys_of(at)]

    def paragraphs_with(self, key: str) -> list[int]:
        """The numbers of the last few units of several sentences, of which this may be one."""
        numbers = self._numbers(max(map(_piece_key, possible_sentences(key)), key=len))
        holding = [at for at in numbers if key in self.keys[at] and key != self.keys[at]]
        return holding[-_MOST_PARAGRAPHS:]

    def _numbers(self, key: str) -> list[int]:
        first = _hash(key)
        start, end = (bisect_left(self.postings, first + at) for at in (0, 1 << _NUMBER_BITS))
        return [posting - first for posting in self.postings[start:end]]


def _hash(key: str) -> int:
    return crc32(key.encode(errors="replace")) << _NUMBER_BITS


def _piece_key(piece: str) -> str:
    """It starts with a tab, as no other key does."""
    return "\t" + piece.rstrip(".!?…؟।。！？\"'’”)]」』）» ")


def _seconds(date: datetime) -> int:
    return int((date if date.tzinfo else date.replace(tzinfo=UTC)).timestamp())


@lru_cache(256)
def locale_distance(locale: str, wanted: str) -> int | None:
    """None for another script, and for another region than the one that was asked for."""
    ours, theirs = parse_code(wanted), parse_code(locale)
    if not ours or not theirs or (far := distance(theirs, wanted)) is None:
        return 0
    is_other_region = ours.region and theirs.region and ours.region != theirs.region
    return None if far >= OTHER_SCRIPT or is_other_region else far
