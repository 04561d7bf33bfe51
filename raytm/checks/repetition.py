"""Checking that a translation does not loop."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from raytm.languages.language import Language
from raytm.languages.words import WORD
from raytm.segments.results import Flag

_DOUBLED = re.compile(r"\b([^\W\d]++)\W++\1\b")


def repetition_flags(
    source: str, text: str, languages: tuple[Language, Language]
) -> Iterator[Flag]:
    """One repeat too many may be a slip or good style, and so is a warning. More are a loop."""
    phrase, times, surplus = _repeat(text, languages[1])
    if not times:
        return
    source = source.lower()
    allowed = _repeat(source, languages[0])[1] or 2 * bool(_DOUBLED.search(source))
    if not allowed or times > 2 * allowed:
        yield Flag("repetition", f"repeats {phrase}, {times} times", is_fault=surplus > 0)


def _repeat(text: str, language: Language) -> tuple[str, int, int]:
    """The words that follow themselves most often: one word three times, or a phrase twice.

    Gives them, how often they stand, and how much more often that is than the least that counts.
    """
    words = (
        text.replace(".", "").replace(",", "").split() if language.spaced else WORD.findall(text)
    )
    best, done = ("", 0, 0), 0
    if len(set(pairwise(words))) >= len(words) - 1:
        return best
    least = 2 if language.spaced else 4
    seen: dict[tuple[str, str], int] = {}
    for at, pair in enumerate(pairwise(words)):
        start, seen[pair] = seen.get(pair, -1), at
        if start < done or words[at - 1] not in words[2 * at - start - 1 : 2 * at - start]:
            continue
        phrase, size, end = words[start:at], at - start, at
        # Numbers repeat, and so do the steps of a menu's path: Format - Styles - Styles.
        if sum(word[0].isalpha() for word in phrase) < min(2, size):
            continue
        while words[end : end + size] == phrase:
            end += size
        times = (end - start) // size
        if (surplus := times - 1 - math.ceil(least / size)) >= 0:
            done = end - size
            if not best[1] or surplus > best[2]:
                best = (" " if language.spaced else "").join(phrase), times, surplus
    return best
