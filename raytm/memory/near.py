"""Finding the texts that are nearest to one, in a time that does not grow with their number.

Two texts that score 50 or more share a pair of neighbouring words, if each edge counts as a word.
So the texts that share the most of a query's rarest pairs are the candidates. Those of them that
have the most of its words are scored.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from raytm.memory.similarity import score_of, word_string

_WORD_BITS = 0xFFFF
_EDGE = "\n"


class Effort(NamedTuple):
    """What one query may read, how many texts it may look at, and how many it may score."""

    postings: int
    candidates: int
    scored: int


THOROUGH, QUICK = Effort(40_000, 3000, 300), Effort(1500, 150, 15)


@dataclass(frozen=True)
class NearIndex:
    words: np.ndarray
    """The texts' word strings as code points, end to end, with an edge round each."""
    edges: np.ndarray
    """Where those edges are."""
    postings: np.ndarray
    """For each hash of a pair of words, the numbers of the texts that have it."""
    starts: np.ndarray
    """Where each hash's postings start."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        words = _code_points(_EDGE.join(["", *map(word_string, texts), ""]))
        is_edge, bits = words == ord(_EDGE), len(words).bit_length() - 1
        postings = _pair_hashes(words, bits).astype(np.uint64) << np.uint64(32)
        postings |= np.cumsum(is_edge[:-1], dtype=np.uint32) - np.uint32(1)
        postings.sort()
        postings = postings[np.r_[True, postings[1:] != postings[:-1]][: len(postings)]]
        starts = np.searchsorted(postings, np.arange(2**bits + 1, dtype=np.uint64) << np.uint64(32))
        return cls(words, np.flatnonzero(is_edge), postings.astype(np.uint32), starts)

    def nearest(self, text: str, least: int, effort: Effort = THOROUGH) -> list[tuple[int, int]]:
        """The score and the number of texts that score at least this, best and then last first."""
        if not (words := word_string(text)):
            return []
        numbers = self._likeliest(
            words, self._candidates(words, least, effort), least, effort.scored
        )
        spans = zip(self.edges[numbers].tolist(), self.edges[numbers + 1].tolist(), strict=True)
        spelt = [self.words[a + 1 : b].tobytes().decode("utf-32-le") for a, b in spans]
        scorer, cutoff = Levenshtein.normalized_similarity, (least - 0.01) / 100
        found = process.extract(
            words, spelt, scorer=scorer, score_cutoff=max(0, cutoff), limit=None
        )
        return sorted(((score_of(words, each), int(numbers[at])) for each, _, at in found))[::-1]

    def _candidates(self, words: str, least: int, effort: Effort) -> np.ndarray:
        bits = len(self.starts).bit_length() - 1
        pairs = _pair_hashes(_code_points(_EDGE + words + _EDGE), bits)
        starts, ends = self.starts[pairs], self.starts[pairs + 1]
        lists, room = [], effort.postings
        for start, end in sorted({*zip(starts.tolist(), ends.tolist(), strict=True)}, key=_size):
            if room > 0:
                lists.append(self.postings[max(start, end - room) : end])
                room -= end - start
        numbers, shared = np.unique(np.concatenate(lists), return_counts=True)
        lengths = self.edges[numbers + 1] - self.edges[numbers] - 1
        shorter, longer = np.minimum(lengths, len(words)), np.maximum(lengths, len(words))
        is_possible = 100 * shorter >= least * longer
        likely = (shared / (longer + 1))[is_possible]
        return numbers[is_possible][_highest(likely, effort.candidates)]

    def _likeliest(self, words: str, numbers: np.ndarray, least: int, count: int) -> np.ndarray:
        """No text scores more than the share of its words that the query has."""
        is_wanted = np.zeros(_WORD_BITS + 1, np.uint8)
        is_wanted[_code_points(words) & _WORD_BITS] = 1
        firsts = self.edges[numbers] + 1
        lengths = self.edges[numbers + 1] - firsts
        starts = np.cumsum(lengths) - lengths
        places = np.arange(lengths.sum()) + np.repeat(firsts - starts, lengths)
        shared = np.add.reduceat(is_wanted[self.words[places] & _WORD_BITS], starts, dtype=int)
        most = 100 * shared / np.maximum(lengths, len(words))
        return numbers[most >= least][_highest(most[most >= least], count)]


def _size(span: tuple[int, int]) -> int:
    return span[1] - span[0]


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """Their places, in order. Of equal values, the last ones win."""
    if len(values) <= count:
        return np.arange(len(values))
    limit = np.partition(values, -count)[-count]
    above = np.flatnonzero(values > limit)
    return np.sort(np.concatenate([above, np.flatnonzero(values == limit)[len(above) - count :]]))


def _code_points(words: str) -> np.ndarray:
    return np.frombuffer(words.encode("utf-32-le"), np.uint32)


def _pair_hashes(words: np.ndarray, bits: int) -> np.ndarray:
    mixed = (words[:-1] * np.uint32(0x85EBCA6B) + words[1:]) * np.uint32(0x9E3779B1)
    return mixed >> np.uint32(32 - bits)
