"""One sentence's beam: which hypotheses go on after each step, and when the search is over."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from raytm.decoding.automaton import Alphabet, Automaton, State
from raytm.nn.controls import Controls
from raytm.nn.decoded import Decoded, length_limit

STUCK_ON = 8.0
"""The cost of going on, to fit a term in, where the model would end the sentence."""
MAX_EXTRA_WIDTH = 15
_TRIED_IN_EACH_ROW = 3
_FULL_LENGTH = {False: 1.25, True: 1.6}
"""The ids that a translation may have for each id of its source. A pretrained vocabulary, which
was seldom made for both languages alike, needs more."""


class Hypothesis(NamedTuple):
    score: float
    row: int
    """The hypothesis of the step before that it continues."""
    piece: int
    earlier: "Hypothesis | None" = None
    state: State = Automaton.start

    def ids(self) -> list[int]:
        ids, hypothesis = [], self
        while hypothesis.earlier:
            ids.append(hypothesis.piece)
            hypothesis = hypothesis.earlier
        return ids[::-1]


@dataclass(frozen=True)
class Predictions:
    """The model's next ids for the rows of one beam."""

    scores: np.ndarray
    """Rows by ids: log-probabilities."""
    best: Sequence[Sequence[int]]
    """Each row's likeliest ids, in order."""


class Beam:
    """Plain beam search, with CTranslate2's rules for ending and for normalising by length."""

    def __init__(self, size: int, limit: int, controls: Controls) -> None:
        self.size = self.width = size
        self.tried = 2 * size
        """How many of each row's likeliest ids it looks at."""
        self._end = controls.end
        self.limit, self.length = limit, 0
        self.live = [Hypothesis(0.0, 0, controls.start[-1])]
        self._finished: list[tuple[float, Hypothesis, bool]] = []

    def advance(self, predictions: Predictions) -> None:
        """Take a step. The beam has no live hypothesis once its search is over."""
        self.length += 1
        ranked, self.live = self._rank(predictions), []
        for place, candidate in enumerate(ranked):
            if candidate.piece != self._end and not self._is_last_step():
                self.live.append(candidate)
                if len(self.live) == self.width:
                    break
            elif place < self.width:
                cut = candidate.piece != self._end or self.length > self.limit
                self._finished.append((self._normalise(candidate.score), candidate, cut))
        if self._is_over():
            self.live = []

    def result(self) -> Decoded:
        _, best, cut = max(self._finished, key=lambda finished: finished[0])
        return Decoded([piece for piece in best.ids() if piece != self._end], cut, best.score)

    def _rank(self, predictions: Predictions) -> list[Hypothesis]:
        candidates = [
            Hypothesis(earlier.score + predictions.scores.item(row, piece), row, piece, earlier)
            for row, earlier in enumerate(self.live)
            for piece in predictions.best[row]
        ]
        return sorted(candidates, key=lambda candidate: -candidate.score)

    def _normalise(self, score: float) -> float:
        return score / self.length

    def _is_last_step(self) -> bool:
        return self.length == self.limit

    def _is_over(self) -> bool:
        return len(self._finished) >= self.size


class ConstrainedBeam(Beam):
    """Dynamic beam allocation (Post and Vilar, 2018): only what meets every constraint may end.

    Hypotheses compete within banks of equal progress, and the banks take turns to fill the beam.
    """

    def __init__(
        self, size: int, source: Sequence[int], automaton: Automaton, alphabet: Alphabet
    ) -> None:
        super().__init__(size, length_limit(source) + automaton.size, alphabet.subwords.controls)
        self._automaton, self._alphabet = automaton, alphabet
        self._full_length = _FULL_LENGTH[alphabet.subwords.pretrained] * len(source)
        # With fewer places than banks, a term is rushed, or else stuck on at the end.
        self.width = size + min(automaton.size + 1, MAX_EXTRA_WIDTH)
        self.tried = _TRIED_IN_EACH_ROW

    def _candidates(self, predictions: Predictions) -> Iterator[Hypothesis]:
        for row, earlier in enumerate(self.live):
            progress, scores = self._automaton.progress(earlier.state), predictions.scores[row]
            best = predictions.best[row][: self.tried]
            stuck = STUCK_ON * (best[0] == self._end and not progress.may_end)
            if self.length > self.limit:
                pieces = [self._end] if progress.may_end else progress.advancing[:1]
            else:
                pieces = [*best, *progress.advancing]
                if progress.needs_break:
                    pieces.append(
                        int(np.where(self._alphabet.inside_word, -np.inf, scores).argmax())
                    )
            for piece in dict.fromkeys(pieces):
                if piece != self._end or progress.may_end:
                    state, cost = self._automaton.step(earlier.state, piece)
                    score = earlier.score + scores.item(piece) - (cost + stuck)
                    yield Hypothesis(score, row, piece, earlier, state)

    def _rank(self, predictions: Predictions) -> list[Hypothesis]:
        taken: Counter[float] = Counter()
        turns, furthest = [], -np.inf
        for candidate in sorted(self._candidates(predictions), key=lambda each: -each.score):
            bank = self._automaton.progress(candidate.state).bank
            # One with a lower score and fewer constraints met than another is ranked after it.
            turns.append((taken[bank] + (bank < furthest), candidate))
            taken[bank] += 1
            furthest = max(furthest, bank)
        ranked = [candidate for _, candidate in sorted(turns, key=lambda turn: turn[0])]
        # The furthest always has a place, so that some hypothesis meets every constraint.
        leader = next(c for c in ranked if self._automaton.progress(c.state).bank == furthest)
        return [leader, *(candidate for candidate in ranked if candidate is not leader)]

    def _normalise(self, score: float) -> float:
        # Length gains nothing past this, or a cheap loop would dilute the cost of a forced term.
        return score / min(self.length, self._full_length)

    def _is_last_step(self) -> bool:
        return False

    def _is_over(self) -> bool:
        if not self._finished:
            return False
        # Those that rushed their terms end first, so their number says nothing.
        best = max(finished[0] for finished in self._finished)
        return all(hypothesis.score / self._full_length < best for hypothesis in self.live)
