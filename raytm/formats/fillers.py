"""What a spreadsheet, a script or a person leaves in a cell that has no translation."""

import re

from raytm.languages.language import Language

_FILLER = re.compile(
    r"""
    \#(?:N/?[ABDV]|Н/Д|\w+(?:/0)?[!?]|[¡¿]\w+(?:/0)?[!?]|\#+) | Err:\d+
    | [-‐-―−－ー?？_.…*/]+ | 0
    | [(\[<]? (?: n/a | n\.\ ?a\.? | tb[acd] | xxx+ | to\ ?do | null | nan | none ) [)\]>]?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MEANS_NOTHING = re.compile(r"(?i)not (applicable|available)|zero|null|dash|hyphen|\w{1,2}/\w{1,2}")
_LANGUAGES_OF = {
    "null": ("en", "de", "nb", "nn", "no", "et"),
    "none": ("en",),
    "todo": ("es", "pt", "gl"),
    "to do": ("en",),
    "nan": ("ht",),
}
"""Where a filler is also a word."""


def is_filler(target: str, source: str, language: Language) -> bool:
    """Whether a target such as `#N/A`, `-` or `TBD` only stands in for one."""
    if not _FILLER.fullmatch(target) or target.casefold() == source.casefold():
        return False
    if target[0] != "#" and (_MEANS_NOTHING.fullmatch(source) or _FILLER.fullmatch(source)):
        return False
    return language.code not in _LANGUAGES_OF.get(target.lower(), ())
