"""Which unit of a translated file belongs to which unit of its source."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import inf, log, sqrt
from typing import NamedTuple

from raytm.documents.alignment import Link, cheapest
from raytm.documents.pieces import Piece, pieces_of, segment_of
from raytm.formats.inline import TAG
from raytm.segments.message import Message
from raytm.segments.segment import Segment
from raytm.segments.units import Unit

SURE = 0.5
"""The least margin of a link that needs no one to look at it."""
_NUMBER = re.compile(r"\d+")
_STEM = re.compile(r"\b[^\W\d]{4}")


def list_of(structure: str) -> str:
    """The catalogue's list that a unit is in, which is aligned by itself. Empty in any other."""
    name, mark, _ = structure.partition("[]")
    return name + mark if mark else ""


class _Shape(NamedTuple):
    """What a translation has in common with its source, in any language."""

    structure: str
    length: int
    marks: frozenset[str]
    """Its numbers, its notes, its codes and a closing sign."""
    stems: frozenset[str]


def _shape(unit: Unit) -> _Shape:
    text = TAG.sub(" ", unit.source.text).strip()
    marks = {
        *_NUMBER.findall(text),
        *unit.notes,
        *(markup for _, markup in unit.tags if markup.strip()),
    }
    marks |= (
        {"?"} if text.endswith(("?", "？", "؟")) else {":"} if text.endswith((":", "：")) else set()
    )
    return _Shape(
        unit.structure, len(text) + 1, frozenset(marks), frozenset(_STEM.findall(text.lower()))
    )


def align_translation(ours: Sequence[Unit], theirs: Sequence[Unit]) -> list[Link] | None:
    """The links between units without keys, or None if too few of them would be sure."""
    if not (ours and theirs):
        return []
    first, second = [*map(_shape, ours)], [*map(_shape, theirs)]
    # Chinese has a third of the characters of English. Few units say little of that.
    means = [sum(log(each.length) for each in side) / len(side) for side in (first, second)]
    is_level = [each.structure for each in first] == [each.structure for each in second]
    ratio = (means[1] - means[0]) * (1 if is_level else len(second) / (len(second) + 2))

    def cost(i: int, j: int) -> float:
        a, b = first[i], second[j]
        # Short texts vary more in length than long ones.
        spread = 0.17 + 1.6 / sqrt(a.length + b.length)
        total = min(2.4, ((log(b.length / a.length) - ratio) / spread) ** 2 / 3)
        total += 1.6 * (a.structure != b.structure)
        if a.marks or b.marks:
            total += 0.6 - 1.6 * len(a.marks & b.marks) / len(a.marks | b.marks)
        if shared := len(a.stems & b.stems):
            total -= 2 * sqrt(shared / len(a.stems | b.stems))
        return total

    # The usual case takes no search: the same structure, and hardly a pair that fits badly.
    if is_level and all(cost(i, i) + cost(i - 1, i - 1) * bool(i) < 2 for i in range(len(first))):
        return [Link(i, i) for i in range(len(first))]
    if (links := cheapest(range(len(first)), range(len(second)), cost)) is None:
        return None
    if is_level and all(i == j for i, j, _ in links):
        margins = {i: margin for i, _, margin in links}
        return [Link(i, i, inf if i in margins else 0) for i in range(len(first))]
    sure = sum(link.margin >= SURE for link in links)
    return links if 2 * sure >= min(len(first), len(second)) else None


def with_target(unit: Unit, translated: Unit) -> Unit:
    """The unit with the other's text as its target, where the same code has the same tag."""
    numbers = _renumbering(translated.tags, unit.tags)

    def renamed(text: str) -> str:
        return TAG.sub(lambda tag: _NUMBER.sub(lambda n: numbers.get(n[0], n[0]), tag[0]), text)

    target: Segment = translated.source
    if isinstance(target, Message):
        target = Message(renamed(target.text) if numbers else target.text)
    elif numbers:
        target = segment_of(
            Piece(renamed(text), replace(code, original=renamed(code.original)))
            if code
            else Piece(text)
            for text, code in pieces_of(target)
        )
    return replace(unit, target=target, state="locked" if unit.state == "locked" else "reviewed")


def _renumbering(
    given: Sequence[tuple[str, str]], wanted: Sequence[tuple[str, str]]
) -> dict[str, str]:
    """A code gets the number of the same markup, else of the next of its kind, else a new one."""
    if given == wanted:
        return {}
    ours, theirs = _codes(given), _codes(wanted)
    numbers = dict[str, str]()
    for width in 2, 1:
        free, taken = defaultdict[object, deque[str]](deque), set(numbers.values())
        for number, code in theirs.items():
            if number not in taken:
                free[code[:width]].append(number)
        for number, code in ours.items():
            if number not in numbers and free[code[:width]]:
                numbers[number] = free[code[:width]].popleft()
    fresh = (each for each in map(str, count(1)) if each not in theirs)
    return {number: numbers.get(number) or next(fresh) for number in ours}


def _codes(tags: Sequence[tuple[str, str]]) -> dict[str, tuple[str, str]]:
    """By its number, the kind of each code and all of its markup."""
    codes = dict[str, tuple[str, str]]()
    for tag, markup in tags:
        kind, written = codes.get(number := re.sub(r"\D", "", tag), (tag[:2], ""))
        codes[number] = kind, written + markup
    return codes
