"""Correcting an engine's alignment of words by what the check knows of the two texts."""

from collections.abc import Sequence

import numpy as np
import regex

from raytm.checks.source import Source
from raytm.glossary.entries import Found
from raytm.segments.alignment import Words

_SAME_START = 4
SAME_WORD_BOOST, SIMILAR_WORD_BOOST = 8.0, 3.0


def split_words(source: Source, text: str, places: Sequence[Found | None]) -> tuple[Words, Words]:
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


def sharpen(
    weights: np.ndarray,
    words: tuple[Words, Words],
    source: Source,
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
