"""The selections of an ICU message, and the wording that a choice of their branches gives."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from raytm.segments.excerpts import Excerpt
from raytm.segments.icu import QUOTED_SIGN, selector_before
from raytm.segments.markup import read_markup
from raytm.segments.segment import Span, blanked

_SELECTION = re.compile(r",\s*(?:plural|select|selectordinal)\s*,")
_HEAD = re.compile(r"\{\s*([^\s,]+)\s*,\s*(\w+)\s*,\s*(?:offset:\s*(\d{1,9}))?")


class Argument(NamedTuple):
    """What a selection goes by. Two with the same argument take the same branch."""

    name: str
    kind: str
    offset: int

    @property
    def is_number(self) -> bool:
        return self.kind != "select"

    def exact_count(self, selector: str) -> int | None:
        """What # is in a branch such as `=2`."""
        return int(selector[1:]) - self.offset if re.fullmatch(r"=\d{1,9}", selector) else None


Chosen = Mapping[Argument, str]
"""The selector of the branch that each argument takes."""


@dataclass(frozen=True)
class Selection:
    """A plural or a select, with offsets into the text that holds it."""

    argument: Argument
    start: int
    end: int
    branches: tuple[tuple[str, Span], ...]

    def branch_for(self, selector: str) -> Span:
        spans = dict(self.branches)
        fallback = spans.get("other", self.branches[-1][1])
        if self.argument.is_number and self.argument.exact_count(selector) == 1:
            fallback = spans.get("one", fallback)
        return spans.get(selector, fallback)


def may_select(text: str) -> bool:
    return _SELECTION.search(text) is not None


@lru_cache(16)
def read_selections(text: str) -> Sequence[Selection]:
    """The outermost selections, from left to right."""
    if not may_select(text):
        return []
    selections = []
    for code, (start, end) in read_markup(text).code_spans():
        if code.branches and (head := _HEAD.match(code.original)):
            branches = tuple(
                (selector_before(code.original, a), (start + a, start + b))
                for a, b in code.branches
            )
            argument = Argument(head[1], head[2], int(head[3] or 0))
            selections.append(Selection(argument, start, end, branches))
    return selections


def selectors_of(text: str) -> dict[Argument, dict[str, None]]:
    """Each argument that a selection goes by, at any depth, with its selectors in their order."""
    found: dict[Argument, dict[str, None]] = {}
    for selection in read_selections(text):
        for selector, (start, end) in selection.branches:
            found.setdefault(selection.argument, {})[selector] = None
            for argument, selectors in selectors_of(text[start:end]).items():
                found.setdefault(argument, {}).update(selectors)
    return found


def number_signs(text: str, start: int = 0, owner: Argument | None = None) -> dict[int, Argument]:
    """By the offset of each # that stands for a number, the plural whose number that is."""
    quoted = {found.start() + 1 for found in re.finditer(QUOTED_SIGN, text)}
    signs = {start + at: owner for at in own_signs(text) if owner and at not in quoted}
    for selection in read_selections(text):
        inner = selection.argument if selection.argument.is_number else owner
        for _, (first, last) in selection.branches:
            signs |= number_signs(text[first:last], start + first, inner)
    return signs


def own_signs(text: str) -> list[int]:
    """The offset of each # that is in no selection and no other code."""
    if "#" not in text:
        return []
    rest = blanked(text, (span for _, span in read_markup(text).code_spans()))
    return [at for at, character in enumerate(rest) if character == "#"]


def wording(excerpt: Excerpt, chosen: Chosen) -> Excerpt:
    """What a reader of the message sees. An argument that is not chosen takes `other`."""
    branches = (
        (each, each.branch_for(chosen.get(each.argument, "other")))
        for each in read_selections(excerpt.text)
    )
    return excerpt.replacing(
        (each.start, each.end, wording(excerpt[start:end], chosen))
        for each, (start, end) in branches
    )
