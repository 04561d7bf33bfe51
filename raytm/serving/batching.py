"""Batching across requests.

Each request has a thread, and only its calls to the engine are pooled. So requests with different
glossaries share a batch, and one that needs a repair keeps no other waiting for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from threading import Lock, Semaphore
from typing import TYPE_CHECKING

from raytm.checks.source import Source
from raytm.core.errors import InputError
from raytm.engines.engine import Candidate, Engine, Score, Scoring, Strategy
from raytm.engines.request import Request
from raytm.serving.failures import engine_failure

if TYPE_CHECKING:
    import numpy as np

    from raytm.segments.alignment import Words

# About what CTranslate2 gives to one core at a time.
BATCH_CHARACTERS, _SEARCH_CHARACTERS = 3000, 750
_LEAST_CHARACTERS, _ALIGNED_PAIRS = 50, 16


def _size(segment: Request) -> int:
    return max(len(segment.text), _LEAST_CHARACTERS)


def _slices(segments: Iterable[Request], most: int) -> Iterator[list[Request]]:
    part, size = list[Request](), 0
    for segment in segments:
        if part and size + _size(segment) > most:
            yield part
            part, size = [], 0
        part.append(segment)
        size += _size(segment)
    yield part


@dataclass(eq=False)
class _Call:
    segments: Sequence[Request]
    strategy: Strategy
    size: int
    length_class: int
    answer: Future[list[list[Candidate]]] = field(default_factory=Future)

    @property
    def kind(self) -> tuple[Strategy, int]:
        """What the calls of one batch share."""
        return self.strategy, self.length_class


class _Batcher:
    """A free worker takes what has gathered meanwhile, so a lone request waits for nothing."""

    def __init__(
        self, engine: Engine, workers: int, size: int, observe: Callable[[int], None]
    ) -> None:
        self._engine, self._size, self._observe = engine, size, observe
        self._pool, self._lock, self._waiting = ThreadPoolExecutor(workers), Lock(), list[_Call]()
        # Long calls, taken together, leave one worker to the short ones.
        self._turns = Semaphore(max(1, workers - 1))

    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        if sum(map(_size, segments)) <= self._size:
            return self._submit(segments, strategy).result()
        # Sentences of like length need little padding.
        order = sorted(range(len(segments)), key=lambda at: len(segments[at].text))
        slices = []
        for part in _slices((segments[at] for at in order), self._size):
            self._turns.acquire()
            slices.append(self._submit(part, strategy))
            slices[-1].add_done_callback(lambda _: self._turns.release())
        answers = (candidates for each in slices for candidates in each.result())
        return [candidates for _, candidates in sorted(zip(order, answers, strict=True))]

    def _submit(
        self, segments: Sequence[Request], strategy: Strategy
    ) -> Future[list[list[Candidate]]]:
        size = min(sum(map(_size, segments)), self._size)
        longest = max(map(self._engine.length_class, segments), default=0)
        call = _Call(segments, strategy, size, longest)
        with self._lock:
            self._waiting.append(call)
        self._pool.submit(self._work)
        return call.answer

    def _work(self) -> None:
        batch, room = list[_Call](), self._size
        with self._lock:
            for call in self._waiting:
                if call.kind == self._waiting[0].kind and call.size <= room:
                    batch.append(call)
                    room -= call.size
            self._waiting = [call for call in self._waiting if call not in batch]
        if batch:
            self._answer(batch)

    def _answer(self, batch: list[_Call]) -> None:
        segments = [segment for call in batch for segment in call.segments]
        self._observe(len(segments))
        try:
            answers = iter(self._engine.translate(segments, batch[0].strategy))
        except Exception as error:
            if len(batch) == 1:
                failure = engine_failure(error) if isinstance(error, InputError) else error
                batch[0].answer.set_exception(failure)
                return
            # One request's text must not fail the others.
            for call in batch:
                self._answer([call])
        else:
            for call in batch:
                call.answer.set_result(list(islice(answers, len(call.segments))))


class BatchingEngine(Engine):
    """An engine whose calls from many threads are made together."""

    def __init__(self, engine: Engine, workers: int, observe: Callable[[int], None]) -> None:
        self._engine, self.abilities, self.choose = engine, engine.abilities, engine.choose
        self._plain = _Batcher(engine, workers, BATCH_CHARACTERS, observe)
        # Constrained search is slow, so it has a queue of its own.
        self._forced = _Batcher(engine, 1, _SEARCH_CHARACTERS, observe)

    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        return (self._forced if strategy.force else self._plain).translate(segments, strategy)

    def score(self, questions: Sequence[Scoring]) -> list[Score]:
        parts = (
            questions[at : at + _ALIGNED_PAIRS] for at in range(0, len(questions), _ALIGNED_PAIRS)
        )
        return [score for part in parts for score in self._engine.score(part)]

    def fits(self, segment: Source) -> bool:
        return self._engine.fits(segment)

    def align(self, pairs: Sequence[tuple[Words, Words]]) -> list[np.ndarray]:
        # All at once, a document's pairs would take every core.
        parts = (pairs[at : at + _ALIGNED_PAIRS] for at in range(0, len(pairs), _ALIGNED_PAIRS))
        return [table for part in parts for table in self._engine.align(part)]
