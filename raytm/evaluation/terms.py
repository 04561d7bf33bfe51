"""Exact match and window overlap (Anastasopoulos et al., 2021), for one segment at a time."""

import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean
from typing import Literal, NamedTuple

from raytm.glossary.assignment import assign_places
from raytm.glossary.entries import Found
from raytm.glossary.matching import find_forms
from raytm.languages.language import Language
from raytm.languages.words import plain

Span = tuple[int, int]
TermMatch = Literal["exact", "inflected", "missed"]

# Guillemets count as words in the figures for WMT21, so only Chinese marks are added to ASCII's.
_PUNCTUATION = string.punctuation + "，。、；：？！（）《》【】「」『』“”"


@dataclass(frozen=True, slots=True)
class Occurrence:
    """A term in the reference, as half-open code point offsets, and the forms it may take."""

    start: int
    end: int
    forms: tuple[str, ...]
    """The reference's own form, and then the other allowed ones."""
    windowed: bool = True
    """Whether the term counts towards the window overlap."""


class Token(NamedTuple):
    text: str
    start: int
    end: int


class SearchedTranslation:
    """A translation, in which terms are looked up.

    The search uses the matcher's word boundaries and not Moses tokens, which would hide the
    term "virus" in "anti-virus".
    """

    def __init__(self, text: str, language: Language, tokenized: bool = False) -> None:
        self._text, self._language, self._tokenized = text, language, tokenized
        self._pieces = language.tokens(text)
        self._ends = list(accumulate(map(len, self._pieces)))
        self._keys = self._spell(self._pieces)

    def places(self, form: str) -> list[Span]:
        """Everywhere that `form` stands as whole words with the same capitals, overlaps too."""
        first, *rest = self._spell(self._language.tokens(form))
        spans = [
            (self._ends[i] - len(self._pieces[i].lstrip()), self._ends[i + len(rest)])
            for i, key in enumerate(self._keys)
            if key.lstrip() == first and self._keys[i + 1 : i + 1 + len(rest)] == rest
        ]
        if self._tokenized and self._language.spaced:
            padded = f" {self._text} "
            return [(s, e) for s, e in spans if padded[s].isspace() and padded[e + 1].isspace()]
        return spans

    def match_terms(self, occurrences: Sequence[Occurrence]) -> list[TermMatch]:
        """Let each occurrence in turn claim the leftmost free place where one of its forms starts.

        Inflected forms only get the places that are left, so they never cost an exact match.
        """
        exact = assign_places(
            [
                _first_characters(start for form in term.forms for start, _ in self.places(form))
                for term in occurrences
            ]
        )
        others = [
            [] if place else find_forms(term.forms, self._text, self._language)
            for term, place in zip(occurrences, exact, strict=True)
        ]
        inflected = assign_places(
            [_first_characters(found.start for found in places) for places in others],
            taken=filter(None, exact),
        )
        return [
            "exact" if first else "inflected" if second else "missed"
            for first, second in zip(exact, inflected, strict=True)
        ]

    def _spell(self, pieces: list[str]) -> list[str]:
        spaced = self._language.spaced
        return [" " * (spaced and piece[0].isspace()) + plain(piece.strip()) for piece in pieces]


def _first_characters(starts: Iterable[int]) -> list[Found]:
    """The metric lets terms overlap, as long as they start in different places."""
    return [Found("", start, start + 1, inflected=False) for start in sorted(starts)]


def window_overlap(
    occurrences: Sequence[Occurrence],
    hypothesis: SearchedTranslation,
    reference_tokens: Sequence[Token],
    hypothesis_tokens: Sequence[Token],
    size: int,
) -> float:
    """How much of the `size` words on each side of a term the hypothesis has beside it too."""
    by_form: dict[str, list[Counter[str]]] = defaultdict(list)
    for term in occurrences:
        if term.windowed:
            by_form[term.forms[0]].append(_context(reference_tokens, term.start, term.end, size))
    scores: list[float] = []
    for form, wanted in by_form.items():
        given = [_context(hypothesis_tokens, *span, size) for span in hypothesis.places(form)]
        scores += _pair_best_first(wanted, given)
    return fmean(scores) if scores else 0.0


def _context(tokens: Sequence[Token], start: int, end: int, size: int) -> Counter[str]:
    words = [token for token in tokens if token.text.strip(_PUNCTUATION)]
    before = [word.text for word in words if word.end <= start]
    after = [word.text for word in words if word.start >= end]
    return Counter(before[-size:] + after[:size])


def _pair_best_first(wanted: list[Counter[str]], given: list[Counter[str]]) -> list[float]:
    # A term that is the whole segment has no context, and scores 0.
    pairs = [
        ((ours & theirs).total() / (ours.total() or 1), i, j)
        for i, ours in enumerate(wanted)
        for j, theirs in enumerate(given)
    ]
    scores, used_wanted, used_given = [], set(), set()
    for score, i, j in sorted(pairs, key=lambda pair: -pair[0]):
        if i not in used_wanted and j not in used_given:
            scores.append(score)
            used_wanted.add(i)
            used_given.add(j)
    return scores
