"""Tables of endings, which cover the words that no dictionary has."""

import re
from collections.abc import Iterator
from itertools import product

Endings = dict[str, list[str]]


def words(table: str) -> frozenset[str]:
    return frozenset(table.split())


def pairs(table: str) -> Endings:
    """Read `inflected>listed,listed` items."""
    items = (item.split(">") for item in table.split())
    return merge(*({inflected: listed.split(",")} for inflected, listed in items))


def paradigms(table: str) -> Endings:
    """Read `letters | listed | others` lines, as `pairs` would give them.

    They are the letters that may end the stem, or `*` for any; the endings that a glossary may
    list; and the other endings. `0` is no ending. A line with no bar goes on with them.
    """
    endings: Endings = {}
    for line in re.split(r"\n(?=.*\|)", table.strip()):
        (letters,), listed, others = (part.split() for part in line.split("|"))
        for letter, ending in product([""] if letters == "*" else letters, listed + others):
            forms = endings.setdefault(letter + ending.strip("0"), [])
            forms.extend(letter + each.strip("0") for each in listed)
    return endings


def verbs(table: str) -> Endings:
    """Read `infinitive:form,form` items, as `pairs` would give them."""
    return invert(pairs(table.replace(":", ">")))


def merge(*tables: Endings) -> Endings:
    merged: Endings = {}
    for table in tables:
        for inflected, listed in table.items():
            merged.setdefault(inflected, []).extend(listed)
    return merged


def invert(endings: Endings) -> Endings:
    return merge(*({each: [key]} for key, values in endings.items() for each in values))


def swap_ending(word: str, endings: Endings, shortest_stem: int) -> Iterator[str]:
    """The word with each ending that the table has for one of its own, the longest first."""
    for cut in range(shortest_stem, len(word) + 1):
        if word[cut:] in endings:
            for ending in endings[word[cut:]]:
                yield word[:cut] + ending
