"""Checking that a translation is whole, and no more: not a part of its source, or an invention."""

import re
from collections.abc import Iterator

from raytm.languages.frequencies import frequencies_of
from raytm.languages.function_words import Role, roles_of
from raytm.languages.language import Language
from raytm.languages.lengths import usual_width, width
from raytm.segments.results import Flag

_SENTENCE_END = re.compile(r"""[.!?。！？][)"'’”»\s]*$""")
_BREAK = re.compile(r"([,;:.!?،؛](?=\s+\S)|[、，；：。！？](?=\s*\S))")
_LIST_SIGNS = ",;،؛、"
_OPEN_SIGNS = ",、，،-("
_OPEN_ROLES = Role.LINK, Role.ARTICLE, Role.DETERMINER, Role.PREPOSITION
_WITHOUT_FULL_STOPS = "th", "lo"
_RAREST = 1e-7
"""The lists of frequencies have parts of words too, which are rarer than this."""
_SHORTEST, _LONG = 30, 80
"""A label often loses its full stop, and a sentence of this many letters seldom does."""
_MANY_ITEMS, _ITEM = 8, 35
"""A list has this many items, of no more than this many letters."""


def completeness_flags(
    source: str, text: str, languages: tuple[Language, Language]
) -> Iterator[Flag]:
    ours, theirs = width(source), width(text)
    # Given an acronym or a bare label, a model may write out what it guesses.
    if len(text) > 2 * len(source) and theirs > 3 * ours + 15:
        yield Flag("addition", "the translation is over three times as long as its source")
    if not ours:
        return
    expected = ours * usual_width(languages[1]) / usual_width(languages[0])
    share, signs = theirs / expected, list[Flag]()
    if ours >= _SHORTEST:
        signs += _open_end(source, text.rstrip(), share, languages[1])
        signs += _fewer_items(source, text, share)
    if theirs < 0.6 * expected - 10:
        message = f"the translation is {theirs / ours:.0%} as long as its source"
        is_clear = ours >= _SHORTEST and theirs < 0.45 * expected - 4
        signs.append(Flag("omission", message, is_clear))
    if signs:
        yield max(signs, key=lambda flag: flag.is_fault)


def _open_end(source: str, text: str, share: float, language: Language) -> Iterator[Flag]:
    """`share` is the translation's part of the length that a whole one would have."""
    if not text or not (text[-1].isalnum() or text[-1] in _OPEN_SIGNS):
        return
    if language.code in _WITHOUT_FULL_STOPS or not _SENTENCE_END.search(source[-20:]):
        return
    last = text.rsplit(maxsplit=1)[-1]
    is_suspect = width(source) >= _LONG or _cannot_end(last, source, language)
    if is_suspect or share < 0.8:
        message = f"stops before the end of its sentence, at: {last[-20:]}"
        yield Flag("omission", message, is_fault=share < (0.85 if is_suspect else 0.7))


def _cannot_end(word: str, source: str, language: Language) -> bool:
    """Whether it is an article, a preposition or no whole word, or has a comma after it."""
    if word[-1] in _OPEN_SIGNS or roles_of(language.code).get(word) in _OPEN_ROLES:
        return True
    if not (language.spaced and word.isalpha() and word.islower()) or word in source.lower():
        return False
    known = frequencies_of(language.code)
    return bool(known) and known.get(word.casefold(), 0) < _RAREST


def _fewer_items(source: str, text: str, share: float) -> Iterator[Flag]:
    """Languages differ in their commas, so the translation must be short as well."""
    is_short = share < 0.65
    if share >= 0.95 or not (is_short or sum(map(source.count, _LIST_SIGNS)) + 1 >= _MANY_ITEMS):
        return
    parts = _BREAK.split(source)
    ours, theirs = len(parts) // 2 + 1, len(_BREAK.findall(text)) + 1
    if theirs > 0.8 * ours:
        return
    ended = zip(parts[::2], parts[1::2], strict=False)
    items = 1 + sum(sign in _LIST_SIGNS and width(part) <= _ITEM for part, sign in ended)
    if items >= _MANY_ITEMS and theirs <= 0.8 * items:
        yield Flag("omission", f"has {theirs} of its source's {ours} list items", is_fault=True)
    elif is_short:
        yield Flag("omission", f"has {theirs} of its source's {ours} clauses")
