"""Reading numbers, in digits or in words, by the rules of their language."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Context, Decimal
from functools import cache
from typing import NamedTuple

import regex

from raytm.languages import cldr
from raytm.languages.cues import cues_of, searchable, word_edges
from raytm.languages.language import Language
from raytm.languages.words import WORD

ARITHMETIC = Context(prec=100, traps=[])
DIGIT = re.compile(r"[\d⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞]")
_MARK = r"[.,·٫]"
_NUMBER = regex.compile(
    rf"""
    (?<=(?<!\p{{Latin}})[ckm]?m) (?P<unit_power>[23²³]) (?!\d)
    # A hyphen is a sign where it neither follows a word nor continues a range.
    | (?P<minus> (?<=(?:^|[\s(\[=<>≤≥\p{{Han}}]) (?<![\d%]\p{{Han}}{{0,2}}\s?) [-−–]) )?
    (?:
        (?P<whole> (?!0)\d{{1,3}} (?P<group>[.,' ，٬]) \d{{3}} (?:(?P=group)\d{{3}})*+ (?!\d) )
        (?: {_MARK} (?P<fraction>\d++) )?
        | (?P<whole> \d\d? (?:(?P<group>,)\d\d)+ ,\d{{3}} (?!\d) )  # As India groups them.
        | (?P<series> \d++ (?:{_MARK}\d++){{2,}}+ )
        | (?<=(?:^|[\s(=<>≤≥])\.) (?P<fraction>\d++)
        | (?P<whole>\d++) (?: {_MARK} (?P<fraction>\d++) | \ ?(?P<vulgar>[¼-¾⅐-⅞]) )?
    )
    (?: (?P<power> ⁻?[⁰¹²³⁴-⁹]++ ) | \^ (?P<power> [-−]?\d++ ) )?
    | (?P<small> [⁰¹²³⁴-⁹]++ | [₀-₉]++ ) | (?P<vulgar>[¼-¾⅐-⅞])
    """,
    regex.VERBOSE,
)
_DIGITS = re.compile(r"\d+")
_ROMAN = re.compile(r"(?<![A-Za-z])(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?=(?:e|er|ème|[ab])?\b)", re.A)
_ROMAN_ONES = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_LONGEST_NAME, _SHORTEST_STEM = 5, 4


class Number(NamedTuple):
    start: int
    end: int
    value: Decimal


def read_numbers(text: str, language: Language) -> Iterator[Number]:
    """The numbers that a `searchable` text has in digits.

    Either mark may be a decimal one, as translators often keep their source's. Before exactly
    three digits only the language's own is, so 1,200 is 1200 in English and 1.2 in French.
    """
    position = 0
    while (digit := DIGIT.search(text, position)) and (match := _NUMBER.match(text, digit.start())):
        start, position = match.span()
        if match["series"]:
            # A date, a section number or a list, whose separators differ by language.
            yield from digit_groups(text, start, position)
        elif match["small"]:
            yield Number(start, position, Decimal(unicodedata.normalize("NFKC", match[0])))
        elif not match["unit_power"]:
            start -= (match["minus"] is not None) + bool(match["fraction"] and not match["whole"])
            yield Number(start, position, _value(match, language))


def digit_groups(text: str, start: int, end: int) -> list[Number]:
    return [Number(*each.span(), Decimal(each[0])) for each in _DIGITS.finditer(text, start, end)]


def _value(match: regex.Match[str], language: Language) -> Decimal:
    whole, fraction, group = match["whole"] or "0", match["fraction"], match["group"]
    if group and not fraction and whole.count(group) == 1 and group == cldr.decimal_mark(language):
        whole, fraction = whole.split(group)
    elif group:
        whole = whole.replace(group, "")
    value = Decimal(f"{whole}.{fraction or ''}")
    if vulgar := match["vulgar"]:
        value = ARITHMETIC.add(value, Decimal(str(unicodedata.numeric(vulgar))))
    if power := match["power"]:
        exponent = Decimal(unicodedata.normalize("NFKC", power).replace("−", "-"))
        value = ARITHMETIC.power(value, exponent) if value else value
    return value if match["minus"] is None else value.copy_negate()


def read_number_words(text: str, language: Language) -> Iterator[Number]:
    """The cardinals and ordinals that a `searchable` text spells."""
    names, firsts = _names(language)
    words, done = list(WORD.finditer(text)), 0
    for at, word in enumerate(words):
        if at < done or word[0] not in firsts:
            continue
        for done in range(min(at + _LONGEST_NAME, len(words)), at, -1):
            if (value := names.get(tuple(each[0] for each in words[at:done]))) is not None:
                yield Number(word.start(), words[done - 1].end(), Decimal(value))
                break


def may_spell_numbers(text: str, language: Language) -> bool:
    """A quick test for a word such as two. One is left out, as it is often an article."""
    return not _plural_names(language).isdisjoint(text.lower().split())


@cache
def _plural_names(language: Language) -> set[str]:
    return {name[0] for name, value in _names(language)[0].items() if name and value > 1}


def read_allusions(text: str, language: Language) -> Iterator[Number]:
    """What else may be translated by digits: a month, a Roman numeral, twice, dreitägig."""
    for match in _ROMAN.finditer(text):
        yield Number(*match.span(), Decimal(10 * len(match[1]) + _ROMAN_ONES.index(match[2])))
    text, names = searchable(text), _names(language)[0]
    for pattern, value in _allusions(language):
        yield from (Number(*match.span(), value) for match in pattern.finditer(text))
    for word in WORD.finditer(text):
        for size in range(_SHORTEST_STEM, min(len(word[0]), 12)):
            if (stem := names.get((word[0][:size],))) is not None:
                yield Number(*word.span(), Decimal(stem))


@cache
def _names(language: Language) -> tuple[dict[tuple[str, ...], int], set[str]]:
    names = {(*WORD.findall(searchable(name)),): n for name, n in cldr.number_names(language)}
    return names, {name[0] for name in names if name}


@cache
def _allusions(language: Language) -> list[tuple[re.Pattern[str], Decimal]]:
    cues, (before, after) = cues_of(language), word_edges(language)
    names = {value: {pattern} for value, pattern in cues.numbers.items()}
    for name, month in cldr.date_names(language, "months", "wide", "abbreviated"):
        if not DIGIT.search(name):
            name = re.escape(searchable(name).rstrip("."))
            names.setdefault(str(month), set()).add(f"{name}(?:{cues.endings})")
    return [
        (re.compile(f"{before}(?:{'|'.join(sorted(patterns))}){after}"), Decimal(value))
        for value, patterns in names.items()
    ]
