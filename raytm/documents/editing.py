"""Changing parts of a text while every other character stays where it is."""

from bisect import bisect_left


class Editor:
    """Offsets are always into the original text. A change takes the place of those inside it."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._changes: list[tuple[int, int, str]] = []

    def __str__(self) -> str:
        return self._apply(0, len(self.original), self._changes)

    def read(self, start: int, end: int) -> str:
        """A span as it stands now."""
        at = bisect_left(self._changes, (start,))
        if at == len(self._changes) or self._changes[at][0] >= end:
            return self.original[start:end]
        return self._apply(start, end, self._changes[self._inside(start, end)])

    def replace(self, start: int, end: int, new: str | None) -> None:
        """None leaves the span as it is."""
        if new is not None:
            self._changes[self._inside(start, end)] = [(start, end, new)]

    def _inside(self, start: int, end: int) -> slice:
        """An insertion at either edge of a span is outside it."""
        first = bisect_left(self._changes, (start, start + 1))
        return slice(first, max(first, bisect_left(self._changes, (end,))))

    def _apply(self, done: int, stop: int, changes: list[tuple[int, int, str]]) -> str:
        parts = list[str]()
        for start, end, new in changes:
            parts += self.original[done:start], new
            done = end
        return "".join(parts) + self.original[done:stop]


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
