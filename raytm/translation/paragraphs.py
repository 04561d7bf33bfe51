"""A line on its way through the translator: read, cut into sentences, and put together again."""

import re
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
from raytm.translation.near.precedents import with_examples, with_precedent
from raytm.translation.recall import Recall, Recalled, finish_recalled
from raytm.translation.sentences import join

_ALIGNED = 1000
"""The most characters of a paragraph into whose translation an engine can put codes back."""
_GAP = re.compile(r"(?<=\S)(?:[ \xa0]{3,}|\xa0{2}|[ \xa0]*[\u2002\u2003][\s\xa0]*)(?=\S)")
_WIDE_GAP = 5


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
    recall: Recall | None = None
    refusals: Sequence[Flag] = ()
    """Why the memory's translation of the whole line could not be used."""
    counts: Counts = field(default_factory=Counts)
    printf: bool = False
    """Whether a percent sign must be written as %%."""


class Paragraph:
    """A line, a document's segment, or one wording of an ICU message."""

    def __init__(self, given: str | Segment, context: Context) -> None:
        self._context, self._refusals = context, [*context.refusals]
        source = _read(given, context)
        engine = context.engine
        sentences = find_sentences(_with_tabs(source.text), context.languages[0])
        items, matches = without_markers(
            source.text, sentences, self._matches(source), context.languages[0]
        )
        source = constrain(source, matches, items, context.languages, engine.choose)
        self._source = with_counts(
            source, context.counts, context.languages, engine.abilities.markup
        )
        self._cut, self._recalled = self._cut_for_memory(sentences) or self._with_recalled(
            keep_whole(self._source)
            if engine.abilities.markup
            else cut_paragraph(self._source, self._with_known_markers(sentences, items))
        )

    def _with_recalled(self, cut: CutParagraph) -> tuple[CutParagraph, list[Recalled]]:
        recall, counts = self._context.recall, self._context.counts
        if not recall:
            return cut, [Recalled()] * len(cut.sentences)
        if numbers := next(iter(counts.arguments.values()), None):
            recall = replace(recall, occurrence=replace(recall.occurrence, numbers=numbers))
        recalled = recall.sentences(cut.sentences)
        self._refusals += (flag for each in recalled if not each.segment for flag in each.flags)
        return cut, recalled

    def _cut_for_memory(
        self, sentences: Sequence[Span]
    ) -> tuple[CutParagraph, list[Recalled]] | None:
        """The paragraph in parts that the memory has, where the engine would cut it otherwise."""
        source, engine = self._source, self._context.engine
        if not self._context.recall:
            return None
        is_alignable = not source.codes or engine.abilities.markup or len(source.text) <= _ALIGNED
        cuts = [cut_paragraph(source, [(0, len(source.text))])] if is_alignable else []
        if engine.abilities.markup and len(sentences) > 1:
            cut = cut_paragraph(source, sentences)
            cuts += [cut] * all(map(_has_whole_pairs, cut.sentences))
        for cut, recalled in map(self._with_recalled, cuts):
            if any(each.segment for each in recalled):
                return cut, recalled
        return None

    def _with_known_markers(self, sentences: list[Span], items: list[Span]) -> list[Span]:
        """The items. One that the memory has with its marker keeps it, and reaches no model."""
        if not self._context.recall or items == sentences:
            return items
        cut, recalled = self._with_recalled(cut_paragraph(self._source, sentences))
        known = {start for start, each in zip(cut.starts, recalled, strict=True) if each.segment}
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
            for match in self._context.glossary.match(
                _with_tabs(source.text).replace("\t", "\ufffc")
            )
            if not any(match.start < each.end and each.start < match.end for each in placed)
        ]
        return sorted(placed + free, key=lambda match: match.start)

    def sentences(self) -> Iterator[Source]:
        """Those that the engine must translate."""
        return (
            self._with_matches(each) for each, recalled in self._parts() if not recalled.segment
        )

    def _with_matches(self, sentence: Source) -> Source:
        context = self._context
        if not (recall := context.recall):
            return sentence
        # A plural form's words depend on its count, which a near match may not share.
        if not (context.counts.form or context.counts.arguments):
            sentence = with_precedent(sentence, recall, context.glossary)
        return with_examples(sentence, recall) if context.engine.abilities.examples else sentence

    def _parts(self) -> Iterator[tuple[Source, Recalled]]:
        blacklist = self._context.glossary.blacklist
        for sentence, recalled in zip(self._cut.sentences, self._recalled, strict=True):
            yield replace(sentence, blacklist=blacklist) if blacklist else sentence, recalled

    def assemble(self, finished: Iterator[Finished]) -> Translation:
        """The translation, from those of `sentences` in their order."""
        engine, languages = self._context.engine, self._context.languages
        parts = [
            self._with_percents(
                finish_recalled(engine, sentence, recalled, languages)
                if recalled.segment
                else next(finished)
            )
            for sentence, recalled in self._parts()
        ]
        joined = join(self._cut, parts, self._context.languages)
        line = Translation(
            joined.segment.markup(),
            joined.terms,
            [*dict.fromkeys([*joined.flags, *self._refusals, *self._absent()])],
            confidence=None if joined.confidence is None else round(joined.confidence, 3),
            origin="memory" if joined.from_memory else None,
            usage=joined.usage,
            unapplied=sorted((*self._source.unapplied, *joined.unapplied), key=lambda u: u.start),
            matches=[*joined.matches],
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
                    yield Flag("glossary", f"its term {entry.source} does not apply here")


def _with_tabs(text: str) -> str:
    """People part labels with a run of spaces, as with a tab. A short one may be a slip."""

    def as_tabs(gap: re.Match[str]) -> str:
        is_slip = text[gap.end()].islower() and len(gap[0]) < _WIDE_GAP
        return gap[0] if is_slip else "\t" * len(gap[0])

    return _GAP.sub(as_tabs, text)


def _has_whole_pairs(sentence: Segment) -> bool:
    opened, closed = ({c.pair for c in sentence.codes if c.kind == k} for k in ("open", "close"))
    return opened == closed


def _read(given: str | Segment, context: Context) -> Segment:
    if isinstance(given, Segment) and not context.engine.abilities.markup:
        return given
    # What such an engine writes is read as a line, so what it is given must be read as one too.
    markup = given if isinstance(given, str) else given.markup()
    return read_source(markup, context.glossary, counted="#" in context.counts.arguments)
