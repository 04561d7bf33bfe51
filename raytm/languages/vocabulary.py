"""Whether a text is made of a language's ordinary words, rather than of names and codes."""

from functools import lru_cache

from raytm.languages.capitals import CAPITALISES_NOUNS
from raytm.languages.language import Language
from raytm.languages.morphology.dictionary import dictionary_of
from raytm.languages.words import WORD


@lru_cache(50_000)
def is_ordinary(text: str, language: Language) -> bool | None:
    """Whether the dictionary has each word of a lower-case text. None if there is no dictionary."""
    words = WORD.findall(text)
    if not (words and all(map(str.isalpha, words))):
        return False
    if not (known := dictionary_of(language.code)):
        return None
    has_capitals = language.code in CAPITALISES_NOUNS
    # A single letter may be an elided article, which no dictionary has.
    checked = [word for word in words if len(word) > 1] or words
    return all(word in known or (has_capitals and word.title() in known) for word in checked)
