"""Cutting a paragraph into segments that a model can translate, and joining the translations."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from raytm.checks.source import Source
from raytm.languages.language import Language
from raytm.segments.segment import Code, Segment, Span

# From the best place to cut a long sentence to the worst.
_BREAKS = [re.compile(mark) for mark in (r"[.!?;:]\s|[；：]", r",\s|[，、]", r"\s", r"(?s).")]


@dataclass(frozen=True)
class CutParagraph:
    sentences: list[Source]
    starts: list[int]
    """Where each sentence starts in the paragraph's text."""
    gaps: list[Segment]
    """The white space and codes before each sentence, and after the last."""

    def join(
        self, translations: Sequence[Segment], source: Language, target: Language
    ) -> tuple[Segment, list[int]]:
        """The translations with what the source has around its sentences, and where each starts."""
        parts = [self.gaps[0]]
        for at, (translation, gap) in enumerate(zip(translations, self.gaps[1:], strict=True), 1):
            between = at < len(translations) and not gap.codes and not gap.text.strip(" ")
            if between and source.spaced != target.spaced:
                latin = (translation.text[-1:] + translations[at].text[:1]).isascii()
                gap = Segment(" " if target.spaced or latin else "")
            parts += translation, gap
        return Segment.joining(parts), [*accumulate(len(part.text) for part in parts)][:-1:2]


def keep_whole(paragraph: Source) -> CutParagraph:
    """The paragraph as one segment, for an engine that reads markup. A message stays a field."""
    text = paragraph.text
    if not text.strip():
        return CutParagraph([], [], [paragraph])
    start, end = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    start = min([start, *(code.start for code in paragraph.codes)])
    end = max([end, *(code.end for code in paragraph.codes)])
    codes = (
        replace(code, original=text[code.start : code.end]) if code.branches else code
        for code in paragraph.codes
    )
    segment = Source(
        text[start:end],
        tuple(code.at(code.start - start, code.end - start) for code in codes),
        tuple(each.at(each.start - start, each.end - start) for each in paragraph.constraints),
    )
    return CutParagraph([segment], [start], [Segment(text[:start]), Segment(text[end:])])


def cut_paragraph(
    paragraph: Source, sentences: Sequence[Span], fits: Callable[[Source], bool]
) -> CutParagraph:
    """The sentences, halved until each `fits`. No cut falls inside a constraint."""
    text, constraints = paragraph.text, paragraph.constraints
    inside = {at for each in constraints for at in range(each.start + 1, each.end)}
    spans: list[Span] = []
    for start, end in sentences:
        spans.append((spans.pop()[0] if spans and start in inside else start, end))

    def halves(start: int, end: int) -> Iterator[tuple[int, Source]]:
        body = text[start:end].strip()
        if not body:
            return
        start = text.index(body, start)
        end = start + len(body)
        held = (c.at(c.start - start, c.end - start) for c in constraints if start <= c.start < end)
        segment = Source(body, constraints=tuple(held))
        cut = None if fits(segment) else _middle_break(text, start, end, inside)
        if cut is None:
            yield start, segment
        else:
            yield from halves(start, cut)
            yield from halves(cut, end)

    return _share_codes(paragraph, [half for span in spans for half in halves(*span)])


def _middle_break(text: str, start: int, end: int, inside: set[int]) -> int | None:
    for pattern in _BREAKS:
        # Good breaks are only sought away from the ends, where a cut would gain nothing.
        margin = (end - start) // 8 if pattern in _BREAKS[:2] else 0
        ends = (found.end() for found in pattern.finditer(text, start + margin, end - margin))
        if cuts := [cut for cut in ends if cut < end and cut not in inside]:
            return min(cuts, key=lambda cut: abs(2 * cut - start - end))
    return None


def _share_codes(paragraph: Source, sentences: list[tuple[int, Source]]) -> CutParagraph:
    """Give each code to a sentence or a gap. At a sentence's edge, only its pairs are its own."""
    waiting, cut, done = deque(paragraph.codes), CutParagraph([], [], []), 0

    def take(start: int, end: int, count_at_end: Callable[[list[Code]], int]) -> tuple[Code, ...]:
        taken, edge = [], []
        while waiting and waiting[0].start < end:
            taken.append(waiting.popleft())
        while waiting and waiting[0].end == end:
            edge.append(waiting.popleft())
        count = count_at_end(edge)
        waiting.extendleft(reversed(edge[count:]))
        return tuple(code.at(code.start - start, code.end - start) for code in taken + edge[:count])

    def before_opening(edge: list[Code]) -> int:
        opening = (at for at, code in enumerate(edge) if code.kind in ("open", "accelerator"))
        return next(opening, len(edge))

    def through_closing(edge: list[Code]) -> int:
        return max((at + 1 for at, code in enumerate(edge) if code.kind == "close"), default=0)

    for start, sentence in sentences:
        cut.gaps.append(Segment(paragraph.text[done:start], take(done, start, before_opening)))
        done = start + len(sentence.text)
        cut.sentences.append(replace(sentence, codes=take(start, done, through_closing)))
        cut.starts.append(start)
    cut.gaps.append(Segment(paragraph.text[done:], take(done, len(paragraph.text), len)))
    return cut
