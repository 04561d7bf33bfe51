"""What a document must be told of the script that a language is written in."""

from functools import cache
from typing import Literal, NamedTuple

import langcodes
import regex

_RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}
_EAST_ASIAN = {"Hang", "Hani", "Hans", "Hant", "Jpan", "Kore"}
_SHAPED = {"Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Laoo", "Mlym", "Mymr", "Orya", "Sinh"}
_SHAPED |= {"Taml", "Telu", "Thai", "Tibt", *_RIGHT_TO_LEFT}
RIGHT_TO_LEFT_LETTER = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


class Script(NamedTuple):
    slot: Literal["western", "asian", "complex"]
    """Word processors keep a language, a font and a size for each of these."""
    is_right_to_left: bool
    language: str
    region: str
    """The language's likeliest, unless its tag names one."""


@cache
def script_of(tag: str) -> Script:
    if not langcodes.tag_is_valid(tag):
        return Script("western", False, tag.partition("-")[0], "")
    full = langcodes.get(tag).maximize()
    return Script(
        "asian"
        if full.script in _EAST_ASIAN
        else "complex"
        if full.script in _SHAPED
        else "western",
        full.script in _RIGHT_TO_LEFT,
        full.language or tag,
        full.territory or "",
    )
