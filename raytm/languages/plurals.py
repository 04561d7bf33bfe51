"""Numbers that stand for a plural form, and the form that the words after a count have."""

import re
from collections.abc import Iterable
from functools import cache

from raytm.languages.cldr import plural_category
from raytm.languages.forms import grammatical_number
from raytm.languages.function_words import roles_of
from raytm.languages.language import Language
from raytm.languages.morphology.base import Number

Numbers = tuple[int, ...]
"""Numbers that select the same plural form, the best to show to a model first."""
# A model spells small and round numbers out, and takes one below 32 for a day or an hour.
_BEST_FIRST = sorted(range(200), key=lambda n: (n != 1, not 32 < n < 100, n % 10 < 2, n == 0, n))
_PHRASE = re.compile(r"(?: [^\W\d_]+){1,4}")
_NO_NOUNS = "new", "more", "other", "selected", "total", "left", "free", "remaining", "missing"
_PLURALS = "people", "staff", "percent", "sheep", "fish", "series", "data"


def in_order(numbers: Iterable[int], singular: bool) -> Numbers:
    """The numbers of one form. 1 is best only for a source that is in the singular."""
    wanted = set(numbers)
    known = (number for number in _BEST_FIRST if number in wanted)
    return tuple(sorted(known, key=lambda number: number == 1 and not singular))


@cache
def numbers_for(
    category: str, source: Language, target: Language, ordinal: bool = False
) -> Numbers:
    """The numbers of a CLDR category, such as `few`, in the target language.

    Those that have the same category in the source language come first.
    """
    ours, theirs = (
        [number for number in _BEST_FIRST if plural_category(number, language, ordinal) == category]
        for language in (source, target)
    )
    if ordinal:
        # The source has the ending of its own category, as in #nd, and small ranks are commonest.
        shared = [number for number in theirs if number in ours]
        return tuple(sorted(filter(None, shared or ours or _BEST_FIRST)))
    # Russian keeps `other` for fractions, and a number such as 37 has its commonest form.
    numbers = theirs or [n for n in ours if n % 10 > 4 or category != "other"] or _BEST_FIRST[1:]
    return tuple(sorted(numbers, key=lambda number: number not in ours))


def number_after(text: str, end: int, language: Language) -> Number | None:
    """That of the noun which a count ending here would count, if the language is English."""
    phrase = _PHRASE.match(text, end) if language.code == "en" else None
    number: Number | None = None
    for word in phrase[0].lower().split() if phrase else ():
        if word in roles_of("en") and word not in (*_NO_NOUNS, "second"):
            break
        lemmas = language.morphology.lemmas(word)
        if word in _PLURALS or any(
            grammatical_number(word, each, language) == "plural" for each in lemmas if each != word
        ):
            return "plural"
        is_noun = len(word) > 2 and word in language.morphology.lemmas(f"{word}s")
        number = "singular" if is_noun and word not in _NO_NOUNS else number
    return number
