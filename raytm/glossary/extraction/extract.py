"""From a corpus's pairs to its best terms."""

import heapq
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from raytm.glossary.extraction.alignment import Alignment
from raytm.glossary.extraction.candidates import Candidate, find_candidates
from raytm.glossary.extraction.translations import Translated, Use, find_translations
from raytm.glossary.extraction.words import Words
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language

_LINKS_AT_ONCE = 12_000_000
_EXAMPLE_CHARACTERS = 70


class Rendering(NamedTuple):
    target: str
    share: float
    """Of the sampled rows that have the term."""
    example: tuple[str, str]


class Term(NamedTuple):
    source: str
    rows: int
    renderings: list[Rendering]


def extract_terms(
    pairs: pl.DataFrame, source: Language, target: Language, top: int, known: Glossary | None
) -> list[Term]:
    """The `top` best terms that `known` lacks. A larger `top` only adds to the list."""
    words = Words(pairs["source"], source)
    best: list[tuple[float, int, Term]] = []
    listed: set[str] = set()
    for order, (candidate, alignment) in enumerate(_aligned(words, pairs["target"], target)):
        # A score is at most the termhood, so no later candidate could enter the list.
        if len(best) == top and candidate.termhood <= best[0][0]:
            break
        if not (found := find_translations(candidate, words, alignment)):
            continue
        term, _, translations = found
        # The matcher takes a hyphen for a space.
        spelling = term.lower().replace("-", " ")
        if spelling in listed or (known and _is_known(term, known)):
            continue
        listed.add(spelling)
        if weight := _weight(found):
            renderings = [
                Rendering(each.target, each.share, _example(each.uses, pairs))
                for each in translations
            ]
            entry = candidate.termhood * weight, -order, Term(term, candidate.rows, renderings)
            (heapq.heappush if len(best) < top else heapq.heappushpop)(best, entry)
    return [term for *_, term in sorted(best, reverse=True)]


def _aligned(
    words: Words, targets: pl.Series, language: Language
) -> Iterator[tuple[Candidate, Alignment]]:
    """Each candidate with an alignment of its sampled rows, which is all of a small corpus."""
    lengths = np.diff(words.starts)
    candidates = find_candidates(words)
    while True:
        batch, links, taken = [], 0, np.zeros(len(lengths), bool)
        for candidate in candidates:
            batch.append(candidate)
            rows = words.row_of(candidate.sample)
            links += int((lengths[rows[~taken[rows]]] ** 2).sum())
            taken[rows] = True
            if links > _LINKS_AT_ONCE:
                break
        if not batch:
            return
        spare = np.cumsum(lengths**2 * ~taken) <= _LINKS_AT_ONCE - links
        rows = np.flatnonzero(taken | spare)
        alignment = Alignment(words, rows, Words(targets[rows], language))
        yield from ((candidate, alignment) for candidate in batch)


def _is_known(term: str, known: Glossary) -> bool:
    return any(found.end - found.start == len(term) for found in known.match(term))


def _weight(found: Translated) -> float:
    """From 0 to 1: how steady the translation is, and how much an entry would be worth."""
    term, is_name, translations = found
    first = translations[0]
    # Two rows of two are weaker evidence than fifty of fifty.
    steadiness = sum(each.share for each in translations[:2]) / 2 + first.share / 2
    steadiness *= len(first.uses) / (len(first.uses) + 1)
    weight = 0.5 if is_name else 0.75 if term.isupper() else 1
    # Most such phrases name a cell or a figure.
    weight *= 0.4 if re.search(r"\b[A-Z]\d+$", term) else 1
    if [each.target for each in translations] == [term]:
        # A plain word that both languages spell alike needs no entry.
        weight *= 0 if term.islower() else 0.6
    return weight * steadiness


def _example(uses: Sequence[Use], pairs: pl.DataFrame) -> tuple[str, str]:
    rows = pairs[[use.row for use in uses[:10]]].rows()
    return min(rows, key=lambda pair: abs(len(pair[0]) - _EXAMPLE_CHARACTERS))
