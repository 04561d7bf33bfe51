"""Where words begin and end, and which spellings count as the same."""

import unicodedata

import regex

_UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
)
_WORD_CHARACTER = rf"[[\p{{L}}\p{{M}}\p{{Nd}}]--{_UNSPACED}]"
# A soft hyphen or a joiner does not end a word. Testing for a-z first spares the script look-ups.
_WORD = rf"{_WORD_CHARACTER}[a-z{_WORD_CHARACTER}\xad\u200c\u200d]*+"

_is_word_character = regex.compile(_WORD_CHARACTER, regex.V1).fullmatch

WORD = regex.compile(rf"{_WORD}|[\p{{L}}\p{{Nd}}]\p{{M}}*", regex.V1)

TOKEN = regex.compile(rf"\s*+(?:{_WORD}|\S\p{{M}}*+)", regex.V1)
"""A word or any other character, with the space before it. Tokens add up to the text."""

UNSPACED_TOKEN = regex.compile(
    rf"\s*+(?:{_UNSPACED}\p{{M}}*+\s*+|(?:{_WORD}|\S\p{{M}}*+)(?:\s++(?={_UNSPACED}))?)", regex.V1
)
"""As TOKEN, but a space beside a Chinese character means nothing, so it trails a token instead."""

_TYPOGRAPHY = str.maketrans("’‘ʼ‐‑–", "'''---", "\xad")


def is_word_character(character: str) -> bool:
    """Whether this character cannot touch the edge of a whole-word term."""
    return _is_word_character(character) is not None


def plain(text: str) -> str:
    """The text with composed accents, and with the keyboard's apostrophes and hyphens."""
    return unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)


def caseless(text: str) -> str:
    # Case folding turns İ into i and a combining dot, which nobody types.
    return plain(text).replace("İ", "i").casefold()
