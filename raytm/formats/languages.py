"""The ways in which files name languages: `fr`, `fr_FR`, `fra`, `French (Canada)`."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale, localedata
from babel.core import get_global

OTHER_SCRIPT = 4
_MISSING = 100
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?:[-_@].*)?", re.I)


class Tag(NamedTuple):
    language: str
    script: str = ""
    region: str = ""


@lru_cache(4096)
def parse_code(code: str) -> Tag | None:
    """The parts of a code such as `zh_Hant` or `fra-CA`, or None if it has another shape."""
    parts = _CODE.fullmatch(code.strip())
    if not parts:
        return None
    language, script, region = (part.lower() for part in parts.groups(""))
    if len(language) == 3:
        language = get_global("language_aliases").get(language, language).partition("_")[0]
    # mBART and TICO-19 write fr_XX for French of no region.
    return Tag(language, script.title(), "" if region == "xx" else region.upper())


def parse_name(name: str, pair: tuple[str, str]) -> Tag | None:
    """The language with this name in English or in either language of the pair."""
    names = _language_names(pair)
    words = _words(name)
    if words in names:
        return names[words]
    for word in words:
        if (tag := names.get(frozenset([word]))) and (variety := _varieties().get(words - {word})):
            return variety._replace(language=tag.language)
    # A slip such as "Englishh" would otherwise turn the header into an entry.
    english = Locale("en").languages
    ours = {
        english.get(tag.language, "").lower(): tag for tag in filter(None, map(parse_code, pair))
    }
    close = get_close_matches(name.strip().lower(), ours, n=1, cutoff=0.92) if words else []
    return Tag(ours[close[0]].language) if close else None


@lru_cache(4096)
def distance(offered: Tag | None, wanted: str) -> int | None:
    """0 for the very tag that is wanted, more for other varieties, None for other languages."""
    tag = parse_code(wanted)
    if offered is None or tag is None or offered.language != tag.language:
        return None
    if offered == tag:
        return 0
    if _likely(offered).script != _likely(tag).script:
        return OTHER_SCRIPT
    if offered.region == _likely(tag).region:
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


def _likely(tag: Tag) -> Tag:
    """The tag with the script and region that it implies: zh-TW is zh-Hant-TW."""
    table = get_global("likely_subtags")
    full = table.get("_".join(filter(None, tag))) or table.get(tag.language, "")
    implied = parse_code(full) or tag
    return Tag(tag.language, tag.script or implied.script, tag.region or implied.region)


def _words(name: str) -> frozenset[str]:
    """Without order or accents, so that `Chinese (Simplified)` and `Francais` are found."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.casefold()))
    return frozenset(re.findall(r"[^\W_]+", plain))


@cache
def _language_names(pair: tuple[str, str]) -> dict[frozenset[str], Tag]:
    locales = [tag.language for tag in map(parse_code, (*pair, "en")) if tag]
    return {
        _words(name): tag
        for locale in filter(localedata.exists, locales)
        for code, name in Locale(locale).languages.items()
        if (tag := parse_code(code))
    }


@cache
def _varieties() -> dict[frozenset[str], Tag]:
    regions: dict[str, str] = dict(Locale("en").territories.items())
    return {
        _words("simplified"): Tag("", "Hans"),
        _words("traditional"): Tag("", "Hant"),
        _words("UK"): Tag("", region="GB"),
        **{_words(code): Tag("", region=code) for code in regions},
        **{_words(name): Tag("", region=code) for code, name in regions.items()},
    }
