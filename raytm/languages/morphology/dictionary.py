"""simplemma's dictionaries, which give one dictionary form for each word that they know."""

from collections.abc import Mapping
from functools import cache


@cache
def dictionary_of(code: str) -> Mapping[str, str]:
    """The first use builds a trie in the user's cache, which later opens in milliseconds."""
    from simplemma.strategies.dictionaries import TrieDictionaryFactory, dictionary_factory

    code = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs", "fil": "tl"}.get(code, code)
    if code not in dictionary_factory.SUPPORTED_LANGUAGES:
        return {}
    return TrieDictionaryFactory().get_dictionary(code)
