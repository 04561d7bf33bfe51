"""Putting a source's codes into its translation, round the words that translate what they held."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from raytm.checks.source import Source
from raytm.glossary.entries import Found
from raytm.segments.alignment import Words
from raytm.segments.results import Flag
from raytm.segments.segment import Code, Segment

INSIDE = 0.45
"""A target word belongs in a pair if more than this share of it comes from the pair's words."""
_IN_WORD = re.compile(r"(?<=\w)(?=['’-]\w)|(?<=\w['’-])(?=\w)")
_AFTER_WORD = re.compile(r"(?<=\w)(?!\w)")


@dataclass
class _Pair:
    """A pair of codes. Either one is None if it stands in another sentence."""

    opening: Code | None = None
    closing: Code | None = None
    children: list["_Pair"] = field(default_factory=list)
    points: list[Code] = field(default_factory=list)


def needs_alignment(source: Source) -> bool:
    """Whether any code has to move with the words. One round the whole text does not."""
    edges = {"open": (0,), "close": (len(source.text),), "point": ()}
    return any(code.start not in edges[code.kind] for code in source.codes if code.kind in edges)


def place_codes(
    source: Source,
    text: str,
    places: Sequence[Found | None],
    alignment: tuple[Words, Words, np.ndarray] | None,
) -> tuple[Segment, list[Flag]]:
    """The translation with every code of the source, well nested, and a flag for each doubt."""
    flags: list[Flag] = []
    if text == source.text:
        return Segment(text, source.codes), flags
    if alignment:
        placer = _Placer(source, *alignment, flags)
        codes = list(placer.fill(_nest(source.codes), 0, len(alignment[1].spans)))
    else:
        paired = (code for code in source.codes if code.kind in ("open", "close", "point"))
        codes = [code.at(0 if code.kind == "open" or not text else len(text)) for code in paired]
    codes += find_placeholders(source, places)
    free = set(range(len(text))).difference(*(range(code.start, code.end) for code in codes))
    escapes = {source.text[c.start : c.end]: c for c in source.codes if c.kind == "escape"}
    # Whether a percent sign is doubled depends on the whole line.
    escapes.pop("%", None)
    codes += (escapes[text[at]].at(at, at + 1) for at in free if text[at] in escapes)
    for code in source.codes:
        if code.kind == "accelerator":
            text, at = _accelerate(text, source.text[code.start], free)
            codes.append(code.at(at))
    # The sort is stable, so codes in one place keep their nesting.
    return Segment(text, tuple(sorted(codes, key=lambda code: (code.start, code.end)))), flags


def find_placeholders(source: Source, places: Sequence[Found | None]) -> Iterator[Code]:
    """The source's placeholders, each at its place in the translation."""
    by_start = {code.start: code for code in source.codes if code.is_placeholder}
    for constraint, place in zip(source.constraints, places, strict=True):
        if place and constraint.kind != "term":
            code = by_start[constraint.start].at(place.start, place.end)
            # A memory's translation may have numbered its fields.
            yield (
                code if place.form == constraint.targets[0] else replace(code, original=place.form)
            )


def _accelerate(text: str, letter: str, free: set[int]) -> tuple[str, int]:
    """The text, and where its key is. The same letter at the start of a word is best."""
    key = re.escape(letter)
    for pattern in rf"(?i)\b{key}", f"(?i){key}", r"[A-Za-z]", r"[^\W\d_\u0e00-\uffff]":
        for found in re.finditer(pattern, text):
            if found.start() in free:
                return text, found.start()
    # A script that no key types names the key in brackets.
    return f"{text}({letter.upper()})", len(text) + 1


def _nest(codes: Sequence[Code]) -> _Pair:
    """The sentence as a tree of its pairs."""
    stack = [_Pair()]
    for code in codes:
        if code.kind == "open":
            stack[-1].children.append(_Pair(code))
            stack.append(stack[-1].children[-1])
        elif code.kind == "close" and len(stack) > 1:
            stack.pop().closing = code
        elif code.kind == "close":
            stack[0].closing = code
            stack[0] = _Pair(children=[stack[0]])
        elif code.kind == "point":
            stack[-1].points.append(code)
    return stack[0]


@dataclass
class _Placer:
    segment: Segment
    source: Words
    target: Words
    weights: np.ndarray
    """Target words by source words."""
    flags: list[Flag]

    def fill(self, pair: _Pair, first: int, last: int) -> Iterator[Code]:
        """The codes inside a pair that holds the target's words from `first` up to `last`."""
        free, items = np.ones(len(self.target.spans), bool), []
        free[:first] = free[last:] = False
        # A pair that runs on into another sentence must reach the edge, so it chooses first.
        for child in sorted(pair.children, key=lambda c: bool(c.opening and c.closing)):
            start, end = self._choose_words(child, free, first, last)
            free[start:end] = False
            items.append((start, end, list(self._wrap(child, start, end, first, last))))
        open_gaps = [
            gap for gap in range(first, last + 1) if not any(a < gap < b for a, b, _ in items)
        ]
        whole_gaps = [gap for gap in open_gaps if not self._is_in_word(gap)] or open_gaps
        used: set[int] = set()
        for point in pair.points:
            gap = self._choose_gap(point, whole_gaps, first, last)
            items.append((gap, gap, [self._in_gap(point, gap, first, last, gap in used)]))
            used.add(gap)
        for _, _, codes in sorted(items, key=lambda item: item[:2]):
            yield from codes

    def _wrap(self, pair: _Pair, start: int, end: int, first: int, last: int) -> Iterator[Code]:
        spans = self.target.spans
        if start < end:
            left, right = spans[start][0], spans[end - 1][1]
        else:
            left = right = self._edge(start, first, last)
        if pair.opening:
            yield pair.opening.at(left)
        inside = self.fill(pair, start, end)
        yield from inside if start < end else (code.at(left) for code in inside)
        if pair.closing:
            yield pair.closing.at(right)

    def _edge(self, gap: int, first: int, last: int) -> int:
        """The end of the word before a gap or, for the first gap, the start of the word after."""
        spans = self.target.spans
        return spans[gap - 1][1] if gap > first else spans[gap][0] if gap < last else 0

    def _choose_words(
        self, pair: _Pair, free: np.ndarray, first: int, last: int
    ) -> tuple[int, int]:
        start = pair.opening.start if pair.opening else 0
        end = pair.closing.start if pair.closing else len(self.segment.text)
        held = self.source.within(start, end)
        if held.all() and free[first:last].all():
            return first, last
        gains = np.where(free, self.weights[:, held].sum(1) - INSIDE, -1e9)
        totals = np.concatenate([[0], gains.cumsum()])
        starts = range(first, last) if pair.opening else range(first, min(first + 1, last))
        best, span = -1e8, None
        for at in starts if held.any() else ():
            stop = at + 1 + int(totals[at + 1 : last + 1].argmax()) if pair.closing else last
            if totals[stop] - totals[at] > best:
                best, span = totals[stop] - totals[at], (at, stop)
        if span:
            return self._with_punctuation(pair, *span, held, free)
        code = pair.opening or pair.closing
        if code and held.any():
            self.flags.append(Flag("placeholder", f"has no words for {code.original}"))
        gaps = [gap for gap in range(first, last) if free[gap]] + [last]
        gap = first if not pair.opening else last
        if pair.opening and pair.closing:
            gap = self._choose_gap(pair.opening, gaps, first, last)
        return gap, gap

    def _with_punctuation(
        self, pair: _Pair, start: int, end: int, held: np.ndarray, free: np.ndarray
    ) -> tuple[int, int]:
        """A pair starts or ends with a punctuation mark only if it did in the source."""
        ours = [
            word[0].isalnum() for word, on in zip(self.source.spellings(), held, strict=True) if on
        ]
        theirs = [len(word) > 1 or word.isalnum() for word in self.target.spellings()]
        while pair.opening and ours[0] and not theirs[start] and any(theirs[start:end]):
            start += 1
        while pair.closing and ours[-1] and not theirs[end - 1] and any(theirs[start:end]):
            end -= 1
        if not ours[0] and theirs[start] and start and free[start - 1] and not theirs[start - 1]:
            start -= 1
        if not ours[-1] and theirs[end - 1] and end < len(free) and free[end] and not theirs[end]:
            end += 1
        # An elided word, as the d of d'abord, is nothing without the next.
        is_elided = self._is_in_word(end) and self.target.spellings()[end] in "'’"
        if is_elided and len(self.target.spellings()[end - 1]) <= 2 and free[end : end + 2].all():
            end += 2
        return start, end

    def _is_in_word(self, gap: int) -> bool:
        spans = self.target.spans
        return 0 < gap < len(spans) and bool(_IN_WORD.match(self.target.text, spans[gap][0]))

    def _after_its_word(self, point: Code, count: int) -> int | None:
        """The gap after the translation of the word that a mark, such as a footnote's, is on.

        At the end of a clause, a mark belongs to the clause, unless its word is a name.
        """
        text = self.segment.text
        if point.end > point.start or not count or not _AFTER_WORD.match(text, point.start):
            return None
        weights, word = self.weights[:, count - 1], self.source.spellings()[count - 1]
        best = int(weights.argmax())
        is_name = (
            self.target.spellings()[best] == word
            and text[self.source.spans[count - 1][0]].isupper()
        )
        if not (is_name or re.match(r"\s+\w", text[point.start : point.start + 3])):
            return None
        while not is_name and best + 1 < len(weights) and weights[best + 1] > INSIDE:
            best += 1
        return best + 1

    def _choose_gap(self, point: Code, gaps: list[int], first: int, last: int) -> int:
        """The gap that best parts what stood before the code from what stood after it."""
        spans = self.target.spans
        count = int(self.source.within(0, point.start).sum())
        if (wanted := self._after_its_word(point, count)) is not None:
            return next((gap for gap in gaps if gap >= wanted), gaps[-1])
        totals = np.concatenate([[0], (self.weights[:, :count].sum(1) - 0.5).cumsum()])
        # Best of all is between the words that it stood between, even if they changed places.
        neighbours = self.weights[:, max(0, count - 1) : count + 1].sum(1)
        totals += np.pad(neighbours, (1, 0)) + np.pad(neighbours, (0, 1))
        spaces = [gap for gap in gaps if first < gap < last and spans[gap - 1][1] < spans[gap][0]]
        return max((spaces if point.end > point.start else []) or gaps, key=lambda gap: totals[gap])

    def _in_gap(self, point: Code, gap: int, first: int, last: int, used: bool) -> Code:
        left = self._edge(gap, first, last)
        right = self.target.spans[gap][0] if first < gap < last else left
        if used:
            return point.at(right)
        if point.end > point.start:
            return point.at(left, right)
        follows_space = self.segment.text[: point.start][-1:].isspace()
        return point.at(right if follows_space else left)
