"""The numbers and bullets that start the items of a list, and the text that only looks like one."""

from functools import cache

import regex

from raytm.languages import cldr
from raytm.languages.capitals import CAPITALISES_NOUNS
from raytm.languages.language import Language
from raytm.languages.ordinary_words import is_ordinary_word

BULLETS = "•◦▪▫‣⁃■□●○◆◇►▶➢➤✓✔☐☑☒\uf0a7\uf0b7"
"""The last two are how Word stores the bullets of its symbol fonts."""
_ROMAN = r"(?: (?=[ivx]) x{0,3}(?:ix|iv|v?i{0,3}) | (?=[IVX]) X{0,3}(?:IX|IV|V?I{0,3}) )"
_LABEL = rf"(?: [0-9]{{1,3}} (?:\.[0-9]{{1,3}})* [a-z]? | {_ROMAN} | [A-Za-zа-я] )"
_MARKER = regex.compile(
    rf"""
    (?: [{BULLETS}①-⒛] | （{_LABEL}） | [0-9]{{1,3}}[）、．](?![0-9]) ) \s*+
    | (?:
        \(?{_LABEL}\.?\) | \[ (?:{_LABEL}|[ ✓✔])? \] | [*·→]
        | (?P<sign> [-+–—] )
        | (?P<ordinal> [0-9]{{1,3}}\. )
        | (?P<initial> [A-Za-z]\. )
        | (?: {_LABEL} | [A-Z] (?:\.[0-9]{{1,3}})++ ) \.
        | (?P<decimal> (?: [1-9][0-9]? | [A-Z] ) (?:\.[0-9]{{1,2}})++ )
    ) (?: \s++ | $ )
    """,
    regex.VERBOSE,
)
_FIRST_WORD = regex.compile(r"""["'‘“„«(\[¿¡]?(\w*)""")
_SIGNED = regex.compile(r"[0-9][0-9.,]*+\s?(?:[°℃℉%]|deg|dB|$)")
_ABBREVIATED = regex.compile(r"\p{L}\.|[0-9]")
_SYMBOL = regex.compile(r"[ACFKLMNVW]|[KMGT](?:i?B|b|bps|Hz|Wh?|Pa)|Hz|Pa|Gy|IU|Ah|Nm|Wh")
_SECOND_NAME = regex.compile(r"\w+(?:,? et al|,? (?:and |& )?\p{Lu}\.)")
_DOTTED_ORDINALS = regex.compile("bs|cs|da|de|et|eu|fi|hr|hu|is|lb|lv|n[bno]|pl|s[klr]|tr")
_RANKED = regex.compile(
    "(?:Auflage|Bundesliga|Etage|Geburtstag|Halbjahr|Halbzeit|Jahrhundert|Klasse|Liga|Platz|Preis"
    "|Quartal|Runde|Semester|Stock|Weltkrieg)s?"
)


def skip_markers(text: str, start: int, end: int, language: Language) -> int:
    """Where the words of a sentence start, after any markers such as `- [ ]` or `1. a)`."""
    while (marker := _MARKER.match(text, start, end)) and not _is_text(marker, end, language):
        start = marker.end()
    return start


def _is_text(marker: regex.Match[str], end: int, language: Language) -> bool:
    rest = marker.string[marker.end() : min(end, marker.end() + 80)]
    found = _FIRST_WORD.match(rest)
    word = found[1] if found else ""
    if not rest:
        return False
    if marker["sign"]:
        return bool(_SIGNED.match(rest))
    if marker["ordinal"]:
        is_month = word.lower() in _months(language)
        if _DOTTED_ORDINALS.fullmatch(language.code):
            return is_month or word.islower() or bool(_RANKED.fullmatch(word))
        return is_month and not rest[len(word) :].lstrip()[:1].isalpha()
    if marker["initial"]:
        if _ABBREVIATED.match(rest):
            return True
        return marker["initial"].isupper() and _follows_initial(word, rest, language)
    if marker["decimal"]:
        is_measure = _SYMBOL.fullmatch(word) and not rest.startswith("A ")
        is_measure = is_measure or word.lower() in _measures(language)
        is_capital = word[:1].isalpha() and not word[0].islower()
        return not is_capital or (marker["decimal"].count(".") == 1 and bool(is_measure))
    return False


def _follows_initial(word: str, rest: str, language: Language) -> bool:
    """As in `E. coli` and `A. Smith`."""
    if word[:1].islower() or _SECOND_NAME.match(rest):
        return True
    if language.code in CAPITALISES_NOUNS:
        return not language.morphology.lemmas(word.lower())
    return word.istitle() and not is_ordinary_word(word, language)


@cache
def _months(language: Language) -> frozenset[str]:
    names = cldr.date_names(language, "months", "wide", "abbreviated")
    return frozenset(name.lower().rstrip(".") for name, _ in names)


@cache
def _measures(language: Language) -> frozenset[str]:
    units = (name for _, name, is_long in cldr.unit_names(language) if is_long)
    return frozenset(map(str.lower, (*units, *(name for name, _ in cldr.scale_names(language)))))
