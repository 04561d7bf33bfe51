"""Cutting a segment into its text, and the stretches that one neutral tag each stands for."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from raytm.documents.pieces import Piece, pieces_of
from raytm.formats.inline import LINE_BREAK, TAG
from raytm.segments.segment import CodeKind, Segment
from raytm.segments.selections import may_select

# What touches a placeholder in a formula, as H and O do in H₂O.
_BEFORE = re.compile(r"(?<![^\W_])(?:[A-Za-zµ]{1,3}|\d{1,9})\Z")
_AFTER = re.compile(r"[A-Z\d]{0,6}(?![^\W_])|")


@dataclass
class Slot:
    """Text, or the pieces that one tag stands for."""

    kind: CodeKind | None
    pieces: list[Piece]
    pair: int | None = None
    tag: str = ""

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def is_word(self) -> bool:
        return self.kind == "named" or (self.kind is None and bool(self.text.strip()))


def slots_of(segment: Segment) -> tuple[list[Slot], list[Slot], list[Slot]]:
    """What stands before its words, the words with their codes named, and what stands after."""
    before, slots, after = _trim(_with_formulas(_with_empty_pairs_fused(_slots(segment))))
    _name_slots(slots, segment.text)
    return before, slots, after


def text_slot(text: str) -> Slot:
    return Slot(None, [Piece(text)])


def _slots(segment: Segment) -> Iterator[Slot]:
    """A line break in the text gets a slot too, since a command's line cannot hold one."""
    for piece in pieces_of(segment):
        if piece.code:
            yield Slot(piece.code.kind, [piece], piece.code.pair)
            continue
        parts = [piece.text] if may_select(piece.text) else LINE_BREAK.split(piece.text)
        for at, part in enumerate(parts):
            if at % 2:
                yield Slot("boundary" if part.count("\n") > 1 else "point", [Piece(part)])
            elif part:
                yield text_slot(part)


def _with_empty_pairs_fused(given: Iterable[Slot]) -> list[Slot]:
    """A pair with no text, such as a link round an image, moves as one code."""
    slots, openings = list[Slot](), dict[int | None, int]()
    for slot in given:
        slots.append(slot)
        if slot.kind == "open":
            openings[slot.pair] = len(slots) - 1
        elif slot.kind == "close" and slot.pair is not None:
            held = slots[openings[slot.pair] :]
            if not any(each.is_word and not each.kind for each in held):
                kinds = {each.kind for each in held}
                kind: CodeKind = "named" if "named" in kinds else "point"
                pieces = [piece for each in held for piece in each.pieces]
                slots[-len(held) :] = [Slot("boundary" if "boundary" in kinds else kind, pieces)]
    return slots


def _with_formulas(slots: list[Slot]) -> list[Slot]:
    """A placeholder takes in the symbols that touch it, or a model would part them."""
    fused = list[Slot]()
    for slot in slots:
        last = fused[-1] if fused else text_slot("")
        if slot.kind == "named" and not last.kind and (found := _BEFORE.search(last.text)):
            slot.pieces.insert(0, Piece(found[0]))
            last.pieces = [Piece(last.text[: found.start()])]
        elif not slot.kind and last.kind == "named" and (found := _AFTER.match(slot.text)):
            last.pieces.append(Piece(found[0]))
            slot.pieces = [Piece(slot.text[found.end() :])]
        if fused and not last.kind and not last.text:
            fused.pop()
        if fused and slot.kind == fused[-1].kind == "named":
            fused[-1].pieces += slot.pieces
        elif slot.kind or slot.text:
            fused.append(slot)
    return fused


def _trim(slots: list[Slot]) -> tuple[list[Slot], list[Slot], list[Slot]]:
    """What stands before the words, the words with their codes, and what stands after them."""
    before, rest, after = list[Slot](), deque(slots), deque[Slot]()
    while rest:
        if not rest[0].is_word and rest[0].pair is None:
            before.append(rest.popleft())
        elif not rest[-1].is_word and rest[-1].pair is None:
            after.appendleft(rest.pop())
        elif rest[0].pair is not None and rest[0].pair == rest[-1].pair:
            before.append(rest.popleft())
            after.appendleft(rest.pop())
        else:
            break
    if rest and not rest[0].kind:
        text = rest[0].text
        before.append(text_slot(text.removesuffix(text.lstrip())))
        rest[0] = text_slot(text.lstrip())
    if rest and not rest[-1].kind:
        text = rest[-1].text
        after.appendleft(text_slot(text.removeprefix(text.rstrip())))
        rest[-1] = text_slot(text.rstrip())
    return before, list(rest), list(after)


def _name_slots(slots: list[Slot], text: str) -> None:
    # The text may spell such a tag itself, so ours get numbers that it does not use.
    taken = {re.sub(r"\D", "", tag) for tag in TAG.findall(text)}
    numbers = (number for number in map(str, count(1)) if number not in taken)
    pairs = defaultdict[int | None, str](lambda: next(numbers))
    for slot in slots:
        if slot.pair is not None:
            slot.tag = f"<{'/' * (slot.kind == 'close')}g{pairs[slot.pair]}>"
        elif slot.kind in ("open", "close"):
            # Edges share one tag, and so come back in their order.
            slot.kind, slot.tag = "point", f"<r{pairs[None]}/>"
        elif slot.kind == "named":
            slot.tag = f"{{x{next(numbers)}}}"
        elif slot.kind == "boundary":
            slot.tag = f'<hr id="{next(numbers)}"/>'
        elif slot.kind:
            number = next(numbers)
            slot.tag = f'<br id="{number}"/>' if "\n" in slot.text else f"<x{number}/>"
