"""Which words of a translation stand for which words of its source."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from raytm.languages.words import TOKEN
from raytm.segments.segment import Span

_DIGITS = regex.compile(r"\d+")


class Words(NamedTuple):
    """A text, and the spans of its words and punctuation marks."""

    text: str
    spans: list[Span]

    @classmethod
    def of(cls, text: str, cuts: Iterable[int] = (), whole: Iterable[Span] = ()) -> "Words":
        """The words, also parted at each of `cuts`. Each span of `whole` is one word."""
        edges = {*cuts, *(edge for digits in _DIGITS.finditer(text) for edge in digits.span())}
        for token in TOKEN.finditer(text.rstrip()):
            edges.update((token.end() - len(token[0].lstrip()), token.end()))
        for start, end in whole:
            edges = edges.difference(range(start, end)) | {start, end}
        return cls(text, [(a, b) for a, b in pairwise(sorted(edges)) if text[a:b].strip()])

    def spellings(self) -> list[str]:
        return [self.text[start:end].casefold() for start, end in self.spans]

    def within(self, start: int, end: int) -> np.ndarray:
        return np.array([start <= a and b <= end for a, b in self.spans], bool)


def by_position(source: Words, target: Words) -> np.ndarray:
    """An alignment for an engine that has none: each word comes from about as far along."""
    ours, theirs = (
        np.array(side.spans).reshape(-1, 2).mean(1) / max(1, len(side.text))
        for side in (source, target)
    )
    return np.exp(-np.abs(theirs[:, None] - ours) * len(ours)) + 1e-3


def from_subwords(
    attention: Sequence[Sequence[float]], words: tuple[Words, Words], *owners: list[int]
) -> np.ndarray:
    """Add attention between ids up by words. `owners` has each id's word, for either side."""
    ours, theirs = (
        np.arange(len(side.spans))[:, None] == np.array(ids, int)
        for side, ids in zip(words, owners, strict=True)
    )
    return theirs @ np.array(attention).reshape(theirs.shape[1], ours.shape[1]) @ ours.T
