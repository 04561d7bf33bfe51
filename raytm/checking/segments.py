"""Cutting a line into pieces that a model can translate, and joining their translations."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from raytm.checking.constraints import Constraint
from raytm.languages.language import Language
from raytm.languages.sentences import split_sentences

Span = tuple[int, int]

_FIELD = re.compile(r"[^\t\n]+")
# From the best place to cut a long sentence to the worst.
_BREAKS = [re.compile(mark) for mark in (r"[.!?;:]\s|[；：]", r",\s|[，、]", r"\s", r"(?s).")]


@dataclass(frozen=True)
class Segment:
    start: int
    """Where it starts in its line."""
    text: str
    constraints: list[Constraint]
    """With offsets into `text`."""


def find_sentences(text: str, language: Language) -> list[Span]:
    """The spans of a line's sentences. A tab or a line break ends one too."""
    return [
        (field.start() + start, field.start() + end)
        for field in _FIELD.finditer(text)
        for start, end in split_sentences(field[0], language)
    ]


def cut_line(
    text: str,
    sentences: Sequence[Span],
    constraints: Sequence[Constraint],
    fits: Callable[[Segment], bool],
) -> list[Segment]:
    """The sentences, halved until each `fits`. No cut falls inside a constraint."""
    inside = {at for each in constraints for at in range(each.start + 1, each.end)}
    spans: list[Span] = []
    for start, end in sentences:
        spans.append((spans.pop()[0] if spans and start in inside else start, end))

    def halves(start: int, end: int) -> Iterator[Segment]:
        body = text[start:end].strip()
        if not body:
            return
        start = text.index(body, start)
        end = start + len(body)
        own = [each.moved(-start) for each in constraints if start <= each.start < end]
        segment = Segment(start, body, own)
        cut = None if fits(segment) else _middle_break(text, start, end, inside)
        if cut is None:
            yield segment
        else:
            yield from halves(start, cut)
            yield from halves(cut, end)

    return [segment for span in spans for segment in halves(*span)]


def _middle_break(text: str, start: int, end: int, inside: set[int]) -> int | None:
    for pattern in _BREAKS:
        # Good breaks are only sought away from the ends, where a cut would gain nothing.
        margin = (end - start) // 8 if pattern in _BREAKS[:2] else 0
        ends = (found.end() for found in pattern.finditer(text, start + margin, end - margin))
        if cuts := [cut for cut in ends if cut < end and cut not in inside]:
            return min(cuts, key=lambda cut: abs(2 * cut - start - end))
    return None


def join_line(
    text: str,
    segments: Sequence[Segment],
    translations: Sequence[str],
    source: Language,
    target: Language,
) -> str:
    """The translations, with the white space that the source has around its segments."""
    joined, done = "", 0
    for segment, translation in zip(segments, translations, strict=True):
        gap = text[done : segment.start]
        if joined and source.spaced != target.spaced and not gap.strip(" "):
            gap = (
                " " if target.spaced or (joined[-1].isascii() and translation[:1].isascii()) else ""
            )
        joined, done = joined + gap + translation, segment.start + len(segment.text)
    return joined + text[done:]
