"""The parts of a text that a translation must copy: tags, format fields, addresses."""

from dataclasses import dataclass
from html.entities import html5
from typing import Literal, cast

import regex

PlaceholderKind = Literal["markup", "positional", "named"]


@dataclass(frozen=True, slots=True)
class Placeholder:
    """One placeholder, as half-open code point offsets."""

    start: int
    end: int
    kind: PlaceholderKind
    """`markup` is a tag, `positional` is filled in by its order, and `named` may move freely."""


# Repeats are possessive and stop where another attempt could start, which keeps the scan linear.
_NAME = r"[A-Za-z_][A-Za-z0-9_.:-]*+"
# Attributes need values, or "a<b and c>d" would hold a tag.
_ATTRIBUTE = rf"""(?:
    {_NAME} \s*+=\s*+ (?: "[^"<]*+" | '[^'<]*+' | [^\s"'<>]++ )
    | checked | controls | disabled | download | hidden | readonly | required | selected
)"""
# A conversion that runs on into a word is prose ("%fat"), but for "%dx%d" and "%dpx".
_CONVERSION = r"""
    [-+\#0']{0,3} (?:[0-9]{1,3}|\*)? (?:\.(?:[0-9]{1,3}|\*))? (?:hh?|ll?|[zjt])? [sdiufgexXcr@]
    (?: (?!\p{Latin}) | (?=x%|p[xt]\b) )
"""
_FIELD = r"[A-Za-z0-9_][A-Za-z0-9_.\[\]-]*+"
_FORMAT = r"(?:![rsa])? (?::[^\s{}]*+)?"
_URL_STOP = r"""[.,;:!?'*]"""
_URL_PART = r"""(?:
    [^\s.,;:!?'*<>"()\[\]«»‘’“”…—\p{Han}\u3000-\u303f\uff00-\uffef]
    | \([^\s()<>]*+\) | \[[^\s\[\]<>]*+\]
)"""
_MAILBOX = r"[\p{Latin}0-9_.+-]"
_DOMAIN = r"[\p{Latin}0-9-]++"

_PLACEHOLDER = regex.compile(
    rf"""
    (?P<markup> </?{_NAME} (?:\s++{_ATTRIBUTE})*+ \s*+/?> | <!--[^<>]*+> )
    | (?P<positional> %{_CONVERSION} | \{{{_FORMAT}\}} )
    | (?P<named>
        % (?: [0-9]{{1,2}}\$ | \({_FIELD}\) ) {_CONVERSION}
        | %[1-9](?![.,]?[0-9]) | %%
        | %[A-Z_]{{2,}}+[0-9%] | %[A-Z_]{{5,}}+  # A shorter name is a unit, such as %TBSA.
        | \{{\{{ \s*+{_FIELD}\s*+ \}}\}} | [$%]?\{{{_FIELD}{_FORMAT}\}} | \$\({_FIELD}\)
        | &(?: \#[0-9]++ | \#[xX][0-9A-Fa-f]++ | (?P<entity>[A-Za-z0-9]++) );
        | (?<!\p{{Latin}}) (?i:(?:https?|ftp)://|www\.) (?:{_URL_STOP}*+{_URL_PART})++
        | (?<!{_MAILBOX}) {_MAILBOX}++ @ {_DOMAIN} (?:\.{_DOMAIN})++
    )
    | [0-9] (?: %(?!%) | \s%(?=d['’]|e\b) )  # A percentage, consumed so that % starts nothing.
    """,
    regex.VERBOSE,
)


def find_placeholders(text: str) -> list[Placeholder]:
    """The placeholders of `text`, in order and without overlap."""
    return [
        Placeholder(match.start(), match.end(), cast(PlaceholderKind, match.lastgroup))
        for match in _PLACEHOLDER.finditer(text)
        # "R&D;" looks like an entity, so the name decides.
        if match.lastgroup and (not match["entity"] or f"{match['entity']};" in html5)
    ]
