"""A line on its way through the translator: read, cut into sentences, and put together again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from raytm.checks.constraints import constrain, read_source
from raytm.checks.items import without_markers
from raytm.checks.source import Source
from raytm.engines.engine import Engine
from raytm.glossary.entries import Match
from raytm.glossary.glossary import Glossary
from raytm.glossary.matching import find_forms
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.segments.printf import BARE_PERCENT, with_percents_escaped
from raytm.segments.results import Flag, Translation
from raytm.segments.segment import Segment, Span
from raytm.translation.counts import Counts, with_counts
from raytm.translation.cutting import CutParagraph, cut_paragraph, keep_whole
from raytm.translation.finishing import Finished
from raytm.translation.memory import Memory
from raytm.translation.sentences import join

_ALIGNED = 1000
"""The most characters of a paragraph into whose translation an engine can put codes back."""


@dataclass(frozen=True)
class Context:
    """What all the paragraphs of a line have in common."""

    engine: Engine
    languages: tuple[Language, Language]
    glossary: Glossary
    placed: Sequence[Match] = ()
    """The terms whose offsets the line gave."""
    is_own_glossary: bool = False
    """Whether the line brought the glossary."""
    memory: Memory | None = None
    counts: Counts = field(default_factory=Counts)
    printf: bool = False
    """Whether a percent sign must be written as %%."""


class Paragraph:
    """A line, a document's segment, or one wording of an ICU message."""

    def __init__(self, given: str | Segment, context: Context) -> None:
        self._context = context
        source = _read(given, context)
        engine = context.engine
        sentences = find_sentences(source.text, context.languages[0])
        items, matches = without_markers(
            source.text, sentences, self._matches(source), context.languages[0]
        )
        source = constrain(source, matches, items, context.languages, engine.choose)
        self._source = with_counts(source, context.counts, context.languages)
        self._cut = self._cut_for_memory(sentences) or (
            keep_whole(self._source)
            if engine.abilities.markup
            else cut_paragraph(self._source, self._with_known_markers(sentences, items))
        )

    def _cut_for_memory(self, sentences: Sequence[Span]) -> CutParagraph | None:
        """The paragraph in parts that the memory has, where the engine would cut it otherwise."""
        memory, source, engine = self._context.memory, self._source, self._context.engine
        if not memory:
            return None
        is_alignable = not source.codes or engine.abilities.markup or len(source.text) <= _ALIGNED
        cuts = [[(0, len(source.text))]] if is_alignable else []
        if engine.abilities.markup and all(code.is_placeholder for code in source.codes):
            cuts.append([*sentences])
        for spans in cuts:
            cut = cut_paragraph(source, spans)
            if any(memory.find(each, self._context.languages) for each in cut.sentences):
                return cut
        return None

    def _with_known_markers(self, sentences: list[Span], items: list[Span]) -> list[Span]:
        """The items. One that the memory has with its marker keeps it, and reaches no model."""
        memory = self._context.memory
        if not memory or items == sentences:
            return items
        cut = cut_paragraph(self._source, sentences)
        known = {
            start
            for start, each in zip(cut.starts, cut.sentences, strict=True)
            if memory.find(each, self._context.languages)
        }
        pairs = zip(sentences, items, strict=True)
        return [sentence if sentence[0] in known else item for sentence, item in pairs]

    def _matches(self, source: Segment) -> list[Match]:
        """The terms, with offsets into the plain text."""
        placed = []
        for match in self._context.placed:
            first = bisect_left(source.markup_spans, match.start, key=lambda span: span[0])
            last = bisect_right(source.markup_spans, match.end, key=lambda span: span[1])
            if first < last:
                placed.append(Match(match.entry, first, last, is_given=True))
        # A tab is a boundary, which no term crosses.
        free = [
            match
            for match in self._context.glossary.match(source.text.replace("\t", "\ufffc"))
            if not any(match.start < each.end and each.start < match.end for each in placed)
        ]
        return sorted(placed + free, key=lambda match: match.start)

    def sentences(self) -> Iterator[Source]:
        blacklist = self._context.glossary.blacklist
        for sentence in self._cut.sentences:
            yield replace(sentence, blacklist=blacklist) if blacklist else sentence

    def assemble(self, finished: Iterator[Finished]) -> Translation:
        """The translation, from those of `sentences` in their order."""
        parts = [self._with_percents(next(finished)) for _ in self._cut.sentences]
        joined = join(self._cut, parts, self._context.languages)
        line = Translation(
            joined.segment.markup(),
            joined.terms,
            [*dict.fromkeys([*joined.flags, *self._absent()])],
            confidence=None if joined.confidence is None else round(joined.confidence, 3),
            origin="memory" if joined.from_memory else None,
            usage=joined.usage,
            unapplied=sorted((*self._source.unapplied, *joined.unapplied), key=lambda u: u.start),
        )
        return line.moved(self._source.markup_span, joined.segment.markup_span)

    def _with_percents(self, part: Finished) -> Finished:
        """Only the whole line shows whether it is a format string. A person's text stays."""
        is_escaped = any(code.original == "%%" for code in self._source.codes)
        if part.from_memory and not is_escaped:
            return part
        segment = with_percents_escaped(part.segment) if self._context.printf else part.segment
        return replace(part, segment=segment, flags=[f for f in part.flags if f != BARE_PERCENT])

    def _absent(self) -> Iterator[Flag]:
        """A flag for each of the line's own terms that was not used, and is in no longer one."""
        source, language = self._source, self._context.languages[0]
        if self._context.is_own_glossary:
            used = {each.entry for each in source.constraints}
            taken = {at for each in source.constraints for at in range(each.start, each.end)}
            for entry in (each for each in self._context.glossary if each not in used):
                places = find_forms([entry.source], source.text, language)
                if not places:
                    yield Flag("glossary", f"the text does not have its term {entry.source}")
                elif not any(taken.intersection(range(each.start, each.end)) for each in places):
                    yield Flag(
                        "glossary", f"its term {entry.source} is another part of speech here"
                    )


def _read(given: str | Segment, context: Context) -> Segment:
    if isinstance(given, Segment) and not context.engine.abilities.markup:
        return given
    # What such an engine writes is read as a line, so what it is given must be read as one too.
    markup = given if isinstance(given, str) else given.markup()
    return read_source(markup, context.glossary, counted="#" in context.counts.arguments)
