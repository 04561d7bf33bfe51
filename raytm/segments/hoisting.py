"""Rewriting an ICU message so that each branch holds its whole sentence.

`Ann added {g, select, male{his} other{their}} photo.` becomes
`{g, select, male{Ann added his photo.} other{Ann added their photo.}}`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod

from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.segments.excerpts import Excerpt
from raytm.segments.icu import QUOTED_SIGN, has_paired_braces
from raytm.segments.markup import read_markup
from raytm.segments.segment import Segment, Span, blanked
from raytm.segments.selections import (
    Argument,
    Chosen,
    Selection,
    may_select,
    number_signs,
    own_signs,
    read_selections,
    selectors_of,
)

MAX_COMBINATIONS = 64
_ENDED = re.compile(r"[.!?。！？]\s*$")


@dataclass(frozen=True)
class Passage:
    """Text that holds no selection."""

    excerpt: Excerpt
    chosen: Chosen
    """The branches that it stands in."""
    counter: Argument | None
    """The plural whose number # is here."""


class HoistedMessage:
    def __init__(self, line: Excerpt, language: Language) -> None:
        self._language = language
        self._owners = {line.origins[at]: owner for at, owner in number_signs(line.text).items()}
        self.is_cut = False
        """Whether a sentence had to be cut, so that its branches hold only a part of it."""
        self.parts = [*self._parts(line, {}, None)]
        """The passages, and the syntax between them."""

    def _parts(
        self, excerpt: Excerpt, chosen: Chosen, counter: Argument | None
    ) -> Iterator[str | Passage]:
        selections = read_selections(excerpt.text)
        if settled := [each for each in selections if each.argument in chosen]:
            taken = ((each, each.branch_for(chosen[each.argument])) for each in settled)
            changes = ((each.start, each.end, excerpt[a:b]) for each, (a, b) in taken)
            yield from self._parts(excerpt.replacing(changes), chosen, counter)
            return
        if not selections:
            if excerpt.text:
                # ICU does not read a # that has a select between it and its plural.
                is_direct = not counter or counter.offset or [*chosen][-1] == counter
                yield Passage(self._with_signs(excerpt, counter, bool(is_direct)), chosen, counter)
            return
        segment, size = read_markup(excerpt.text), len(excerpt.text)
        first, *others = selections
        if _is_one_field(segment):
            yield excerpt.text[: first.start]
            yield from self._hoist(excerpt[first.start : first.end], chosen, counter)
            yield excerpt.text[first.end :]
            return
        cuts, tags = self._sentence_edges(segment, selections), list[Span]()
        if cuts <= {0, size}:
            if self._can_hoist(excerpt, selections):
                yield from self._hoist(excerpt, chosen, counter)
                return
            self.is_cut = True
            cuts = {selections[len(selections) // 2].start} if others else {first.start, first.end}
            # A tag whose partner is on the other side of a cut must stay outside every branch.
            pairs = (p for p in _pairs(segment) if any(p[0][0] < cut < p[1][1] for cut in cuts))
            tags = [tag for pair in pairs for tag in pair]
        for start, end in pairwise(sorted({0, size, *cuts, *(at for tag in tags for at in tag)})):
            if (start, end) in tags:
                yield excerpt.text[start:end]
            else:
                yield from self._parts(excerpt[start:end], chosen, counter)

    def _hoist(
        self, sentence: Excerpt, chosen: Chosen, counter: Argument | None
    ) -> Iterator[str | Passage]:
        # Only the innermost plural can write #, and one with an offset has no other way.
        outer = min(
            read_selections(sentence.text),
            key=lambda each: (each.argument.is_number, each.argument.offset > 0),
        )
        argument, text, done = outer.argument, sentence.text, outer.start
        counter = argument if argument.is_number else counter
        for selector, (start, end) in outer.branches:
            yield text[done:start]
            yield from self._parts(sentence, {**chosen, argument: selector}, counter)
            done = end
        for selector in selectors_of(text)[argument]:
            if selector not in dict(outer.branches):
                yield f"}} {selector} {{"
                yield from self._parts(sentence, {**chosen, argument: selector}, counter)
        yield text[done : outer.end]

    def _can_hoist(self, sentence: Excerpt, selections: Sequence[Selection]) -> bool:
        owners = (self._owners.get(sentence.origins[at]) for at in own_signs(sentence.text))
        has_offset = any(owner and owner.offset for owner in owners)
        fits = _combinations(sentence.text, selections) <= MAX_COMBINATIONS
        # What is left of a selection that could not be read would be read once it had moved.
        rest = blanked(sentence.text, ((each.start, each.end) for each in selections))
        return fits and not has_offset and has_paired_braces(rest) and not may_select(rest)

    def _with_signs(self, excerpt: Excerpt, counter: Argument | None, is_direct: bool) -> Excerpt:
        """Each # keeps its meaning in the branch that it has moved to."""
        owners = {at: self._owners.get(excerpt.origins[at]) for at in own_signs(excerpt.text)}
        return excerpt.replacing(
            (at, at + 1, f"{{{owner.name}, number}}" if owner else QUOTED_SIGN)
            for at, owner in owners.items()
            if owner != counter or not is_direct
            if owner or excerpt.text[at - 1 : at + 2] != QUOTED_SIGN
        )

    def _sentence_edges(self, segment: Segment, selections: Sequence[Selection]) -> set[int]:
        """The edges, in the markup, of the sentences that have a selection. They part no pair."""
        markup, letters = segment.markup(), list(segment.text)
        fields = (code for code in segment.codes if code.branches)
        for code, selection in zip(fields, selections, strict=True):
            letters[code.start : code.end] = "X" * (code.end - code.start)
            if all(_ENDED.search(markup, *span) for _, span in selection.branches):
                letters[code.end - 1] = "!"
        sentences = find_sentences("".join(letters), self._language)
        codes = segment.code_spans()
        spans = [
            *(segment.markup_span(*sentence) for sentence in sentences),
            *((opening[0], closing[1]) for opening, closing in _pairs(segment)),
            *((start, end + 1) for code, (start, end) in codes if code.kind == "accelerator"),
        ]
        merged: list[Span] = []
        for start, end in sorted(spans):
            if merged and start < merged[-1][1]:
                start, end = merged[-1][0], max(end, merged.pop()[1])
            merged.append((start, end))
        return {
            edge
            for start, end in merged
            if any(start <= each.start < end for each in selections)
            for edge in (start, end)
        }


def _is_one_field(segment: Segment) -> bool:
    """Whether there are only tags and spaces around the selection."""
    return any(
        code.branches and segment.text[code.start : code.end] == segment.text.strip()
        for code in segment.codes
    )


def _pairs(segment: Segment) -> list[tuple[Span, Span]]:
    """Where the markup opens and closes each pair."""
    tags: dict[int, list[Span]] = {}
    for code, span in segment.code_spans():
        if code.pair is not None:
            tags.setdefault(code.pair, []).append(span)
    return [(opening, closing) for opening, closing in tags.values()]


def _combinations(text: str, selections: Sequence[Selection]) -> int:
    """At least as many as the sentence has wordings."""
    sizes: dict[Argument, dict[str, int]] = {}
    for selection in selections:
        own = sizes.setdefault(selection.argument, {})
        for selector, (start, end) in selection.branches:
            branch = text[start:end]
            own[selector] = own.get(selector, 1) * _combinations(branch, read_selections(branch))
    return prod(max(2, sum(own.values())) for own in sizes.values())
