"""A string of a program's catalogue, with what its file says of it."""

from dataclasses import dataclass

from raytm.segments.segment import Segment


@dataclass(frozen=True)
class Message(Segment):
    """Its text is a line whose markup has not been read yet."""

    numbers: tuple[int, ...] = ()
    """If it is a plural form, the counts for which it is shown, with the most telling one first."""
    printf: bool | None = None
    """Whether it is a format string of printf's kind. With None, its fields decide."""
    labels: tuple[tuple[str, str], ...] = ()
    """The neutral tags that stand for fields, each with its field."""
