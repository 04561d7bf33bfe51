"""Splitting a paragraph into sentences."""

from functools import cache

import regex

from raytm.languages.language import Language

_CLOSER = r"""(?: ["'’”)\]」』）》] | \s?» | </[\w:-]++> )"""
_END = regex.compile(
    rf"(?P<wide>[。！？]++) (?:(?![\"']\w){_CLOSER})*+ | (?P<stop>[.!?…؟।]++) {_CLOSER}*+",
    regex.VERBOSE,
)
_FIRST_LETTER = regex.compile(r"""\s++["'‘“„«(\[¿¡]{0,3}\s?(\S)""")
_DOTTED = regex.compile(r"(?:\p{L}{1,2}\.-?)+\p{L}")
_LIST_NUMBER = regex.compile(r"\s*+[0-9][0-9.]*+")
# After these words a capital letter is a name, as in "vitamin D.", and not an initial.
_LETTERED = regex.compile(r"(?i)vitamin|h[eé]patit|influenza|typ|tipo|gro?up|витамин|гепатит")
_OPENERS = "\"'‘“„«([¿¡"
# What scientific text needs beyond the Moses lists.
_ABBREVIATIONS = frozenset({"al", "approx", "cf", "Cf", "viz", "vs"})
_BEFORE_NUMBERS = frozenset({"ca", "eq", "fig", "figs", "max", "min", "p", "ref", "tab", "vol"})
_LOOK_BACK = 40


def split_sentences(text: str, language: Language) -> list[tuple[int, int]]:
    """Half-open spans of the sentences, which cover all but the whitespace between them."""
    cuts = [0]
    for end in _END.finditer(text):
        if _ends_sentence(end, cuts[-1], language):
            cuts.append(end.end())
    spans = []
    for start, stop in zip(cuts, [*cuts[1:], len(text)], strict=True):
        if sentence := text[start:stop].lstrip():
            first = stop - len(sentence)
            spans.append((first, first + len(sentence.rstrip())))
    return spans


def _ends_sentence(end: regex.Match[str], sentence_start: int, language: Language) -> bool:
    if end["wide"]:
        return True
    following = _FIRST_LETTER.match(end.string, end.end())
    if not following or following[1].islower() or following[1] in ".,;:!?…":
        return False
    if end[0] != ".":
        return True
    before = end.string[max(sentence_start, end.start() - _LOOK_BACK) : end.start()]
    if _LIST_NUMBER.fullmatch(before):
        return False
    previous, word = ["", "", *before.split()][-2:]
    return not _is_abbreviation(previous, word.lstrip(_OPENERS), following[1], language)


def _is_abbreviation(previous: str, word: str, following: str, language: Language) -> bool:
    if len(word) == 1 and (previous[-1:].isdigit() or _LETTERED.match(previous)):
        return False
    if (len(word) == 1 and word.isupper()) or word in _ABBREVIATIONS or _DOTTED.fullmatch(word):
        return True
    prefixes = _prefixes(language.code)
    return word in prefixes or (
        following.isdigit()
        and (f"{word} #NUMERIC_ONLY#" in prefixes or word.lower() in _BEFORE_NUMBERS)
    )


@cache
def _prefixes(code: str) -> frozenset[str]:
    from sacremoses.corpus import NonbreakingPrefixes

    return frozenset(NonbreakingPrefixes().words(code))
