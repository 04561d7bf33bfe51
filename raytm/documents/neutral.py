"""A document's segment with short, neutral tags in place of its own codes, and the way back.

Every engine can carry these tags, and segments that differ only in their codes become equal.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from dataclasses import replace

from raytm.documents.pieces import Piece, pieces_of, segment_of
from raytm.documents.slots import Slot, slots_of, text_slot
from raytm.formats.inline import TAG
from raytm.languages.plurals import Numbers
from raytm.segments.markup import read_markup
from raytm.segments.message import Message
from raytm.segments.results import Flag, Move, Translation
from raytm.segments.segment import Code, Segment
from raytm.segments.selections import may_select

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class NeutralSegment:
    """In a `message` of software, the text has markup of its own. Elsewhere it is only text."""

    def __init__(
        self, segment: Segment, message: bool, numbers: Numbers = (), printf: bool | None = None
    ) -> None:
        self._segment = segment
        self._before, self._slots, self._after = slots_of(segment)
        self._line = "".join(slot.tag or slot.text for slot in self._slots)
        # A program's message may colour a terminal, and its file can escape any character.
        self._controls = self._line if message else ""
        self.shown = "".join(slot.text for slot in self._slots)
        """The source as a reviewer reads it."""
        self.input: str | Segment | None = None
        """What to translate, or None if there are no words."""
        if any(map(str.isalpha, self._line)) and _has_words(read_markup(self._line)):
            self.input = (
                self._message(numbers, printf) if message else _with_placeholders(self._slots)
            )

    @property
    def source(self) -> Segment:
        """The input as a unit has it, even if it has no words."""
        return self.input if isinstance(self.input, Segment) else Message(self._line)

    @property
    def tags(self) -> tuple[tuple[str, str], ...]:
        """Each tag, and the document's markup that it stands for."""
        tagged = (slot for slot in self._slots if slot.tag)
        return tuple((slot.tag, segment_of(slot.pieces).markup()) for slot in tagged)

    def _message(self, numbers: Numbers, printf: bool | None) -> str | Message:
        """The line, with what its file says of it if that could change its translation."""
        named = (slot for slot in self._slots if slot.kind == "named")
        labels = tuple((slot.tag, slot.text) for slot in named if slot.text.startswith(("%", "{")))
        message = Message(self._line, (), numbers, printf, labels)
        return self._line if message == Message(self._line) else message

    def restore(self, translation: Translation) -> tuple[Segment, Translation]:
        """The translation with all the document's codes, and as a reviewer reads it."""
        line = _CONTROLS.sub(lambda sign: sign[0] * (sign[0] in self._controls), translation.text)
        flags = list(translation.flags)
        if translation.error:
            flags.append(Flag("untranslated", translation.error.partition(".\n")[0]))
        if line == self._line or not TAG.sub("", line).strip():
            translation = translation.moved(_shown(self._slots), _shown(self._slots))
            return self._segment, replace(
                translation, text=self.shown, flags=flags, tagged=self._tagged(self._slots)
            )
        is_flagged = any(flag.kind == "placeholder" for flag in flags)
        # Nothing is added to what a person wrote.
        mends = is_flagged and not translation.origin
        slots, lost = self._read(line + self._lost_placeholders(line) if mends else line)
        if lost and not is_flagged:
            flags.append(Flag("placeholder", "has codes that could not be placed, at its end"))
        for slot in lost:
            slots += [text_slot(" "), slot] if slot.is_word else [slot]
        shown = "".join(slot.text for slot in slots)
        pieces = (p for slot in (*self._before, *slots, *self._after) for p in slot.pieces)
        translation = translation.moved(
            _shown(self._slots), self._in_shown(translation.text, slots)
        )
        tagged = self._tagged(slots)
        return segment_of(pieces), replace(translation, text=shown, flags=flags, tagged=tagged)

    def _tagged(self, translated: list[Slot]) -> tuple[Segment, Segment] | None:
        if not any(slot.tag for slot in self._slots):
            return None
        source, target = (
            segment_of(Piece(s.text, Code(s.kind, 0, 0, s.tag) if s.kind else None) for s in slots)
            for slots in (self._slots, translated)
        )
        return source, target

    def _read(self, line: str) -> tuple[list[Slot], list[Slot]]:
        """The slots of a translated line, well nested, and those that it has no place for."""
        waiting = defaultdict[str, deque[Slot]](deque)
        for slot in self._slots:
            if slot.tag:
                waiting[slot.tag].append(slot)
        if may_select(self._line):
            # Each branch of an ICU message gets the codes of its sentence.
            for tag, times in Counter(TAG.findall(line)).items():
                if tag in waiting:
                    waiting[tag] *= times
        slots, stack, nested = [], list[int](), set[int]()
        for part in TAG.split(line):
            if part not in waiting:
                slots.append(text_slot(part))
            elif waiting[part]:
                slots.append(slot := waiting[part].popleft())
                if slot.pair is not None and slot.kind == "open":
                    stack.append(slot.pair)
                elif slot.pair is not None and slot.pair in stack:
                    del stack[stack.index(slot.pair) :]
                    nested.add(slot.pair)
        slots = [slot for slot in slots if slot.pair is None or slot.pair in nested]
        placed = set(map(id, slots))
        return slots, [slot for slot in self._slots if slot.tag and id(slot) not in placed]

    def _lost_placeholders(self, line: str) -> str:
        """Those that stand in the source's text, such as %s, and not in the translation."""
        if may_select(self._line):
            return ""
        theirs, lost = Counter(text for text, _ in pieces_of(read_markup(line))), ""
        for text, code in pieces_of(read_markup(self._line)):
            if code and code.is_placeholder and not TAG.fullmatch(text):
                theirs[text] -= 1
                lost += f" {code.original}" if theirs[text] < 0 else ""
        return lost

    def _in_shown(self, line: str, kept: list[Slot]) -> Move:
        """From offsets into a translated line to those into the text of the slots that it kept."""
        tags, waiting, parts = {slot.tag for slot in self._slots if slot.tag}, deque(kept), []
        for part in TAG.split(line):
            is_kept = waiting and waiting[0].tag == (part if part in tags else "")
            parts.append((part, waiting.popleft().text if is_kept else ""))
        return _mapping(parts)


def _shown(slots: list[Slot]) -> Move:
    return _mapping([(slot.tag or slot.text, slot.text) for slot in slots])


def _mapping(parts: list[tuple[str, str]]) -> Move:
    """Each part is given as the line has it, and as a reviewer reads it."""
    starts, shifts = [0], [0]
    for written, shown in parts:
        starts.append(starts[-1] + len(written))
        shifts.append(shifts[-1] + len(shown) - len(written))

    def moved(offset: int) -> int:
        return offset + shifts[bisect_right(starts, offset) - 1]

    return lambda start, end: (moved(start), moved(end))


def _has_words(segment: Segment) -> bool:
    return any(
        code.branches if code else any(map(str.isalpha, text)) for text, code in pieces_of(segment)
    )


def _as_prose(piece: Piece) -> Piece:
    code = piece.code
    if code and code.original == "%%":
        return Piece(code.original, replace(code, kind="named"))
    return Piece(code.original) if code and (code.branches or not code.is_placeholder) else piece


def _with_placeholders(slots: list[Slot]) -> Segment:
    """The slots as a segment. Of the markup that a line may have, text has only placeholders."""
    pieces, pairs = list[Piece](), dict[int, int]()
    for slot in slots:
        if not slot.kind:
            pieces += (_as_prose(piece) for piece in pieces_of(read_markup(slot.text)))
            continue
        space = "\n" if "\n" in slot.text else " " * bool(slot.text)
        text = {"named": slot.tag, "boundary": "\t"}.get(slot.kind, space)
        pair = None if slot.pair is None else pairs.setdefault(slot.pair, len(pairs))
        pieces.append(Piece(text, Code(slot.kind, 0, 0, slot.tag, pair)))
    for at in range(1, len(pieces) - 1):
        before, (text, code), after = pieces[at - 1 : at + 2]
        is_spaced = before.text.endswith(" ") and after.text.startswith(" ")
        if code and code.kind == "point" and is_spaced and not (text or before.code or after.code):
            # An image between two words takes both its spaces wherever it goes.
            point = Piece(" ", replace(code, original=f" {code.original} "))
            pieces[at - 1 : at + 2] = Piece(before.text[:-1]), point, Piece(after.text[1:])
    return segment_of(pieces)
