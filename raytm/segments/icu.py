"""ICU messages that choose between branches: {count, plural, one {# file} other {# files}}."""

import re
from itertools import accumulate

from raytm.segments.segment import Span

_MAX_DEPTH = 12
_SELECTOR = re.compile(r"\s*(?:offset:\s*\d+\s*)?=?[\w-]+\s*\{")
_END, _BRACE = re.compile(r"\s*\}"), re.compile(r"(?<![\w}#])'[{}]'|[{}]")
_DEPTHS = {"{": 1, "}": -1}
_QUOTING_APOSTROPHE = re.compile(r"(?<=\w)'(?=[{#<](?!'))")
_LAST_APOSTROPHE = re.compile(r"(?<![{}#'])'\Z")
_BRACES = re.compile("[{}]")
_QUOTES_AND_BRACES = re.compile(r"''|'#'|'[{}<](?:[^']|'')*+'?|[{}]")
_ARGUMENT = re.compile(
    r"""\s*(?P<name>\w+)\s*
    (?: \} | ,\s*(?P<selects>plural|select|selectordinal)\s*,
      | ,\s*(?:number|date|time|spellout|ordinal|duration)\s*(?:,[^{}]*)?\} )""",
    re.VERBOSE,
)
QUOTED_SIGN = "'#'"
"""A # that is only text, in a branch of a plural."""
QUOTING = "has {}, whose apostrophe ICU reads as a quote. Write it as ’"


def read_branches(text: str, start: int) -> tuple[list[Span], int] | None:
    """The branches that follow `start`, and where the message ends. None if it is malformed."""
    branches = []
    while selector := _SELECTOR.match(text, start):
        depth = 1
        for brace in _BRACE.finditer(text, selector.end()):
            depth += _DEPTHS.get(brace[0], 0)
            if not 0 < depth <= _MAX_DEPTH:
                break
        if depth:
            return None
        branches.append((selector.end(), brace.start()))
        start = brace.end()
    end = _END.match(text, start)
    return (branches, end.end()) if branches and end else None


def selector_before(message: str, start: int) -> str:
    """The keyword of the branch that starts there, such as `one` or `=0`."""
    return re.split(r"[\s,}]", message[: start - 1].rstrip()[-100:])[-1]


def has_paired_braces(text: str) -> bool:
    depths = [0, *accumulate(_DEPTHS.get(brace, 0) for brace in _BRACE.findall(text))]
    return min(depths) == depths[-1] == 0


def quoting_apostrophe(text: str, source: str) -> str | None:
    """ICU reads the apostrophe of d'{name} or l'<b> as a quote that turns the rest into text."""
    found = None if _QUOTING_APOSTROPHE.search(source) else _QUOTING_APOSTROPHE.search(text)
    return found and text[found.start() - 1 : found.end() + 1]


def without_quoting(text: str, source: str, is_branch: bool = False) -> str:
    """The text with a typographic apostrophe for each that ICU would read as a quote."""
    text = _LAST_APOSTROPHE.sub("’", text) if is_branch else text
    return _QUOTING_APOSTROPHE.sub("’", text) if quoting_apostrophe(text, source) else text


class Malformed(ValueError):
    """A message does not parse. It says why, as a flag would."""


def argument_names(message: str, quotes: bool = True) -> set[str]:
    """Reads all of a message as ICU does, and raises `Malformed` where ICU would refuse it."""
    names, signs = set[str](), _QUOTES_AND_BRACES if quotes else _BRACES

    def read(at: int, depth: int) -> int:
        while sign := signs.search(message, at):
            at = sign.end()
            if sign[0] == "}" and depth:
                return at
            if sign[0] in "{}":
                at = read_argument(sign, depth)
            elif _QUOTING_APOSTROPHE.match(message, sign.start()):
                raise Malformed(QUOTING.format(message[sign.start() - 1 : sign.start() + 2]))
        if depth:
            raise Malformed("has a branch that does not end")
        return at

    def read_argument(brace: re.Match[str], depth: int) -> int:
        argument = _ARGUMENT.match(message, brace.end()) if brace[0] == "{" else None
        if not argument or depth > _MAX_DEPTH:
            raise Malformed(f"has a {brace[0]} that is part of no argument")
        names.add(argument["name"])
        at, selectors = argument.end(), set[str]()
        if not argument["selects"]:
            return at
        while selector := _SELECTOR.match(message, at):
            selectors.add(selector_before(message, selector.end()))
            at = read(selector.end(), depth + 1)
        if not ((end := _END.match(message, at)) and "other" in selectors):
            raise Malformed(f"has a selection by {{{argument['name']}}} with no `other` or no end")
        return end.end()

    read(0, 0)
    return names
