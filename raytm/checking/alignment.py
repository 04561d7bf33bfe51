"""Which words of a translation stand for which words of its source."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from raytm.checking.segments import Segment, Span
from raytm.glossary.entries import Found
from raytm.languages.words import TOKEN

_DIGITS = regex.compile(r"\d+")
_SAME_START = 4
SAME_WORD_BOOST, SIMILAR_WORD_BOOST = 8.0, 3.0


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


def split_words(source: Segment, text: str, places: Sequence[Found | None]) -> tuple[Words, Words]:
    """The words of both sides. No code may land inside a placeholder."""
    met = [(c, p) for c, p in zip(source.constraints, places, strict=True) if c.kind != "term"]
    cuts = {code.start for code in source.codes if code.kind in ("open", "close", "point")}
    # A word that has a code inside it, and that is copied, takes the code in the same place.
    copied = [
        found.start() + cut - token.start()
        for token in regex.finditer(r"\w+", source.text)
        for cut in cuts.intersection(range(token.start() + 1, token.end()))
        for found in regex.finditer(rf"\b{token[0]}\b", text)
    ]
    return (
        Words.of(source.text, cuts, [(each.start, each.end) for each, _ in met]),
        Words.of(text, copied, [(place.start, place.end) for _, place in met if place]),
    )


def by_position(source: Words, target: Words) -> np.ndarray:
    """An alignment for an engine that has none: each word comes from about as far along."""
    ours, theirs = (
        np.array(side.spans).reshape(-1, 2).mean(1) / max(1, len(side.text))
        for side in (source, target)
    )
    return np.exp(-np.abs(theirs[:, None] - ours) * len(ours)) + 1e-3


def from_subwords(
    attention: list[list[float]], words: tuple[Words, Words], *owners: list[int]
) -> np.ndarray:
    """Add attention between ids up by words. `owners` has each id's word, for either side."""
    ours, theirs = (
        np.arange(len(side.spans))[:, None] == np.array(ids, int)
        for side, ids in zip(words, owners, strict=True)
    )
    return theirs @ np.array(attention).reshape(theirs.shape[1], ours.shape[1]) @ ours.T


def sharpen(
    weights: np.ndarray,
    words: tuple[Words, Words],
    source: Segment,
    places: Sequence[Found | None],
) -> np.ndarray:
    """Correct an engine's weights by what is known. Each target word's row then adds up to 1."""
    ours, theirs = (side.spellings() for side in words)
    same = np.array([[a == b for a in ours] for b in theirs])
    similar = np.array([[a[:_SAME_START] == b[:_SAME_START] for a in ours] for b in theirs])
    weights = (weights + 1e-4) / (weights + 1e-4).sum(1, keepdims=True)
    # An article looks at its noun, but less than the noun's own translation does.
    weights /= weights.max(0)
    weights *= np.where(same, SAME_WORD_BOOST, np.where(similar, SIMILAR_WORD_BOOST, 1))
    for constraint, place in zip(source.constraints, places, strict=True):
        if place:
            rows = words[1].within(place.start, place.end)
            columns = words[0].within(constraint.start, constraint.end)
            if rows.any() and columns.any():
                weights[rows[:, None] != columns] *= 1e-6
    return weights / weights.sum(1, keepdims=True)
