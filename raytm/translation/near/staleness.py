"""Which words of a person's translation no longer hold.

The model scores the translation against the old source and against the new one. The words that
became less likely are stale, and those that it merely dislikes are not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from raytm.checks.source import Source
from raytm.engines.engine import Score, Scoring
from raytm.glossary.entries import Found
from raytm.segments.alignment import Words
from raytm.translation.asking import Asker
from raytm.translation.drafts import Draft
from raytm.translation.near.change import Change
from raytm.translation.near.differences import tokens_of

_DOUBTFUL, _STALE = 0.7, 2.5
"""The fall in a word's log-probability that ends the prefix, and that which makes it stale."""


@dataclass
class Mend:
    """One sentence's match, and what the model thinks of each of its tokens and of its end."""

    draft: Draft
    change: Change
    person: Words
    before: np.ndarray
    """The log-probabilities, given the old source."""
    now: Score
    kept: int = 0
    """How many tokens the model is given as its prefix."""

    @property
    def falls(self) -> np.ndarray:
        return self.before - by_token(self.now)

    @property
    def first_doubtful(self) -> int:
        return int((self.falls >= min(_DOUBTFUL, self.falls.max())).argmax())

    @property
    def stale(self) -> set[int]:
        falls = self.falls
        # Where the source lost a word, something has to go, however little the model minds it.
        least = min(_STALE, max(_DOUBTFUL, falls.max())) if self.change.gone else _STALE
        return {*np.flatnonzero(falls >= least).tolist()}


def by_token(score: Score) -> np.ndarray:
    return np.array([*score.spans, score.total - sum(score.spans)])


def weigh_matches(asker: Asker, asked: Sequence[tuple[Draft, Change]]) -> list[Mend]:
    people = [
        tokens_with_fields(change.match.target, change.match.source, change.places)
        for _, change in asked
    ]
    questions = [
        Scoring(source, person.text, tuple(person.spans))
        for (draft, change), person in zip(asked, people, strict=True)
        for source in (change.match.source, draft.source)
    ]
    scores = iter(asker.engine.score(questions) if questions else ())
    return [
        Mend(draft, change, person, by_token(next(scores)), next(scores))
        for (draft, change), person in zip(asked, people, strict=True)
    ]


def tokens_with_fields(text: str, source: Source, places: Sequence[Found | None]) -> Words:
    met = zip(source.constraints, places, strict=True)
    return tokens_of(text, [(p.start, p.end) for each, p in met if p and each.kind != "term"])
