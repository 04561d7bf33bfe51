"""Text that was put together from parts of a line, and knows where each character came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from raytm.segments.segment import Span


@dataclass(frozen=True)
class Excerpt:
    text: str
    origins: tuple[int, ...]
    """For each character, its offset in the line. They never go down."""

    @classmethod
    def of(cls, line: str) -> Self:
        return cls(line, tuple(range(len(line))))

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.origins[part])

    def replacing(self, changes: Iterable[tuple[int, int, "Excerpt | str"]]) -> "Excerpt":
        """The excerpt with new text in some spans, which are given from left to right."""
        parts, done = list[Excerpt](), 0
        for start, end, new in changes:
            if isinstance(new, str):
                new = Excerpt(new, self.origins[start : start + 1] * len(new))
            parts += self[done:start], new
            done = end
        parts.append(self[done:])
        origins = tuple(origin for part in parts for origin in part.origins)
        return Excerpt("".join(part.text for part in parts), origins)

    def line_span(self, start: int, end: int) -> Span:
        """The part of the line that holds a part of the excerpt."""
        return self.origins[start], self.origins[end - 1] + 1
