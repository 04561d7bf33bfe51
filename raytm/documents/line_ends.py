"""Whether a sentence goes on after a line or a cue that has no closing mark."""

import re

from raytm.languages.function_words import Role, roles_of
from raytm.languages.language import Language
from raytm.languages.ordinary_words import is_ordinary_word

_WORD = re.compile(r"[^\W\d_]+")
_NEED_A_WORD = Role.LINK, Role.ARTICLE, Role.PREPOSITION
_ALWAYS_CAPITAL = "I"


def is_unfinished(line: str, language: Language) -> bool:
    """Whether it ends with a comma, or with a word that no sentence ends with."""
    last = line.split()[-1].lower() if line.strip() else ""
    return (
        last.endswith((",", "、", "，", "،")) or roles_of(language.code).get(last) in _NEED_A_WORD
    )


def starts_sentence(line: str, last: str, language: Language) -> bool:
    """Whether its first word has a capital that only the start of a sentence explains."""
    first, before = _WORD.search(line), _WORD.findall(last)
    if not first or line.isupper() or line[0].isdigit():
        return False
    if not first[0].istitle() or first[0] == _ALWAYS_CAPITAL:
        return False
    # A name of several words may be broken.
    in_name = len(before) > 1 and before[-1].istitle() and before[-2].islower()
    is_function_word = first[0].lower() in roles_of(language.code)
    return is_function_word or (not in_name and is_ordinary_word(first[0], language))
