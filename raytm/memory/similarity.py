"""How alike two sources are, as CAT tools score it: by the edit distance of their words."""

import re
from functools import lru_cache
from zlib import crc32

from raytm.languages.words import WORD, WORD_CHARACTER, caseless

_ALONE = rf"(?!{WORD_CHARACTER.pattern})"
_NUMBER = rf"\d++(?:[.,:]\d++)*+{_ALONE}"
_FIELD = r"%(?:\(\w++\)|[\d$.]*+)[\w@]*+(?<!%)|\$?\{+[\w.: ]*+\}+|\$\(\w++\)"
_WORD = re.compile(rf"{_NUMBER}|{_FIELD}|{WORD.pattern}")
_IS_NUMBER = re.compile(_NUMBER).fullmatch


@lru_cache(200_000)
def _letter(word: str) -> str:
    kind = "%" if word[0] in "%${" else "0" if _IS_NUMBER(word) else caseless(word)
    return chr(0x10000 + crc32(kind.encode(errors="replace")) % 0x100000)


def word_string(text: str) -> str:
    """One character for each word. All numbers count as one word, and so do all fields."""
    return "".join(map(_letter, _WORD.findall(text)))


def score_of(words: str, others: str) -> int:
    """From two word strings. It is below 100, which only the very same text scores."""
    from rapidfuzz.distance import Levenshtein

    longest = max(len(words), len(others), 1)
    return min(99, 100 * (longest - Levenshtein.distance(words, others)) // longest)


def similarity(text: str, other: str) -> int:
    return 100 if text == other else score_of(word_string(text), word_string(other))
