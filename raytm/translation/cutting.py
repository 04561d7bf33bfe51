"""Cutting a paragraph into segments that a model can translate, and joining the translations."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from raytm.checks.source import Source
from raytm.languages.language import Language
from raytm.segments.segment import Code, Segment, Span
from raytm.translation.clauses import best_cut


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
    """The paragraph as one segment, for an engine that reads markup."""
    text = paragraph.text
    if not text.strip():
        return CutParagraph([], [], [paragraph])
    start, end = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    start = min([start, *(code.start for code in paragraph.codes)])
    end = max([end, *(code.end for code in paragraph.codes)])
    segment = Source(
        text[start:end],
        tuple(code.at(code.start - start, code.end - start) for code in paragraph.codes),
        tuple(each.at(each.start - start, each.end - start) for each in paragraph.constraints),
    )
    return CutParagraph([segment], [start], [Segment(text[:start]), Segment(text[end:])])


def cut_paragraph(paragraph: Source, sentences: Sequence[Span]) -> CutParagraph:
    """The sentences. Two that a constraint runs across are one."""
    inside, spans = _inside(paragraph), list[Span]()
    for start, end in sentences:
        spans.append((spans.pop()[0] if spans and start in inside else start, end))
    parts = (_part(paragraph, *span) for span in spans)
    return _share_codes(paragraph, [(start, part) for start, part in parts if part.text])


def cut_sentence(
    sentence: Source, fits: Callable[[Source], bool], language: Language
) -> CutParagraph:
    """The sentence, halved at its clauses until each part `fits`. No cut falls in a constraint."""

    def halves(start: int, end: int) -> Iterator[tuple[int, Source]]:
        start, part = _part(sentence, start, end)
        if fits(part) or not (cut := best_cut(part.text, language, _inside(part))):
            is_continuation = sentence.is_continuation or bool(sentence.text[:start].strip())
            is_continued = sentence.is_continued or bool(sentence.text[end:].strip())
            yield start, replace(part, is_continuation=is_continuation, is_continued=is_continued)
        else:
            yield from halves(start, start + cut)
            yield from halves(start + cut, end)

    return _share_codes(sentence, [*halves(0, len(sentence.text))])


def _inside(source: Source) -> set[int]:
    return {at for each in source.constraints for at in range(each.start + 1, each.end)}


def _part(source: Source, start: int, end: int) -> tuple[int, Source]:
    """Where the words between these offsets start, and those words with their constraints."""
    body = source.text[start:end].strip()
    start = source.text.index(body, start)
    held = (c for c in source.constraints if start <= c.start < start + len(body))
    constraints = tuple(each.at(each.start - start, each.end - start) for each in held)
    return start, Source(body, (), constraints, blacklist=source.blacklist)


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
