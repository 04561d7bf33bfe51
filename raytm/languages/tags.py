"""Which language a code such as `fr_FR`, `fra` or `sr@latin` names, and how close two codes are."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

OTHER_SCRIPT = 4
"""The distance between two varieties of one language that are written in different scripts."""
_MISSING = 100
_CODE = re.compile(r"[a-z]{2,3}([-_@].*)?")
# Spellings from outside BCP 47, which langcodes does not know: gettext's, Windows's and models'.
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl", "cht": "Hant", "chs": "Hans", "hang": "Kore"}
_MODEL_LANGUAGES = {"pob": "pt-BR", "pbt": "ps"}


class Variety(NamedTuple):
    """A language by its standard code, and as much of its script and region as was named."""

    language: str
    script: str = ""
    region: str = ""
    alias: str = ""
    """The other code that named it, such as `iw`. It tells two such columns of one file apart."""


def subtags_of(code: str) -> list[str]:
    """The subtags in BCP 47's order: sr, Latn and rs for `sr_RS@latin`."""
    language, *rest = re.split(r"[-_@.]", code.lower())
    scripts = [_SCRIPTS[part] for part in rest if part in _SCRIPTS]
    return [language, *scripts, *(part for part in rest if part not in _SCRIPTS)]


@lru_cache(4096)
def parse_code(code: str) -> Variety | None:
    """What a code such as `zh_Hant` or `fra-CA` names, or None if it has another shape."""
    import langcodes

    if not _CODE.fullmatch(code.strip().lower()):
        return None
    first, *rest = subtags_of(code.strip())[:4]
    first = _MODEL_LANGUAGES.get(first, first)
    tag = bare = langcodes.get(first)
    # The longest start that is well formed counts, as in `pt_BR.UTF-8`.
    with suppress(langcodes.LanguageTagError):
        for count in range(1, len(rest) + 1):
            tag = langcodes.get("-".join([first, *rest[:count]]))
    language = tag.prefer_macrolanguage().language or first
    alias = first if (len(first) == 2 and first != language) or bare.script else ""
    # Files and models say Norwegian where they mean Bokmål.
    if language == "no":
        language, alias = "nb", "no"
    # mBART and TICO-19 write fr_XX for French of no region.
    return Variety(language, tag.script or "", (tag.territory or "").replace("XX", ""), alias)


def same_language(first: str, second: str) -> bool:
    """Whether two codes name one language, in any script or region."""
    return first == second or distance(parse_code(first), second) is not None


def includes(language: str, tag: str) -> bool:
    """Whether a tag names this language or one of its members, as Cantonese is of Chinese."""
    from langcodes.data_dicts import MACROLANGUAGES

    member = parse_code(tag)
    whole = MACROLANGUAGES.get(subtags_of(tag)[0]) or (
        member and MACROLANGUAGES.get(member.language)
    )
    return same_language(language, tag) or bool(whole and same_language(language, whole))


@lru_cache(4096)
def one_language(code: str) -> str | None:
    """The shortest code of the language that `zh` or `zho` names. A group such as `roa` is none."""
    if re.fullmatch("[a-z]{2}", code):
        return code
    from langcodes.data_dicts import LANGUAGE_ALPHA3
    from langcodes.registry_parser import parse_registry

    for entry in parse_registry():
        subtag = entry.get("Subtag", "")
        is_current = entry.get("Type") == "language" and "Deprecated" not in entry
        if is_current and code in (subtag, LANGUAGE_ALPHA3.get(subtag)):
            return None if entry.get("Scope") in ("collection", "special") else subtag
    return None


@lru_cache(4096)
def distance(offered: Variety | None, wanted: str) -> int | None:
    """0 for the very tag that is wanted, more for other varieties, None for other languages."""
    variety = parse_code(wanted)
    if offered is None or variety is None or offered.language != variety.language:
        return None
    if offered == variety:
        return 0
    likely = _likely(variety)
    if len({_likely(offered).script, likely.script} - {""}) > 1:
        return OTHER_SCRIPT
    if offered.region == likely.region:
        return 1
    return 3 if offered.region else 2


@lru_cache(4096)
def closest_pair(codes: tuple[str, ...], source: str, target: str) -> tuple[str, str, int]:
    """The codes that serve best as source and target ("" if none does), and their distance."""

    def ranked(wanted: str) -> list[tuple[int, str]]:
        near = [
            (far, code) for code in codes if (far := distance(parse_code(code), wanted)) is not None
        ]
        return [*near, (_MISSING, "")]

    pairs = [
        (first, second, to_first + to_second)
        for to_first, first in ranked(source)
        for to_second, second in ranked(target)
        if first != second or not first
    ]
    return min(pairs, key=lambda pair: pair[2])


def _likely(variety: Variety) -> Variety:
    """The variety with the script and region that it implies: zh-TW is zh-Hant-TW."""
    import langcodes
    from langcodes.data_dicts import LIKELY_SUBTAGS

    # For a language that it has no data on, langcodes would answer with English's.
    if variety.language not in LIKELY_SUBTAGS:
        return variety
    full = langcodes.get("-".join(filter(None, variety[:3])), normalize=False).maximize()
    return variety._replace(script=full.script or "", region=full.territory or "")
