"""Which capitals of a sentence in Title Case are only its style."""

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import pairwise

from raytm.languages.capitals import CAPITALISES_NOUNS
from raytm.languages.cldr import territory_names
from raytm.languages.function_words import Role, roles_of
from raytm.languages.language import Language
from raytm.languages.ordinary_words import is_ordinary_word
from raytm.languages.words import WORD

_SENTENCE_EVIDENCE = 4
"""What looks like a sentence may hold a label or a name, so it takes so many capitals."""
_SHORT_COMMAND = 4
_MENU = re.compile(r"(?:Click|Tap|Choose|Select|Open|Use|Go to|In|Under)\b.*\w (?:[->›»→]|->) \w")
_COMMAND = re.compile(r"(?:(?:Double|Right)-)?[Cc]lick\b|(?:Tap|Press|Go to)\b")
_LINKS = Role.LINK, Role.ARTICLE, Role.PREPOSITION
_CONJUNCTIONS = "and", "or", "but", "nor", "to", "as", "if", "so"
_STARTS_NAME = re.compile(r"(?:New|North|South|East|West|Great|Saint|Mount|Lake|Cape|Fort) ")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St)\.? $")
_BRAND = re.compile(r"(?:[a-z]{2}[A-Z][a-z]+|\b(?:Adobe|Amazon|Apple|Google|Microsoft|Mozilla)) $")
"""What starts a product's name, as in LibreOffice Writer."""
_HAS_LETTER = re.compile(
    r"(?i)\b(?:vitamin|hepatitis|influenza|type|group|class|plan|appendix|annex|part|option) $"
)
_MONTH = re.compile(r"(?:\d|\b(?i:in|of|since|until|by|from|last|next|early|late)) May\b|May \d")
_ENDING = re.compile(r"(?<=\w['’])(?:[SDMT]|Ll|Re|Ve)\b")


def styled_capitals(
    text: str, language: Language, fixed: Container[int], terms: Container[int]
) -> list[int]:
    """The offsets of the capitals that an ordinary sentence would not have, if it is a title.

    Words at `fixed` offsets show nothing and keep their capitals. Those at `terms` are no names.
    """
    words, roles = [*WORD.finditer(text)], roles_of(language.code)
    if language.code in CAPITALISES_NOUNS or len(words) < 2 or _names_label(text, len(words)):
        return []
    # Most sentences end here, and need no dictionary.
    if text[words[0].end() :].islower():
        return []
    styled, evidence = list[re.Match[str]](), 0
    is_sentence = words[0][0].islower() and words[0].start() not in fixed
    for before, word in pairwise(words):
        written, start = word[0], word.start()
        if start in fixed or not written[0].isalpha():
            continue
        if written.islower():
            # Headline style leaves small words, units and the ends of compounds as they are.
            is_joined = text[start - 1] in "-'’/." or before[0][-1].isdigit()
            if is_joined or roles.get(written) in _LINKS or written in _CONJUNCTIONS:
                continue
            if written not in roles and not _is_name(word, language):
                return []
            is_sentence = True
        elif _ENDING.match(text, start) or (
            written.istitle() and (start in terms or not _keeps_capital(word, language))
        ):
            styled.append(word)
            # The last word of `Ann Baker` or `Google Drive` may be part of the name.
            follows_name = before[0].istitle() and _is_name(before, language)
            evidence += not (follows_name and len(words) <= 3)
    has_small = any(word[0].lower() in roles for word in styled[:-1])
    is_sentence = is_sentence or (text.endswith(".") and not has_small)
    if evidence < (_SENTENCE_EVIDENCE if is_sentence else 1):
        return []
    places = {*_in_places(text, language)}
    return [word.start() for word in styled if word.start() not in places]


def _names_label(text: str, words: int) -> bool:
    """Whether it is an instruction such as `Click Save As`, whose capitals are the screen's."""
    if _COMMAND.match(text) and words <= _SHORT_COMMAND:
        return True
    is_instruction = _COMMAND.match(text) or text.startswith(("Choose ", "Select "))
    return bool(_MENU.match(text) or (is_instruction and text.endswith(".")))


def _is_name(word: re.Match[str], language: Language) -> bool:
    return not is_ordinary_word(word[0], language)


def _keeps_capital(word: re.Match[str], language: Language) -> bool:
    text, (start, end) = word.string, word.span()
    before = text[max(0, start - 12) : start]
    if len(word[0]) == 1:
        is_article = word[0].lower() in roles_of(language.code) and word[0] != "I"
        return not is_article or text[end : end + 1] != " " or bool(_HAS_LETTER.search(before))
    if word[0] == "May":
        return bool(_MONTH.search(before + text[start : end + 2]))
    name = (place := _STARTS_NAME.match(text, start)) and WORD.match(text, place.end())
    # A word that the dictionary lacks is more often a new drug than a place.
    if name and _is_name(name, language) and language.morphology.lemmas(name[0].lower()):
        return True
    return _is_name(word, language) or bool(_TITLE.search(before) or _BRAND.search(before))


def _in_places(text: str, language: Language) -> Iterator[int]:
    """The offsets inside names of several words, such as `United States`."""
    for name in _long_place_names(language):
        if (start := text.find(name)) >= 0:
            yield from range(start, start + len(name))


@cache
def _long_place_names(language: Language) -> list[str]:
    return [name for name in territory_names(language) if " " in name]
