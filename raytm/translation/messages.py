"""A line with ICU selections on its way through the translator, as a paragraph for each wording."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from raytm.checks.source import Source
from raytm.languages.plurals import Numbers
from raytm.segments.excerpts import Excerpt
from raytm.segments.hoisting import MAX_COMBINATIONS, HoistedMessage, Passage
from raytm.segments.icu import without_quoting
from raytm.segments.plural_forms import numbers_of_form, with_plural_branches
from raytm.segments.results import Flag, TokenUsage, Translation, shift, with_branches
from raytm.segments.selections import Argument
from raytm.translation.finishing import Finished
from raytm.translation.paragraphs import Context, Paragraph

_CUT = Flag(
    "grammar",
    "a sentence was translated in parts, since its branches cannot each hold all of it. "
    f"Give it at most {MAX_COMBINATIONS} combinations of branches, or write them as sentences",
    is_fault=True,
)


class BranchingMessage:
    def __init__(self, line: str, context: Context) -> None:
        self._line, self._context = line, context
        source, target = context.languages
        adapted = with_plural_branches(Excerpt.of(line), target)
        self._gains_forms = adapted.text != line and context.engine.abilities.translating
        self._hoisted = HoistedMessage(adapted, source)
        passages = (part for part in self._hoisted.parts if isinstance(part, Passage))
        self._paragraphs = [(passage, self._paragraph(passage)) for passage in passages]

    def _paragraph(self, passage: Passage) -> Paragraph:
        context, origins = self._context, passage.excerpt.origins
        spans = (
            (m, bisect_left(origins, m.start), bisect_left(origins, m.end)) for m in context.placed
        )
        placed = [
            replace(match, start=start, end=end) for match, start, end in spans if start < end
        ]
        numbers = {
            argument.name: self._numbers(argument, selector)
            for argument, selector in passage.chosen.items()
            if argument.is_number
        }
        if passage.counter:
            numbers["#"] = numbers[passage.counter.name]
        counts = replace(context.counts, arguments=numbers)
        context = replace(context, placed=placed, is_own_glossary=False, counts=counts)
        return Paragraph(passage.excerpt.text, context)

    def _numbers(self, argument: Argument, selector: str) -> Numbers:
        if (count := argument.exact_count(selector)) is not None:
            return (max(0, count),)
        languages, is_ordinal = self._context.languages, argument.kind == "selectordinal"
        return numbers_of_form(selector, languages, is_ordinal)

    def sentences(self) -> Iterator[Source]:
        for _, paragraph in self._paragraphs:
            yield from paragraph.sentences()

    def assemble(self, finished: Iterator[Finished]) -> Translation:
        """The translation, from those of `sentences` in their order."""
        results = [(passage, each.assemble(finished)) for passage, each in self._paragraphs]
        is_same = all(result.text == passage.excerpt.text for passage, result in results)
        if is_same and not self._gains_forms:
            text = self._line
            branches = [r.moved(p.excerpt.line_span, p.excerpt.line_span) for p, r in results]
        else:
            text, branches, waiting = "", [], (result for _, result in results)
            for part in self._hoisted.parts:
                if isinstance(part, Passage):
                    result = next(waiting)
                    branches.append(result.moved(part.excerpt.line_span, shift(len(text))))
                    part = without_quoting(result.text, part.excerpt.text, is_branch=True)
                text += part
        # A line is as doubtful as its worst sentence.
        scores = (each.confidence for each in branches if each.confidence is not None)
        usages = [each.usage for each in branches if each.usage]
        origins = {each.origin for each in branches if each.text.strip()}
        line = Translation(
            text,
            flags=[_CUT] * (self._hoisted.is_cut and text != self._line),
            confidence=min(scores, default=None),
            origin="memory" if origins == {"memory"} else None,
            usage=sum(usages, TokenUsage()) if usages else None,
        )
        return with_branches(line, branches)
