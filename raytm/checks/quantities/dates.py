"""Checking that a translation names the same months and weekdays as its source."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from raytm.languages.cldr import date_names
from raytm.languages.cues import NEVER, cues_of
from raytm.languages.language import Language
from raytm.languages.numbers import DIGIT
from raytm.languages.words import is_word_character
from raytm.segments.results import Flag

_Date = tuple[str, int]
"""A month or a weekday, and its number."""
_Names = dict[str, _Date]


def date_flags(source: str, text: str, languages: tuple[Language, Language]) -> Iterator[Flag]:
    """Many names are other words too, as May is. So one must be lost, and another be new."""
    if not (ours := _named(source, languages[0])):
        return
    theirs = _named(text, languages[1])
    wanted, written = (Counter(date for date, _ in each) for each in (ours, theirs))
    for part in "month", "weekday":
        lost = (name for date, name in ours if date[0] == part and wanted[date] > written[date])
        new = (name for date, name in theirs if date[0] == part and written[date] > wanted[date])
        if (one := next(lost, None)) and (other := next(new, None)):
            yield Flag("quantity", f"{part} changed: {one} → {other}")


def _named(text: str, language: Language) -> list[tuple[_Date, str]]:
    (pattern, names, short_names), found = _names(language), []
    for match in pattern.finditer(text):
        start, end = match.span()
        if language.spaced and is_word_character(text[start - 1 : start]):
            continue
        # French mais is no plural of mai.
        if match[1] in names and (match[0] in names or len(match[1]) > 3 or language.declines):
            found.append((names[match[1]], match[0]))
        # Jan and sept are months only beside a number.
        elif match[0] in short_names and DIGIT.search(text, max(0, start - 2), end + 3):
            found.append((short_names[match[0]], match[0]))
    return found


@cache
def _names(language: Language) -> tuple[re.Pattern[str], _Names, _Names]:
    """A pattern for both, the full names, and the abbreviations."""
    names = [(name, ("month", at)) for name, at in date_names(language, "months", "wide")]
    names += [(name, ("weekday", at)) for name, at in date_names(language, "days", "wide")]
    if not language.spaced:
        days = date_names(language, "days", "abbreviated")
        names += [(name, ("weekday", at)) for name, at in days if len(name) > 1]
    if language.declines:
        # A case ending may take the place of the last vowel: среда, в среду.
        names += [(name[:-1], date) for name, date in names if name[4:].endswith((*"aeаеья",))]
    months = date_names(language, "months", "abbreviated")
    full, short = _spelt(names), _spelt((name.rstrip("."), ("month", at)) for name, at in months)
    listed = "|".join(map(re.escape, sorted(full | short, key=len, reverse=True))) or NEVER
    ending = rf"(?:{cues_of(language).endings}|s)\b" if language.spaced else ""
    # With no \b before the names, the search skips to their first letters.
    return re.compile(f"({listed}){ending}"), full, short


def _spelt(names: Iterable[tuple[str, _Date]]) -> _Names:
    """A name such as 3月 is left to the check of numbers."""
    return {
        spelling: date
        for name, date in names
        if not DIGIT.search(name)
        for spelling in (name, name.capitalize(), name.upper())
    }
