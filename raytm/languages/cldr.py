"""What Unicode's CLDR knows of a language: its decimal mark, units, dates and number words."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Literal

from raytm.languages.language import Language

CATEGORIES = "zero", "one", "two", "few", "many", "other"
"""The names that CLDR gives to plural forms."""


@cache
def _data(language: Language) -> Mapping[str, Any]:
    from babel import localedata

    names = language.tag.replace("-", "_"), language.code
    if language.code != "und" and (name := next(filter(localedata.exists, names), None)):
        data: Any = localedata.load(name)
        return localedata.LocaleDataDict(data)
    return {}


@cache
def decimal_mark(language: Language) -> str | None:
    data = _data(language)
    return data["number_symbols"]["latn"]["decimal"] if data else None


def plural_category(number: int, language: Language, ordinal: bool = False) -> str:
    """Such as `one` or `few`. A language that CLDR does not know has only `other`."""
    rule = _data(language).get("ordinal_form" if ordinal else "plural_form")
    return str(rule(number)) if rule else "other"


@cache
def plural_categories(language: Language, ordinal: bool = False) -> dict[str, tuple[int, ...]]:
    """Each category of a language that CLDR knows, with its counts below 200.

    One that is only for fractions or for millions has none.
    """
    if (rule := _data(language).get("ordinal_form" if ordinal else "plural_form")) is None:
        return {"other": tuple(range(200))} if _data(language) else {}
    names = (name for name in CATEGORIES if name in rule.tags or name == "other")
    return {name: tuple(n for n in range(200) if rule(n) == name) for name in names}


def is_known(code: str) -> bool:
    from babel import localedata

    return localedata.exists(code)


def territory_names(language: Language) -> Iterator[str]:
    """Countries and regions of the world."""
    yield from _data(language).get("territories", {}).values()


def unit_names(language: Language) -> Iterator[tuple[str, str, bool]]:
    """Each unit, a name that follows its number, and whether that name is spelt in full."""
    for key, lengths in _data(language).get("unit_patterns", {}).items():
        for length in "long", "short":
            for count, pattern in lengths.get(length, {}).items():
                if count != "per" and pattern.startswith("{0}"):
                    yield key.partition("-")[2], pattern[3:].strip(), length == "long"


def scale_names(language: Language) -> Iterator[tuple[str, int]]:
    """Words such as million, with their power of ten."""
    formats = _data(language).get("compact_decimal_formats", {}).get("long", {})
    for patterns in formats.values():
        for size, pattern in patterns.items():
            name = pattern.pattern.lstrip("0")
            if name.strip() and name != pattern.pattern:
                yield name.strip(), len(size) - (len(pattern.pattern) - len(name))


def date_names(
    language: Language, part: Literal["months", "days"], *widths: Literal["wide", "abbreviated"]
) -> Iterator[tuple[str, int]]:
    """The names of the months or the weekdays, alone and in a date, with their numbers."""
    for names in _data(language).get(part, {}).values():
        for width in widths:
            yield from ((name, number) for number, name in names[width].items())


def calendar_names(language: Language, part: str, use: str, width: str) -> Mapping[int, str]:
    """One list of months or weekdays, by their numbers."""
    return _data(language)[part][use][width] if _data(language) else {}


def number_names(language: Language) -> Iterator[tuple[str, int]]:
    """The cardinals and ordinals that texts tend to spell, in every gender and case."""
    from unicode_rbnf import FormatPurpose, RbnfEngine

    if language.code not in RbnfEngine.get_supported_languages():
        return
    engine = RbnfEngine.for_language(language.code)
    for purpose, values in (
        (FormatPurpose.ORDINAL, range(1, 32)),
        (FormatPurpose.CARDINAL, (*range(100), *range(100, 1001, 100))),
    ):
        with suppress(ValueError):  # Some languages have no rules for ordinals.
            for value in values:
                names = engine.format_number(value, purpose).text_by_ruleset.values()
                yield from ((name, value) for name in names)
