"""What the words around an English term show of it: its number, or a place in a compound."""

import re

from raytm.languages.language import Language

_DETERMINER = "the|a|an|your|our|their|its|my|his|each|every"
_ONE = re.compile(r"\b(?:an?|one|each|every)\s+$", re.I)
_DEFINITE = re.compile(r"\b(?:the|this|that|its|his|her|their|our|your|my)\s+(?:\w+\s+)?$", re.I)
_NO_NOUN = re.compile(
    rf"""{_DETERMINER} | \w+(?:ed|ly) | this|that|these|those|all|any|some|no|not|her|which|where
    | and|or|but|if|when|then|as|of|to|in|into|on|at|by|for|from|with|without|under|over|between
    | is|are|was|were|be|has|have|can|will|must|should|may|do|does|i|you|we|they|it|click|choose""",
    re.I | re.X,
)


def compound_sides(text: str, start: int, end: int, language: Language) -> tuple[bool, bool]:
    """Whether the word before, and the word after, may make a compound with these words."""
    before = re.search(r"([^\W\d_]+) $", text[max(0, start - 40) : start])
    after = re.match(r" ([^\W\d_]+)", text[end : end + 40])
    first, second = (
        bool(word and language.code == "en" and not _NO_NOUN.fullmatch(word[1]))
        for word in (before, after)
    )
    return first, second


def is_counted_as_one(text: str, start: int, end: int, language: Language) -> bool:
    """Whether these words are the head of a phrase such as `a dose` or `each dose`."""
    is_one = language.code == "en" and _ONE.search(text, max(0, start - 10), start)
    return bool(is_one) and not compound_sides(text, start, end, language)[1]


def is_definite_singular(text: str, start: int, end: int, language: Language) -> bool:
    """Whether these words are the head of a phrase such as `the virus` or `this new dose`."""
    if language.code != "en" or not _DEFINITE.search(text, max(0, start - 40), start):
        return False
    word = text[start:end].split()[-1].lower()
    is_singular = language.morphology.number(word, word) == "singular"
    return is_singular and not compound_sides(text, start, end, language)[1]


def is_participle(word: str, language: Language) -> bool:
    """Whether a lower-case English word is a past participle, or a past tense."""
    if language.code != "en" or not word.endswith(("ed", "en", "rn", "wn")):
        return False
    lemmas = language.morphology.lemmas(word)[:1]
    return any(verb != word and verb in lemmas for verb in language.morphology.infinitives(word))
