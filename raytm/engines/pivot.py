"""A chain of two engines: the second translates what the first wrote."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from raytm.checks.places import find_places
from raytm.checks.source import Source
from raytm.engines.engine import Abilities, Candidate, Engine, Strategy
from raytm.engines.request import Request
from raytm.languages.language import Language
from raytm.segments.results import TokenUsage

if TYPE_CHECKING:
    import numpy as np

    from raytm.segments.alignment import Words


class PivotEngine(Engine):
    def __init__(self, first: Engine, second: Engine, pivot: Language) -> None:
        self._first, self._second, self._pivot = first, second, pivot
        # Where a term went in the pivot language is not known, so it can only be forced.
        markup = first.abilities.markup and second.abilities.markup
        self.abilities = Abilities(
            markup=markup,
            continuing=second.abilities.continuing,
            forcing=second.abilities.forcing,
            feedback=second.abilities.feedback,
            remote=first.abilities.remote or second.abilities.remote,
        )
        self.choose = second.choose

    def fits(self, segment: Source) -> bool:
        return self._first.fits(segment) and self._second.fits(segment)

    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        sources = [
            replace(
                segment,
                codes=segment.codes if self.abilities.markup else (),
                constraints=tuple(each for each in segment.constraints if each.kind != "term"),
                banned=(),
                prefix="",
                feedback=(),
            )
            for segment in segments
        ]
        pivots = [best for best, *_ in self._first.translate(sources, Strategy(strategy.beam))]
        passed_on = [self._carry(s, pivot.text) for s, pivot in zip(segments, pivots, strict=True)]
        results = self._second.translate(passed_on, strategy)
        return [
            [
                replace(
                    each,
                    flags=pivot.flags + each.flags,
                    usage=TokenUsage() + pivot.usage + each.usage,
                )
                for each in candidates
            ]
            for pivot, candidates in zip(pivots, results, strict=True)
        ]

    def _carry(self, source: Request, text: str) -> Request:
        """The pivot text, with the source's constraints. Only placeholders have places in it."""
        places, end = find_places(text, source, self._pivot).places, len(text)
        constraints = [
            each.at(place.start, place.end) if place and each.kind != "term" else each.at(end, end)
            for each, place in zip(source.constraints, places, strict=True)
        ]
        constraints.sort(key=lambda each: each.start)
        return replace(source, text=text, codes=(), constraints=tuple(constraints), examples=())

    def estimate(self, segments: Sequence[Request]) -> TokenUsage:
        return self._first.estimate(segments) + self._second.estimate(segments)

    def align(self, pairs: Sequence[tuple[Words, Words]]) -> list[np.ndarray]:
        from raytm.segments.alignment import Words

        sources, targets = [source for source, _ in pairs], [target for _, target in pairs]
        results = self._first.translate([Request(source.text) for source in sources], Strategy())
        pivots = [
            Words.of(best.text.strip() or source.text)
            for (best, *_), source in zip(results, sources, strict=True)
        ]
        there = self._first.align(list(zip(sources, pivots, strict=True)))
        onward = self._second.align(list(zip(pivots, targets, strict=True)))
        return [second @ first for first, second in zip(there, onward, strict=True)]
