"""A segment: plain text, and the codes that its markup became."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

Span = tuple[int, int]
PlaceholderKind = Literal["named", "positional"]
"""A code that stands for a word. `positional` is filled in by its order, and `named` may move."""
CodeKind = PlaceholderKind | Literal["open", "close", "point", "boundary", "escape", "accelerator"]
"""The other codes never reach a model.

`open` and `close` format the words between them. A `point` stands between two words, as a line
break does. No sentence or term crosses a `boundary`. An `escape` spells a character, and an
`accelerator` marks the letter after it as a menu's key.
"""


@dataclass(frozen=True, slots=True)
class Code:
    """The markup has `original` where the plain text has the characters from `start` to `end`."""

    kind: CodeKind
    start: int
    end: int
    original: str
    pair: int | None = None
    """The number that an `open` shares with its `close`."""
    branches: tuple[Span, ...] = ()
    """The parts of `original` that are messages of their own, as in an ICU plural."""

    @property
    def is_placeholder(self) -> bool:
        return self.kind in ("named", "positional")

    def at(self, start: int, end: int | None = None) -> Self:
        return replace(self, start=start, end=start if end is None else end)


@dataclass(frozen=True)
class Segment:
    text: str
    codes: tuple[Code, ...] = ()
    """In the order of the markup."""

    def markup(self) -> str:
        """The text as it is written, with its codes."""
        parts, done = list[str](), 0
        for code in self.codes:
            parts += self.text[done : code.start], code.original
            done = code.end
        return "".join(parts) + self.text[done:]

    def written_codes(self) -> list[str]:
        """The tags and placeholders that a translation must have too, as they are written."""
        kept = (code for code in self.codes if code.kind not in ("escape", "accelerator"))
        return [code.original.strip() for code in kept if code.original.strip()]

    def code_spans(self) -> Iterator[tuple[Code, Span]]:
        """Each code, and where the markup writes it."""
        shift = 0
        for code in self.codes:
            yield code, (code.start + shift, code.start + shift + len(code.original))
            shift += len(code.original) - (code.end - code.start)

    def markup_span(self, start: int, end: int) -> Span:
        """The part of the markup that writes a part of the text."""
        if not self.codes:
            return start, end
        return self.markup_spans[start][0], self.markup_spans[end - 1][1]

    @cached_property
    def markup_spans(self) -> list[Span]:
        """For each character of the text, the part of the markup that writes it."""
        spans: list[Span] = []
        shift = 0
        for code in *self.codes, Code("point", len(self.text), len(self.text), ""):
            spans += ((at + shift, at + shift + 1) for at in range(len(spans), code.start))
            start, width = code.start + shift, code.end - code.start
            spans += [(start, start + len(code.original))] * width
            shift += len(code.original) - width
        return spans

    @staticmethod
    def joining(parts: Iterable["Segment"]) -> "Segment":
        text, codes = "", list[Code]()
        for part in parts:
            codes += (code.at(code.start + len(text), code.end + len(text)) for code in part.codes)
            text += part.text
        return Segment(text, tuple(codes))


def blanked(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    """The text with the same offsets, and with the filler in place of each span's characters."""
    parts, done = list[str](), 0
    for start, end in sorted(spans):
        if end > done:
            parts += text[done:start], filler * (end - max(start, done))
            done = end
    return "".join(parts) + text[done:]
