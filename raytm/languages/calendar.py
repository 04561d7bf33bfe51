"""Lists of weekdays and months, which CLDR translates. A model takes Sun for the star."""

from collections.abc import Collection
from functools import cache

from raytm.languages.cldr import calendar_names
from raytm.languages.language import Language

CALENDAR_LISTS = {
    "weekday": ("days", "stand-alone", "wide"),
    "abbreviated weekday": ("days", "stand-alone", "abbreviated"),
    "month": ("months", "stand-alone", "wide"),
    "abbreviated month": ("months", "stand-alone", "abbreviated"),
    "month in a date": ("months", "format", "wide"),
    "abbreviated month in a date": ("months", "format", "abbreviated"),
}
"""By the context that their names are given, where CLDR has them."""


def _bare(name: str) -> str:
    return name.lower().rstrip(".")


@cache
def _numbers(context: str, language: Language) -> dict[str, int]:
    return {
        _bare(name): at for at, name in calendar_names(language, *CALENDAR_LISTS[context]).items()
    }


def calendar_contexts(texts: Collection[str], language: Language, in_dates: bool) -> dict[str, str]:
    """The context of each text that belongs to a whole list of weekdays or months among them."""
    given, found = {_bare(text): text for text in texts}, dict[str, str]()
    for context in CALENDAR_LISTS:
        names = _numbers(context, language)
        if names.keys() <= given.keys() and (in_dates or "date" not in context):
            found |= {given[name]: context for name in names}
    return found


def calendar_name(text: str, context: str, source: Language, target: Language) -> str | None:
    """The translation of a text with such a context."""
    if (
        context not in CALENDAR_LISTS
        or (number := _numbers(context, source).get(_bare(text))) is None
    ):
        return None
    return calendar_names(target, *CALENDAR_LISTS[context]).get(number)
