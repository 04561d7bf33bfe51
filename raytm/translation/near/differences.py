"""Where two texts of one language differ, word by word."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import pairwise, starmap
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from raytm.languages.words import WORD, WORD_CHARACTER, plain
from raytm.segments.alignment import Words
from raytm.segments.segment import Span, blanked

_WORD = f"(?:{WORD.pattern})"
_LETTER = WORD_CHARACTER.pattern
# Half of a compound, of a number or of an elided word is of no use in another sentence.
_TOKEN = re.compile(
    rf"{_WORD}(?:(?<={_LETTER})(?:[-‑_]|(?<=\d)[.,](?=\d))(?={_LETTER}){_WORD})*+"
    rf"(?:['’](?={_LETTER}))?|\.\.\.|\S"
)


class Stretch(NamedTuple):
    """Some tokens of the old text, and those that the new text has in their place."""

    is_same: bool
    old: range
    new: range


def tokens_of(text: str, whole: Iterable[Span] = ()) -> Words:
    """The words and the signs. Each span of `whole` is one token."""
    whole = [(start, end) for start, end in whole if start < end]
    return Words(text, sorted([*whole, *(t.span() for t in _TOKEN.finditer(blanked(text, whole)))]))


def keys_of(tokens: Words) -> list[str]:
    """Tokens are the same whatever their typography, and with or without a first capital."""
    written = (plain(tokens.text[start:end]) for start, end in tokens.spans)
    return [each.lower() if each.istitle() else each.replace("...", "…") for each in written]


def fewest_edits(old: Words, new: Words) -> list[Stretch]:
    """The stretches that differ. Two numbers that changed places are each replaced."""
    found = list[Stretch]()
    for kind, a, b, c, d in Levenshtein.opcodes(keys_of(old), keys_of(new)).as_list():
        if kind != "equal":
            if found and (found[-1].old.stop, found[-1].new.stop) == (a, c):
                _, before, written = found.pop()
                a, c = before.start, written.start
            found.append(Stretch(False, range(a, b), range(c, d)))
    return found


def longest_runs(old: Words, new: Words) -> list[Stretch]:
    """All stretches, with the longest runs of the same words kept whole."""
    keys = keys_of(old), keys_of(new)
    return [
        part
        for kind, a, b, c, d in SequenceMatcher(None, *keys, autojunk=False).get_opcodes()
        for part in _parted_at_numbers(Stretch(kind == "equal", range(a, b), range(c, d)), keys)
    ]


def _parted_at_numbers(stretch: Stretch, keys: tuple[list[str], list[str]]) -> list[Stretch]:
    """A number that replaces a number is a stretch of its own, so the words beside it may stay."""
    old, new = (
        [
            side.start,
            *(edge for at in side if words[at][0].isdigit() for edge in (at, at + 1)),
            side.stop,
        ]
        for side, words in zip((stretch.old, stretch.new), keys, strict=True)
    )
    if stretch.is_same or len(old) != len(new):
        return [stretch]
    parts = zip(starmap(range, pairwise(old)), starmap(range, pairwise(new)), strict=True)
    return [Stretch(False, *part) for part in parts if any(part)]
