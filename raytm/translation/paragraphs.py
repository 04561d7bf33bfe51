"""A line on its way through the translator: read, cut into sentences, and put together again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from raytm.checks.constraints import constrain, read_source
from raytm.checks.items import without_markers
from raytm.checks.source import Source
from raytm.engines.engine import Engine
from raytm.glossary.entries import Match
from raytm.glossary.glossary import Glossary
from raytm.glossary.matching import find_forms
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.segments.icu import is_counted, without_quoting
from raytm.segments.results import Flag, TokenUsage, Translation, shift, with_branches
from raytm.segments.segment import Code, Segment, Span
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


class Paragraph:
    """A line, a document's segment, or a branch of an ICU message at `offset` in its line."""

    def __init__(
        self, given: str | Segment, context: Context, offset: int = 0, counted: bool = False
    ) -> None:
        self._context, self._offset = context, offset
        source = _read(given, context, counted)
        engine = context.engine
        sentences = find_sentences(source.text, context.languages[0])
        items, matches = without_markers(
            source.text, sentences, self._matches(source), context.languages[0]
        )
        self._source = constrain(source, matches, items, context.languages, engine.choose)
        self._cut = self._cut_for_memory(sentences) or (
            keep_whole(self._source)
            if engine.abilities.markup
            else cut_paragraph(self._source, self._with_known_markers(sentences, items))
        )
        self._messages = [(code, self._branches(code)) for code in source.codes if code.branches]

    def _cut_for_memory(self, sentences: Sequence[Span]) -> CutParagraph | None:
        """The paragraph in parts that the memory has, where the engine would cut it otherwise."""
        memory, source, engine = self._context.memory, self._source, self._context.engine
        if not memory:
            return None
        is_alignable = not source.codes or engine.abilities.markup or len(source.text) <= _ALIGNED
        cuts = [[(0, len(source.text))]] if is_alignable else []
        if engine.abilities.markup and all(
            c.is_placeholder and not c.branches for c in source.codes
        ):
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

    def _branches(self, code: Code) -> list["Paragraph"]:
        offset, counted = (
            self._offset + self._source.markup_spans[code.start][0],
            is_counted(code.original),
        )
        return [
            Paragraph(code.original[start:end], self._context, offset + start, counted)
            for start, end in code.branches
        ]

    def _matches(self, source: Segment) -> list[Match]:
        """The terms, with offsets into the plain text."""
        placed = []
        for match in self._context.placed:
            start, end = match.start - self._offset, match.end - self._offset
            first = bisect_left(source.markup_spans, start, key=lambda span: span[0])
            last = bisect_right(source.markup_spans, end, key=lambda span: span[1])
            if first < last and start >= 0 and end <= len(source.markup()):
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
        for _, branches in self._messages:
            for branch in branches:
                yield from branch.sentences()

    def assemble(self, finished: Iterator[Finished]) -> Translation:
        """The translation, from those of `sentences` in their order."""
        parts = [next(finished) for _ in self._cut.sentences]
        joined = join(self._cut, parts, self._context.languages)
        translated = [[each.assemble(finished) for each in own] for _, own in self._messages]
        whole, branches = self._fill(joined.segment, translated)
        judged: list[Finished | Translation] = [joined, *branches]
        scores = (round(each.confidence, 3) for each in judged if each.confidence is not None)
        usages = [each.usage for each in judged if each.usage]
        line = Translation(
            whole.markup(),
            joined.terms,
            [*joined.flags, *self._absent()],
            confidence=min(scores, default=None),
            origin="memory" if joined.from_memory and not self._messages else None,
            usage=sum(usages, TokenUsage()) if usages else None,
            unapplied=[*self._source.unapplied, *joined.unapplied],
        )
        line = line.moved(self._source.markup_span, whole.markup_span)
        return with_branches(line.moved(shift(self._offset), shift(0)), branches)

    def _fill(
        self, whole: Segment, translated: Sequence[Sequence[Translation]]
    ) -> tuple[Segment, list[Translation]]:
        """The translation with its messages filled in, and their branches with offsets into it."""
        if not translated:
            return whole, []
        filled = {
            self._source.text[code.start : code.end]: _fill(code, branches)
            for (code, _), branches in zip(self._messages, translated, strict=True)
        }
        names = [whole.text[code.start : code.end] for code in whole.codes]
        codes = (
            replace(code, original=filled[name][0]) if name in filled else code
            for code, name in zip(whole.codes, names, strict=True)
        )
        whole = Segment(without_quoting(whole.text, self._source.text), tuple(codes))
        starts = {
            name: whole.markup_span(code.start, code.end)[0]
            for code, name in zip(whole.codes, names, strict=True)
            if name in filled
        }
        # The branches of a message that was lost are not in the line.
        return whole, [
            branch.moved(shift(0), shift(starts[name]))
            for name, (_, branches) in filled.items()
            if name in starts
            for branch in branches
        ]

    def _absent(self) -> Iterator[Flag]:
        """A flag for each of the line's own terms that was not used, and is in no longer one."""
        source, language = self._source, self._context.languages[0]
        if self._context.is_own_glossary and not (self._offset or self._messages):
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


def _read(given: str | Segment, context: Context, counted: bool) -> Segment:
    if isinstance(given, Segment) and not context.engine.abilities.markup:
        return given
    # What such an engine writes is read as a line, so what it is given must be read as one too.
    markup = given if isinstance(given, str) else given.markup()
    return read_source(markup, context.glossary, counted)


def _fill(message: Code, branches: Sequence[Translation]) -> tuple[str, list[Translation]]:
    """The translated message, and its branches with offsets into it."""
    text, done, moved = "", 0, []
    for (start, end), branch in zip(message.branches, branches, strict=True):
        text += message.original[done:start]
        moved.append(branch.moved(shift(0), shift(len(text))))
        text, done = text + without_quoting(branch.text, message.original[start:end]), end
    return text + message.original[done:], moved
