"""HTML as tokens, each with its place in the text."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import accumulate
from typing import Literal

from raytm.documents.pieces import WHITE_SPACE
from raytm.documents.tags import attributes_of
from raytm.documents.templates import masked

_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
# A name with a hyphen is a custom element.
_INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|br|cite|code|data|del|dfn|em|font|i|img|input|ins|kbd|mark|math|"
    "nobr|q|s|samp|small|span|strike|strong|su[bp]|time|tt|u|var|wbr|.+-.+"
)


@dataclass
class Token:
    kind: Literal["start", "end", "empty", "text", "other"]
    start: int
    name: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    """As they are written, without their quotes."""
    end: int = 0
    size: int = 1
    """How many tokens its element has, if it starts one that has an end tag."""
    kept: bool = False
    """Whether it is in an element that is not to be translated."""

    @property
    def is_inline(self) -> bool:
        return not self.name or bool(_INLINE.fullmatch(self.name))


class _Tokeniser(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._text, self.masked = text, masked(text)
        self._lines = [0, *accumulate(len(line) + 1 for line in self.masked.split("\n"))]
        self.tokens: list[Token] = []

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, written = self._offset(), self.get_starttag_text() or ""
        is_empty = _VOID.fullmatch(tag) or written.endswith("/>")
        token = Token("empty" if is_empty else "start", start, tag)
        for found in attributes_of(written):
            value = self._text[start + found.start(2) : start + found.end(2)] if found[2] else ""
            value = value[1:-1] if value[:1] in ("'", '"') else value
            token.attributes.setdefault(found[1].lower(), value)
        self.tokens.append(token)

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self.tokens.append(Token("end", self._offset(), tag))

    def handle_data(self, data: str) -> None:
        start, last = self._offset(), self.tokens[-1] if self.tokens else Token("other", 0)
        # The white space after <br> is the file's layout, and stays with that tag.
        space = WHITE_SPACE.match(self._text, start) if last.name == "br" else None
        if last.kind != "text" and not (space and space[0] == data):
            self.tokens.append(Token("text", space.end() if space else start))

    def handle_comment(self, data: str) -> None:
        self.tokens.append(Token("other", self._offset()))

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Browsers take <![…> for a comment, where the base class may raise.
        return self.parse_bogus_comment(i)


def tokenise(text: str) -> list[Token]:
    """The tokens, each of which ends where the next one starts."""
    parser = _Tokeniser(text)
    parser.feed(parser.masked)
    parser.close()
    ends = [token.start for token in parser.tokens[1:]]
    for token, end in zip(parser.tokens, [*ends, len(text)], strict=False):
        token.end = end
    return parser.tokens
