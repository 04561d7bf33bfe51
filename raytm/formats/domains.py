"""The names of domains, as termbases write them."""

import re
import unicodedata
from functools import lru_cache

GENERAL = "general"
"""The domain of the entries that have none."""
# An indented line is one that an XML editor wrapped.
_BETWEEN_DOMAINS = re.compile(r"[;|,]|\n(?![ \t])")
_BETWEEN_LEVELS = re.compile(r"[\\>]")
_NO_DOMAIN = {
    *("generic", "common", "all", "any", "none", "n/a", "#n/a", "-", "*", "général", "allgemein"),
    *("generale", "geral", "algemeen", "unspecified", "domain code not specified"),
}


@lru_cache(1024)
def domain_paths(text: str) -> tuple[tuple[str, ...], ...]:
    """The domains of `Law; Medicine > Cardiology`, each with its levels from the widest down."""
    listed = _BETWEEN_DOMAINS.split(unicodedata.normalize("NFKC", text).lower())
    paths = ([" ".join(name.split()) for name in _BETWEEN_LEVELS.split(each)] for each in listed)
    named = (tuple(GENERAL if n in _NO_DOMAIN else n for n in path if n) for path in paths)
    return tuple(filter(None, named))


def domains_of(text: str) -> frozenset[str]:
    """Each name by which an entry with this domain field may be chosen."""
    return frozenset(
        name for path in domain_paths(text) for name in {*path} - {GENERAL} or {GENERAL}
    )
