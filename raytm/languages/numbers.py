"""Checking that a translation keeps the numbers of its source."""

import unicodedata
from collections import Counter
from collections.abc import Iterator

import regex

_SEPARATOR = r"[.,·．٫]"
_NUMBER = regex.compile(
    rf"""
    # A hyphen is a sign where it neither follows a word nor continues a range.
    (?P<minus> (?<=^|[\s(\[=<>≤≥\p{{Han}}]) (?<![\d%]\p{{Han}}{{0,2}}\s?) [-−–] )?
    (?:
        (?P<whole> (?!0)\d{{1,3}} (?P<group>[.,'’\s，]) \d{{3}} (?:(?P=group)\d{{3}})*+ (?!\d) )
        (?: {_SEPARATOR} (?P<fraction>\d++) )?
        | (?P<series> \d++ (?:{_SEPARATOR}\d++){{2,}}+ )
        | (?P<whole>\d++) (?: {_SEPARATOR} (?P<fraction>\d++) )?
        | (?<=^|[\s(=<>≤≥]) \. (?P<fraction>\d++)
    )
    (?: (?P<power> ⁻?[⁰¹²³⁴-⁹]++ ) | \^ (?P<power> [-−]?\d++ ) )?
    | (?P<small> [⁰¹²³⁴-⁹]++ | [₀-₉]++ | [¼-¾⅐-⅞] )
    """,
    regex.VERBOSE,
)

_Number = tuple[str, str]
"""A number as it is written, and its value in a spelling that all languages share."""


def changed_numbers(source: str, translation: str) -> list[str]:
    """The numbers, as written, that one side has and the other lacks; the source's come first.

    A separator before exactly three digits is read as grouping them, unless the number starts
    with 0. So 1.000 agrees with 1,000 and 1000, but not with 1.
    """
    ours, theirs = list(_numbers(source)), list(_numbers(translation))
    lost, added = _without(ours, theirs), _without(theirs, ours)
    # "Day 5 100 mg" looks like 5100, but may be two numbers that the other side keeps apart.
    if Counter(_ungrouped(lost)) == Counter(_ungrouped(added)):
        return []
    return [written for written, _ in lost + added]


def _numbers(text: str) -> Iterator[_Number]:
    for match in _NUMBER.finditer(text):
        if match["small"]:
            yield match[0], unicodedata.normalize("NFKC", match[0])
        elif match["series"]:
            # A date, a section number or a list, whose separators differ by language.
            for part in regex.findall(r"\d+", match[0]):
                yield part, _digits(part).lstrip("0") or "0"
        else:
            yield match[0], _value(match)


def _value(match: regex.Match[str]) -> str:
    value = _digits(match["whole"] or "").lstrip("0") or "0"
    if fraction := _digits(match["fraction"] or "").rstrip("0"):
        value += f".{fraction}"
    if power := match["power"]:
        value += f"^{'' if power[0].isdigit() else '-'}{_digits(power)}"
    return f"-{value}" if match["minus"] else value


def _digits(text: str) -> str:
    return "".join(str(unicodedata.digit(character)) for character in text if character.isdigit())


def _without(numbers: list[_Number], others: list[_Number]) -> list[_Number]:
    unused = Counter(value for _, value in others)
    remaining = []
    for written, value in numbers:
        unused[value] -= 1
        if unused[value] < 0:
            remaining.append((written, value))
    return remaining


def _ungrouped(numbers: list[_Number]) -> Iterator[str]:
    for written, _ in numbers:
        for part in regex.split("[ ，]", written):
            yield from (value for _, value in _numbers(part))
