"""A batch of pairs as arrays of word numbers, which every filter shares."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from raytm.languages.columns import expand, number_items
from raytm.languages.language import Language

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = rf"[\p{{L}}\p{{M}}--[{_UNSPACED}]]+|[\p{{Katakana}}ー]+|\p{{L}}|\d+|[?!:(%+#？！：（]"
"""A word, a letter of a script without spaces, a run of digits, or a mark that is kept."""
READ_CHARACTERS = 2000
_STEM_LETTERS = 5
_TABLE_CELLS = 1 << 22


@dataclass(frozen=True)
class Words:
    """The words of some texts, end to end."""

    count: int
    """How many texts there are."""
    rows: np.ndarray
    ids: np.ndarray
    """Each word's place in `distinct`."""
    distinct: pl.Series

    @classmethod
    def of(cls, texts: pl.Series) -> Self:
        # Splitting at spaces is much faster than the pattern, which then sees each chunk once.
        chunks, chosen, before = number_items(texts.str.slice(0, READ_CHARACTERS).str.split(" "))
        distinct, ids, bounds = number_items(chunks.str.to_lowercase().str.extract_all(_WORD))
        owners, places = expand(bounds[chosen], bounds[chosen + 1])
        rows = np.repeat(np.arange(len(texts)), np.diff(before))[owners]
        return cls(len(texts), rows, ids[places], distinct)

    def cut(self, row: int) -> tuple[Self, Self]:
        """The texts before this one, and the rest."""
        at = np.searchsorted(self.rows, row)
        return (
            replace(self, count=row, rows=self.rows[:at], ids=self.ids[:at]),
            replace(self, count=self.count - row, rows=self.rows[at:] - row, ids=self.ids[at:]),
        )

    def where(self, chosen: np.ndarray) -> Self:
        return replace(self, rows=self.rows[chosen], ids=self.ids[chosen])

    def matching(self, pattern: str) -> Self:
        return self.where(self.distinct.str.contains(pattern).to_numpy()[self.ids])

    def take(self, rows: np.ndarray) -> Self:
        """These texts, in this order."""
        owners, places = expand(self.bounds[rows], self.bounds[rows + 1])
        return replace(self, count=len(rows), rows=owners, ids=self.ids[places])

    def stemmed(self) -> Self:
        """With each word's first letters, without accents, so that forms and cognates are one."""
        bare = self.distinct.str.normalize("NFKD").str.replace_all("[\u0300-\u036f]", "")
        stems = bare.str.slice(0, _STEM_LETTERS).to_arrow().dictionary_encode()
        ids = stems.indices.to_numpy().astype(np.int64)[self.ids]
        return replace(self, ids=ids, distinct=pl.Series(stems.dictionary, dtype=pl.String))

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.rows, minlength=self.count)

    @cached_property
    def bounds(self) -> np.ndarray:
        return np.r_[0, np.cumsum(self.sizes)]

    @cached_property
    def offsets(self) -> np.ndarray:
        """How many words of its text come before each word."""
        return np.arange(len(self.rows)) - self.bounds[self.rows]

    @cached_property
    def places(self) -> np.ndarray:
        """How far through its text each word is, from 1 to 255."""
        return (1 + 254 * (self.offsets + 0.5) / self.sizes[self.rows]).astype(np.uint8)

    def bag(self) -> sparse.csr_array:
        """How often each text has each word."""
        ones, shape = np.ones(len(self.ids), np.float32), (self.count, len(self.distinct))
        return sparse.csr_array(
            (ones, self.ids.astype(np.int32), self.bounds.astype(np.int32)), shape
        )

    def present(self) -> sparse.csr_array:
        """1 where a text has a word."""
        bag = self.bag()
        bag.sum_duplicates()
        bag.data[:] = 1
        return bag

    def find(self, other: Self, wanted: np.ndarray) -> np.ndarray:
        """For each word of `other`, the `places` of its `wanted` words in the same row here, or 0.

        `wanted` has a line of ids for each distinct word, in which -1 stands for none.
        """
        width = len(self.distinct) + 1
        step = max(1, min(self.count, _TABLE_CELLS // width))
        # A dense table for a few rows at a time is many times as fast as a search or a join.
        table, wanted = np.zeros(step * width, np.uint8), (wanted + 1).astype(np.int32)
        found = np.empty((len(other.ids), wanted.shape[1]), np.uint8)
        for first in range(0, self.count, step):
            last = min(first + step, self.count)
            ours, theirs = (slice(each.bounds[first], each.bounds[last]) for each in (self, other))
            cells = (self.rows[ours] - first) * width + self.ids[ours] + 1
            table[cells] = self.places[ours]
            starts = (other.rows[theirs] - first) * width
            found[theirs] = table.take(wanted.take(other.ids[theirs], 0) + starts[:, None])
            table[cells] = 0
        return found


@dataclass(frozen=True)
class Batch:
    """Consecutive pairs of a corpus. Both sides number their words alike."""

    texts: tuple[pl.Series, pl.Series]
    languages: tuple[Language, Language]
    _all: Words

    @classmethod
    def of(cls, pairs: pl.DataFrame, languages: tuple[Language, Language]) -> Self:
        texts = pairs["source"], pairs["target"]
        return cls(texts, languages, Words.of(pl.concat(texts)))

    def take(self, rows: np.ndarray) -> Self:
        texts = self.texts[0][rows], self.texts[1][rows]
        return replace(self, texts=texts, _all=self._all.take(np.r_[rows, rows + len(self)]))

    def __len__(self) -> int:
        return len(self.texts[0])

    @cached_property
    def words(self) -> tuple[Words, Words]:
        """The words that have letters."""
        return self._all.matching(r"\p{L}").cut(len(self))

    @cached_property
    def numbers(self) -> tuple[Words, Words]:
        return self._all.matching(r"\d").cut(len(self))

    @cached_property
    def symbols(self) -> Words:
        """The source's numbers, and the signs that tell C from C++."""
        return self._all.matching(r"[\d%+#]").cut(len(self))[0]

    @cached_property
    def stems(self) -> tuple[Words, Words]:
        return self._all.stemmed().cut(len(self))

    @cached_property
    def shared(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether the other side has each of `words` too."""
        source, target = self.words
        itself = np.arange(len(source.distinct))[:, None]
        return target.find(source, itself)[:, 0] > 0, source.find(target, itself)[:, 0] > 0

    @cached_property
    def lengths(self) -> tuple[np.ndarray, np.ndarray]:
        """In bytes for a script without spaces, where a letter then outweighs a Latin one."""
        source, target = (
            (texts.str.len_chars() if language.spaced else texts.str.len_bytes()).to_numpy()
            for texts, language in zip(self.texts, self.languages, strict=True)
        )
        return source.astype(np.float64), target.astype(np.float64)
