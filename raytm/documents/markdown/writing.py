"""A translation as Markdown that CommonMark, MDX and Python-Markdown all read as its text."""

import re

from raytm.documents.pieces import pieces_of
from raytm.segments.segment import Segment

_SIGNS = r"""
    (?P<address> https?://[^\s<>*|{}]+ )
    | [*`\[\]] | \\(?![\w\s]) | (?<![^\W_])_ | _(?![^\W_]) | ~(?=~) | <(?=[\w/!?%]) | &(?=\#?\w+;)
    | (?<=\{)[{%]
"""
_IN_MARKDOWN, _IN_MDX = re.compile(_SIGNS, re.VERBOSE), re.compile(_SIGNS + "|[{}<]", re.VERBOSE)
# Python-Markdown shows a backslash before any other sign.
_ESCAPABLE = "\\`*_{}[]()>#+-.!"
_EMPHASES = {"*"}, {"_"}, {"~"}
_BLOCK_START = re.compile(
    r"\A(\d{1,9}(?=[.)](?:\s|$))|(?=[#>]|[-+=]+(?:\s|$)|:\s|:::|!!!|\?\?\?|///|(?:im|ex)port ))(.)"
)


def _escaped(sign: str) -> str:
    return (
        f"\\{sign}"
        if sign in _ESCAPABLE
        else {"<": "&lt;", "&": "&amp;"}.get(sign, f"&#{ord(sign)};")
    )


def not_a_block(text: str, is_mdx: bool) -> str:
    """The text of a paragraph, with a first character that starts no other block."""
    if text.startswith(("import", "export")) and not is_mdx:
        return text
    return _BLOCK_START.sub(lambda start: start[1] + _escaped(start[2]), text)


def write(segment: Segment, is_mdx: bool) -> str:
    parts, openings = list[str](), dict[int | None, tuple[int, int]]()
    signs = _IN_MDX if is_mdx else _IN_MARKDOWN
    for text, code in pieces_of(segment):
        if not code:
            parts.append(signs.sub(lambda sign: sign["address"] or _escaped(sign[0]), text))
            continue
        if code.original.startswith("[") and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + r"\!"
        parts.append(code.original)
        if code.kind == "open":
            openings[code.pair] = len(parts) - 1, code.start
        elif code.kind == "close" and code.pair is not None and set(code.original) in _EMPHASES:
            at, start = openings[code.pair]
            parts[at], parts[-1] = _emphasis(code.original, segment.text, start, code.start)
    return "".join(parts)


def _emphasis(sign: str, text: str, start: int, end: int) -> tuple[str, str]:
    """The two ends of an emphasis. Where Markdown's signs would be read as text, they are HTML."""
    held, before, after = text[start:end], text[max(0, start - 1) : start], text[end : end + 1]
    if held and held == held.strip():
        sides = (before, held[0]), (after, held[-1])
        if all(not out.isalnum() or (edge.isalnum() and "_" not in sign) for out, edge in sides):
            return sign, sign
    name = "del" if "~" in sign else "em" if len(sign) == 1 else "strong"
    return f"<{name}>", f"</{name}>"
