"""Telling an ordinary word from a name, where its capital shows nothing."""

from raytm.languages.function_words import roles_of
from raytm.languages.language import Language
from raytm.languages.morphology.dictionary import dictionary_of

# The dictionary has each of these as a name too, which is much the rarer use.
_SELDOM_NAMES = {
    "en": """academy airport alley alliance ally arrow award bill bills bin black blue bridge broken
        brown building bunny burns camp cancer cannon captain center chaos chemical chief circle
        circuit civic coalition county creative creek cricket cross culture cup defense devil duck
        ear ears earth east explorer falls festival figure film forum front gay ghost goddess grand
        gray green guard guild hall hell historic hospital internet jeans job jobs junior lab labour
        lake lay league liberty lodge magazine mark marks mayor medical metro miss misses mix museum
        nation naval net nice northeast onion open opera operator orange pirate pirates planet pole
        poles port post press red rod roll rolling sandwich senior series seven eleven shadow shell
        silk southwest speaker split square standard star states subscribe teams throne tiger tigers
        times tours tower trail travel university village virus war wars white wood woods young
        zero"""
}
_ORDINARY = {code: frozenset(words.split()) for code, words in _SELDOM_NAMES.items()}


def is_ordinary_word(word: str, language: Language) -> bool:
    """Whether the word is in lower case in most sentences that have it."""
    small, known = word.lower(), dictionary_of(language.code)
    if small in roles_of(language.code) or small in _ORDINARY.get(language.code, ()):
        return True
    return known.get(small, "")[:1].islower() and not known.get(word.title(), "")[:1].isupper()
