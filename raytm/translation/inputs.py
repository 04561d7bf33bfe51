"""What the translator may be given, and how the memory is asked for each of those."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

from raytm.languages.language import Language
from raytm.memory.keys import line_key, text_key
from raytm.memory.memory import Memory
from raytm.memory.units import Occurrence
from raytm.segments.message import Message
from raytm.segments.segment import Segment
from raytm.segments.units import Unit
from raytm.translation.lines import MAX_LINE_CHARACTERS
from raytm.translation.recall import Recall

Input = str | Mapping[str, Any] | Segment | Unit
"""A line, a mapping of `text` and `terms` as in `--format jsonl`, a segment, or a unit.

A unit's id, its context and its neighbours in the list choose among the memory's matches. Its
source is a `Message` if it is a line whose markup has not been read yet.
"""


def recalls_of(
    block: Sequence[Input], memory: Memory, languages: tuple[Language, Language]
) -> Iterator[Recall | None]:
    pairs = [given.earlier if isinstance(given, Unit) else None for given in block]
    if not (memory or any(pairs)):
        return repeat(None)
    return (
        Recall(memory, languages, place, Memory([pair], memory.near) if pair else None)
        for place, pair in zip(_occurrences(block), pairs, strict=True)
    )


def _occurrences(block: Sequence[Input]) -> Iterator[Occurrence]:
    """Where each line stands. A blank line is no neighbour."""
    keys = [*map(_key, block)]
    neighbours, passed = ["", *filter(None, keys), "", ""], 0
    for given, key in zip(block, keys, strict=True):
        id, context = (given.id, given.context) if isinstance(given, Unit) else ("", "")
        source = given.source if isinstance(given, Unit) else given
        numbers = source.numbers if isinstance(source, Message) else ()
        own = given.neighbours if isinstance(given, Unit) else None
        yield Occurrence(id, context, *own or (neighbours[passed], neighbours[passed + 2]), numbers)
        passed += bool(key)


def _key(given: Input) -> str:
    source = given.source if isinstance(given, Unit) else given
    if isinstance(source, Segment):
        return line_key(source.text) if isinstance(source, Message) else text_key(source.text)
    text = source.get("text") if isinstance(source, Mapping) else source
    return line_key(text) if isinstance(text, str) and len(text) <= MAX_LINE_CHARACTERS else ""
