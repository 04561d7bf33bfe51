"""An engine that takes no constraints. Its lines are checked, and never changed."""

from collections.abc import Callable, Sequence

from raytm.checking.check import check
from raytm.checking.reporting import Attempt, report
from raytm.checking.results import Translation
from raytm.checking.segments import Segment
from raytm.engines.command import run_command
from raytm.engines.spec import EngineSpec
from raytm.languages.language import Language
from raytm.translation.modes import Mode

Pivot = Callable[[list[str]], list[str]]
"""What the earlier steps of a chain make of some sentences."""


class Relay:
    def __init__(self, step: EngineSpec, language: Language, pivot: Pivot | None) -> None:
        self._step, self._language, self._pivot = step, language, pivot

    def fits(self, segment: Segment) -> bool:
        return True

    def translate(self, segments: Sequence[Segment], mode: Mode) -> list[Translation]:
        texts = [segment.text for segment in segments]
        texts = self._pivot(texts) if self._pivot else texts
        texts = texts if self._step.copies else run_command(self._step, texts)
        results = []
        for segment, text in zip(segments, texts, strict=True):
            attempt = Attempt(text, check(text, segment.constraints, self._language))
            words = [text[at.start : at.end] if at else None for at in attempt.verdict.places]
            results.append(report(segment, attempt, attempt, words))
        return results
