"""The plural of a French or Spanish term.

A mask hides that the source is plural, so the model could not know to inflect the tag's target.
"""

from raytm.languages.inflection import PLURALS
from raytm.languages.language import Language

# What follows one of these does not agree with the noun: masques de protection.
_LINKS = {"de", "du", "des", "à", "au", "aux", "en", "par", "pour", "sur", "sous", "sans", "avec"}
_LINKS |= {"contre", "chez", "dans", "del", "a", "al", "por", "para", "con", "sin", "contra"}
# Words that have no plural, in terms that these rules would spoil.
_OTHERS = {"non", "no", "et", "y", "ou", "o", "qui", "que", "se", "le", "la", "les", "el", "très"}


def pluralise(term: str, language: Language) -> str | None:
    """The term's noun and adjectives in the plural, or None where the rules do not reach."""
    plurals, words = PLURALS.get(language.code), term.split()
    if plurals is None or not words[0][1:].islower():
        return None
    for index, word in enumerate(words):
        if index and (word in _LINKS or word[:2] in ("d'", "d’") or not word.islower()):
            break
        plural = plurals.plural_of(word.lower())
        if plural is None or not word.isalpha() or word.lower() in _LINKS | _OTHERS:
            return None
        words[index] = plural if word.islower() else plural.capitalize()
    return " ".join(words)
