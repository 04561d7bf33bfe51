"""A request's text, cut into the lines that are translated and what stays between them."""

import html
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

import regex

from raytm.segments.patterns import BLOCK_TAGS, CODE

_TAG = regex.compile(
    r"""<!--.*?(?:-->|\Z) | <!\[CDATA\[.*?(?:\]\]>|\Z) | <[!?][^<>]*+>
    | <(?P<closes>/)? (?P<name>[\p{L}_][\w.:-]*+) (?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+'|/(?!>))*+
      (?P<empty>/)?>""",
    regex.DOTALL | regex.VERBOSE,
)
_CDATA = regex.compile(r"<!\[CDATA\[(.*)\]\]>", regex.DOTALL)
_BARE_SIGN = regex.compile(r"&(?!#?\w+;)|<")
_NOT_TRANSLATED = regex.compile(
    r"""(?i)\s(?:translate\s*+=\s*+["']?no\b|class\s*+=\s*+["']?[\w\s-]*?\bnotranslate\b)"""
)
_PAGE = regex.compile(r"(?i)\W*?(?:<\?xml[^>]*+>\s*+)?<(?:!doctype\s++)?html\b")
_HTML_IGNORED = "script", "style", "pre"
_LINE_BREAK = regex.compile(r"(\r\n|[\n\r\v\f\x85\u2028\u2029])")


@dataclass(frozen=True)
class TextFormat:
    """DeepL's options for a text."""

    tags: Literal["xml", "html"] | None = None
    newlines_split: bool = True
    ignored: Collection[str] = ()
    splitting: Collection[str] = ()
    non_splitting: Collection[str] = ()
    outline_detection: bool = True

    def is_whole_page(self, text: str) -> bool:
        """A page is translated as a document is, with its attributes and its `lang`."""
        return self.tags == "html" and not self.ignored and bool(_PAGE.match(text))


@dataclass(eq=False)
class _Token:
    """Text, or a tag. An ignored element is one token, with all that it holds."""

    markup: str
    name: str = ""
    is_tag: bool = True
    parent: "_Token | None" = None
    closing: int | None = None
    """Where in the tokens an opening tag's partner is."""
    holds_text: bool = False
    splits: bool = False


@dataclass
class CutText:
    lines: list[str] = field(default_factory=list)
    _gaps: list[str] = field(default_factory=lambda: [""])
    _originals: dict[str, str] | None = None
    """In tagged text, what each tag of the lines stands for."""
    _literal: set[int] = field(default_factory=set)
    """The lines that lie in CDATA, where nothing is escaped."""

    def add_line(self, text: str, newlines_split: bool) -> None:
        parts = _LINE_BREAK.split(text) if newlines_split else [text]
        for part in parts:
            before, line, after = part.partition(part.strip()) if part.strip() else (part, "", "")
            self.keep(before)
            if line:
                rows = filter(None, map(str.strip, _LINE_BREAK.split(line)))
                self.lines.append(" ".join(rows))
                self._gaps.append(after)

    def keep(self, markup: str) -> None:
        self._gaps[-1] += markup

    def add_cdata(self, content: str, newlines_split: bool) -> None:
        self.keep("<![CDATA[")
        first = len(self.lines)
        self.add_line(content, newlines_split)
        self._literal.update(range(first, len(self.lines)))
        self.keep("]]>")

    def join(self, translations: Iterator[str]) -> str:
        parts = self._gaps[:1]
        for at, (gap, line) in enumerate(zip(self._gaps[1:], translations, strict=True)):
            is_literal = at in self._literal
            parts += (
                line.replace("]]>", "]]]]><![CDATA[>") if is_literal else self._restored(line),
                gap,
            )
        return "".join(parts)

    def _restored(self, line: str) -> str:
        """With its own tags back. Any other < or & came from a term or a model, and is text."""
        if self._originals is None:
            return line
        parts, done = list[str](), 0
        for tag in _TAG.finditer(line):
            if tag[0] in self._originals:
                parts += _escaped(line[done : tag.start()]), self._originals[tag[0]]
                done = tag.end()
        return "".join(parts) + _escaped(line[done:])


def _escaped(text: str) -> str:
    return _BARE_SIGN.sub(lambda sign: html.escape(sign[0]), text)


def cut_text(text: str, format: TextFormat) -> CutText:
    if not format.tags:
        cut = CutText()
        cut.add_line(text, format.newlines_split)
        return cut
    originals: dict[str, str] = {}
    cut, line = CutText(_originals=originals), ""
    for token in _tokens(text, format):
        cdata = format.tags == "xml" and _CDATA.fullmatch(token.markup)
        if cdata and token.parent and token.parent.holds_text:
            # Within a sentence, it is text like the rest.
            line += html.escape(cdata[1], quote=False)
        elif cdata:
            cut.add_line(line, format.newlines_split)
            cut.add_cdata(cdata[1], format.newlines_split)
            line = ""
        elif token.splits:
            cut.add_line(line, format.newlines_split)
            cut.keep(token.markup)
            line = ""
        elif not token.is_tag:
            line += token.markup
        else:
            shown = token.markup
            # A line's reader must take it for one tag, and it must come back spelt just so.
            if not (token.name and CODE.fullmatch(shown)) or _LINE_BREAK.search(shown):
                shown = _stand_in(token, len(originals), text)
            originals[shown] = token.markup
            line += shown
    cut.add_line(line, format.newlines_split)
    return cut


def _stand_in(token: _Token, number: int, text: str) -> str:
    name = token.name if token.closing is not None and token.name.isascii() else ""
    while True:
        shown = f'<{name} id="{number}">' if name else f'<x id="{number}"/>'
        if shown not in text:
            return shown
        number += len(text)


def _tokens(text: str, format: TextFormat) -> Iterator[_Token]:
    tokens, is_html, at = _scan(text, format), format.tags == "html", 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        # Where tags hold only other tags, they are structure, and no sentence runs across them.
        in_outline = not (token.parent and token.parent.holds_text) and token.holds_text
        is_block = BLOCK_TAGS.fullmatch(token.name) if is_html else in_outline
        token.splits |= token.name in format.splitting or bool(
            is_block and format.outline_detection and token.name not in format.non_splitting
        )
        if token.closing is not None:
            tokens[token.closing].splits = token.splits
            untranslated = token.name in _HTML_IGNORED or _NOT_TRANSLATED.search(token.markup)
            if token.name in format.ignored or (is_html and untranslated):
                whole, at = tokens[at - 1 : token.closing + 1], token.closing + 1
                token = _Token("".join(each.markup for each in whole), splits=token.splits)
        yield token


def _scan(text: str, format: TextFormat) -> list[_Token]:
    """Clients send fragments and broken markup too, so this is no XML parser."""
    tokens, root, done = list[_Token](), _Token(""), 0
    opened, by_name = [root], dict[str, list[int]]()
    for tag in [*_TAG.finditer(text), None]:
        between = text[done : tag.start() if tag else None]
        tokens.append(_Token(between, is_tag=False))
        opened[-1].holds_text |= bool(between.strip())
        if not tag:
            break
        name, done = tag["name"] or "", tag.end()
        name = name.lower() if format.tags == "html" else name
        token = _Token(tag[0], name, parent=opened[-1])
        if tag["closes"] and by_name.get(name):
            depth = by_name[name][-1]
            opened[depth].closing = len(tokens)
            while len(opened) > depth:
                by_name[opened.pop().name].pop()
        elif name and not (tag["closes"] or tag["empty"]):
            by_name.setdefault(name, []).append(len(opened))
            opened.append(token)
        tokens.append(token)
    return tokens
