"""Building a segment from a document's text and codes, and taking one apart again."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from raytm.segments.segment import Code, CodeKind, Segment

SPACES = " \t\r\n\f"
WHITE_SPACE = re.compile(f"[{SPACES}]+")
"""What HTML and its relatives show as one space. A no-break space is not among it."""
LINK = "a"
"""The name of a pair that is a link."""
_MAX_DEPTH = 50
_BASE = re.compile(r"(?<![^\W_])(?:[^\W_]|\d+|\d*(?:[cdkmnµμ]m|ft|in|mi|yd|sec))\Z|\A\Z|\s\Z")
_SYMBOL = re.compile(r"(?<![^\W_])[^\W_]{1,3}\Z")
_CHARGE = re.compile(r"\d?[-+−]|[-+−]\d+")


class Piece(NamedTuple):
    """Plain text, or a code and the text that stands for it."""

    text: str
    code: Code | None = None


def pieces_of(segment: Segment) -> Iterator[Piece]:
    done = 0
    for code in segment.codes:
        if done < code.start:
            yield Piece(segment.text[done : code.start])
        yield Piece(segment.text[code.start : code.end], code)
        done = code.end
    if done < len(segment.text):
        yield Piece(segment.text[done:])


def segment_of(pieces: Iterable[Piece]) -> Segment:
    texts, codes, length = [], [], 0
    for text, code in pieces:
        if code:
            codes.append(code.at(length, length + len(text)))
        texts.append(text)
        length += len(text)
    return Segment("".join(texts), tuple(codes))


def write(segment: Segment, escape: Callable[[str], str]) -> str:
    """The segment in its document's markup."""
    return "".join(code.original if code else escape(text) for text, code in pieces_of(segment))


class SegmentBuilder:
    """Collects a segment from left to right. Each code is given as the document writes it."""

    def __init__(self) -> None:
        self._pieces: list[Piece] = []
        self._open: list[tuple[str, int]] = []
        self._link_end: int | None = None

    def text(self, text: str) -> None:
        if text:
            self._pieces.append(Piece(text))

    def flowing_text(self, text: str) -> None:
        """Text in which any run of white space is one space."""
        text, pieces = WHITE_SPACE.sub(" ", text), reversed(self._pieces[-_MAX_DEPTH:])
        # An image parts two spaces, and a pair does not.
        last = next((p.text for p in pieces if p.text or (p.code and p.code.kind == "point")), "")
        self.text(text.removeprefix(" ") if last.endswith(" ") else text)

    def open(self, name: str, original: str) -> None:
        if name == LINK and self._link_end is not None:
            between = "".join(piece.text for piece in self._pieces[self._link_end :])
            # Links side by side are a menu, and not a sentence.
            if not re.search(r"[\w,]", between):
                self.boundary("")
        if len(self._open) < _MAX_DEPTH:
            self._open.append((name, len(self._pieces)))
        self._add("open", original)

    def close(self, name: str, original: str) -> None:
        """It pairs with the last `open` of its name. Whatever would cross that pair stays alone."""
        self._add("close", original)
        self._link_end = len(self._pieces) if name == LINK else self._link_end
        if depths := [depth for depth, (each, _) in enumerate(self._open) if each == name]:
            opening = self._open[depths[-1]][1]
            del self._open[depths[-1] :]
            for at in opening, -1:
                code = self._pieces[at].code
                self._pieces[at] = Piece("", code and replace(code, pair=opening))

    def edge(self, original: str) -> None:
        """One end of a range, such as a bookmark. Edges keep their order, but need not nest."""
        self._add("open", original)

    def point(self, original: str) -> None:
        self._add("point", original)

    def space(self, original: str) -> None:
        """Markup that is all that parts two words."""
        self._add("point", original, " ")

    def line_break(self, original: str) -> None:
        self._add("point", original, "\n")

    def boundary(self, original: str) -> None:
        self._add("boundary", original, "\t")

    def placeholder(self, original: str, label: str = "") -> None:
        """Markup that stands for a word. A reviewer is shown the label."""
        self._add("named", original, " ".join(label.split()) or "[…]")

    def code(self, kind: str, original: str, label: str | None = None) -> None:
        """A code whose kind is the name of another method, other than those for a pair."""
        if kind == "placeholder":
            self.placeholder(original, original if label is None else label)
        else:
            getattr(self, kind)(original)

    def script(self, original: str, label: str, is_lowered: bool) -> None:
        """A superscript or a subscript: part of a formula, or else a mark such as a footnote's."""
        before, sign = self._last_text()[-20:], label.strip()
        takes_symbol = is_lowered or _CHARGE.fullmatch(sign)
        is_formula = _BASE.search(before) or (takes_symbol and _SYMBOL.search(before))
        if is_formula and sign not in ("®", "™", "©", "℠", "TM"):
            self.placeholder(original, f"^{label}")
        else:
            self.point(original)

    def segment(self) -> Segment:
        return segment_of(self._pieces)

    def _add(self, kind: CodeKind, original: str, text: str = "") -> None:
        self._pieces.append(Piece(text, Code(kind, 0, 0, original)))

    def _last_text(self) -> str:
        return next((text for text, _ in reversed(self._pieces[-_MAX_DEPTH:]) if text), "")


def is_script(text: str) -> bool:
    """Whether raised or lowered text is a sign, as in 10⁶, rather than words or an ordinal."""
    return 0 < len(text.strip()) <= 6 and not re.fullmatch("st|nd|rd|th|er?|re|ème", text.strip())
