"""The forms of a whole term: its plural, its likely inflections, and what a written form says."""

import re
from functools import lru_cache
from itertools import product

from raytm.languages.language import Language
from raytm.languages.morphology.base import Number, Relation, with_capitals_of
from raytm.languages.words import WORD

_MOST_FORMS = 12


def _words(text: str, language: Language) -> list[str]:
    return [language.fold(word) for word in WORD.findall(text)]


@lru_cache(50_000)
def pluralise(term: str, language: Language) -> str | None:
    """The term's noun and adjectives in the plural. None for a verb, or where it is not known."""
    plural = language.morphology.plural(term.split()) if term.strip() else None
    return (plural and " ".join(plural)) or None


def forms_of(term: str, language: Language, is_noun: bool = False) -> list[str]:
    """The term, and then a few of its likely inflections."""
    morphology, words = language.morphology, term.split()
    forms = (morphology.noun_forms if is_noun else morphology.term_forms)(words) if words else ()
    return list(dict.fromkeys([term, *map(" ".join, forms)]))[:_MOST_FORMS]


def headwords(term: str, language: Language) -> list[str]:
    """The term with any of its inflected words in their dictionary form: `barras`, `barra`."""
    pieces = re.split(r"(\s+|-)", term)
    choices = [
        [piece, with_capitals_of(piece, headword)]
        if len(pieces) < 10 and (headword := language.morphology.headword(language.fold(piece)))
        else [piece]
        for piece in pieces
    ]
    return [*map("".join, product(*choices))][1:]


@lru_cache(200_000)
def relation_of(written: str, term: str, language: Language) -> Relation | None:
    """How words that the matcher led to a term are a form of it. None if they are other words."""
    morphology = language.morphology
    relation: Relation = "declined"
    for word, listed in zip(_words(written, language), _words(term, language), strict=False):
        # Any other reading came from the word's place in a compound or in its clause.
        if word != listed and listed in morphology.readings(word):
            if (found := morphology.relation(word, listed)) is None:
                return None
            relation = found if found == "conjugated" else relation
    return relation


def is_verb_form(written: str, term: str, language: Language) -> bool:
    """Whether a match can only be a verb, as `importing` is and `imports` is not."""
    return relation_of(written, term, language) == "conjugated"


@lru_cache(50_000)
def is_verb(term: str, language: Language) -> bool | None:
    """Whether a term is a verb or a verb's phrase. None if, as in English, spelling cannot tell."""
    words = term.split()
    answers = {language.morphology.is_verb(word) for word in words[:1] + words[-1:]}
    return True if True in answers else None if None in answers else False


def grammatical_number(written: str, term: str, language: Language) -> Number | None:
    """The number of a form of the term. None for a verb, or a form that does not tell.

    The first part of a compound has no number, whatever its ending, and only the caller sees that.
    """
    words, listed = _words(written, language), _words(term, language)
    if len(words) != len(listed) or is_verb_form(written, term, language):
        return None
    if words != listed and _words(pluralise(written, language) or "", language) == listed:
        return "singular"
    # Only the words that change in the plural tell, which `protection` in `masque de protection`
    # does not.
    plural = _words(pluralise(term, language) or "", language)
    telling = [at for at, word in enumerate(listed) if plural and plural[at] != word]
    telling = telling or [at for at, word in enumerate(listed) if words[at] != word]
    numbers = {language.morphology.number(words[at], listed[at]) for at in telling} - {None}
    return numbers.pop() if len(numbers) == 1 else None


def near_match(term: str, text: str, language: Language) -> tuple[int, int] | None:
    """The span that is most like the term, if it could be the term with other endings."""
    from rapidfuzz.distance import Levenshtein

    listed, spans = _words(term, language), language.words(text)
    words = [language.fold(text[start:end]) for start, end in spans]
    near = [
        (sum(map(Levenshtein.distance, listed, words[at : at + len(listed)])), at)
        for at in range(len(words) - len(listed) + 1)
        if listed and all(map(_is_near, listed, words[at : at + len(listed)]))
    ]
    if not near:
        return None
    _, at = min(near)
    return spans[at][0], spans[at + len(listed) - 1][1]


def _is_near(listed: str, word: str) -> bool:
    from rapidfuzz.distance import Levenshtein, Prefix

    size = len(listed)
    if size < 3:
        return word == listed
    stem = max(3, size - 3, size * 2 // 3)
    # Another ending; a prefix or a compound; or a changed letter or two, as in Swahili's plurals.
    return (
        Prefix.similarity(listed, word) >= min(stem, size)
        or (size > 3 and listed[: max(4, stem)] in word)
        or (size > 3 and Levenshtein.distance(listed, word) <= 1 + size // 7)
    )
