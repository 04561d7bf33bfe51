"""ICU messages that choose between branches: {count, plural, one {# file} other {# files}}."""

import re
from itertools import accumulate

from raytm.segments.segment import Span

_MAX_DEPTH = 12
_SELECTOR = re.compile(r"\s*(?:offset:\s*\d+\s*)?=?[\w-]+\s*\{")
_END, _BRACE = re.compile(r"\s*\}"), re.compile(r"(?<![\w}#])'[{}]'|[{}]")
_DEPTHS = {"{": 1, "}": -1}
_QUOTING_APOSTROPHE = re.compile(r"(?<=\w)'(?=[{#](?!'))")
_LAST_APOSTROPHE = re.compile(r"(?<![{}#'])'\Z")
QUOTED_SIGN = "'#'"
"""A # that is only text, in a branch of a plural."""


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


def without_quoting(text: str, source: str) -> str:
    """ICU reads the apostrophe of d'{name} as a quote that turns the field into text.

    So it does one that ends a branch.
    """
    text = _LAST_APOSTROPHE.sub("’", text)
    return text if _QUOTING_APOSTROPHE.search(source) else _QUOTING_APOSTROPHE.sub("’", text)
