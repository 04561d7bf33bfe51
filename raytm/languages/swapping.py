"""Whether one word can take another's place in a sentence, with no change to those round it."""

import re

from raytm.languages.agreement.french import starts_with_vowel
from raytm.languages.agreement.french_genders import is_feminine
from raytm.languages.agreement.german import gender_of
from raytm.languages.cldr import plural_category
from raytm.languages.language import Language

_GENDERLESS = {"af", "en", "id", "ja", "ms", "th", "vi", "yue", "zh"}
_BEFORE_A_SOUND = {
    "ca": r"el|la|de|[ld]['’]",
    "en": r"an?",
    "fr": r"l[ea]|d[eu]|au|que|cet?|[mts](?:a|on)|nouve(?:au|l)|\w+['’]",
    "hu": r"az?",
    "it": r"il?|l[oa]|gli|un[oa]?|(?:de|a|da|ne|su)(?:l|llo|lla|i|gli)|\w+['’]",
}
"""The words whose form depends on the next word's first sound."""
_SOUNDS = re.compile(r"(?i)(?P<vowel>[aeiouàâéèêîôáíóöőúüű])|(?P<cluster>s[^aeiou]|[zxy]|ps|gn)")
_ENDING = re.compile(r"['’:-]?[^\W\d_]")


def sounds_alike(before: str, old: str, new: str, after: str, language: Language) -> bool:
    """Whether the article before the word, and any ending after it, can stay."""
    if language.spaced and _ENDING.match(after) and (language.declines or after[0].isalpha()):
        return False
    pattern = _BEFORE_A_SOUND.get(language.code)
    if not (pattern and re.search(rf"(?i)\b(?:{pattern}) ?$", before[-20:])):
        return True
    if language.code == "fr":
        return starts_with_vowel(old) == starts_with_vowel(new)
    sounds = [(found := _SOUNDS.match(each)) and found.lastgroup for each in (old, new)]
    # How a number, an acronym or an h is spoken is not in its spelling.
    is_spelt = all(each[0].isalpha() and each[1:2].islower() for each in (old, new))
    return is_spelt and sounds[0] == sounds[1] and "h" not in (old[0] + new[0]).lower()


def counts_alike(old: str, new: str, language: Language) -> bool:
    """Whether two numbers in digits take the same plural form."""
    if old.isdecimal() and new.isdecimal():
        return len({plural_category(int(each[-12:]), language) for each in (old, new)}) == 1
    # French has the singular below two, and Slavic languages have a form for fractions.
    wholes = [re.split(r"\D", each)[0] for each in (old, new)]
    return not (old.isdecimal() or new.isdecimal()) and counts_alike(wholes[0], wholes[1], language)


def agree_alike(nouns: tuple[str, str], genders: set[str | None], language: Language) -> bool:
    """Whether two nouns, of which a termbase gives these genders, are known to agree alike."""
    if language.code in _GENDERLESS:
        return True
    if language.code == "fr" and None in genders:
        return {is_feminine(each.split()[0]) for each in nouns} in ({True}, {False})
    if language.code == "de":
        # A noun that is not feminine, and any adjective in a term, may have an ending for its case.
        is_one_word = not any(" " in each for each in nouns)
        return is_one_word and {"feminine"} in (genders, {*map(gender_of, nouns)})
    return len(genders) == 1 and None not in genders and not language.declines
