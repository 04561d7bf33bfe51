"""How common words are in general text, from wordfreq's lists."""

from collections.abc import Mapping
from functools import cache

_LISTS = {"no": "nb", "hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil"}


def list_name(code: str) -> str:
    """wordfreq's name for a language."""
    return _LISTS.get(code, code)


@cache
def frequencies_of(code: str) -> Mapping[str, float]:
    """Each case-folded word's share of running text, commonest first. Empty without a list."""
    import wordfreq

    code = list_name(code)
    # Asked for another language, wordfreq would answer with a neighbour's list.
    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
