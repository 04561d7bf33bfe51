"""CommonMark, with the extensions of GitHub, MkDocs, Docusaurus, Hugo and Jekyll.

A rule gives tokens only for what may hold words. Whatever it passes over stays as it is.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from raytm.documents.pieces import LINK, is_script

_BLOCK = re.compile(
    r"""
    # An admonition or a tab, whose body is indented.
    (?P<indented> (?: !!! | \?\?\?\+? ) [ ]? [\w-]+ (?:[ ]+[\w-]+)* | ===[+!]{0,2} (?=[ ]+") )
      (?: [ ]+ "(?P<quoted>.*)" )? \s*$
    # A definition or a footnote, whose body starts on this line.
    | (?P<hanging> (?: : (?=[ \t]+\S) | \[\^[^\]\s]+\]: ) [ \t]* )
    # What mkdocstrings or a block of PyMdown has indented beneath it are options.
    | (?P<options> :::[ ]\w+(?:\.\w+)+ | /{3,} (?:[ ]*[\w-]+ (?:[ ]*\|[ ]*(?P<piped>.*?))? )? ) \s*$
    | :{3,} [ ]* [\w-]* (?: \[(?P<label>.*)\] | [ ]+ (?P<title>[^\s{\[].*?) )?
      (?:[ ]*\{.*\})? [\s:]*$
    | ::[\w-]+ (?:\[(?P<leaf>.*)\])? (?:\{.*\})? \s*$
    | \*\[[^\]]+\]: [ ]* (?P<meaning>.*?) \s*$
    | (?: \[TOC\] | -+8<-+ .* ) \s*$
    """,
    re.VERBOSE,
)
_TITLES = "quoted", "piped", "label", "title", "leaf", "meaning"
_OPTION = re.compile(r"[\w-]+:(?:\s|$)")
_ATTRIBUTES = r"""\{ (?: :[^{}]* | [ ]?(?:[\#.][\w-]|[\w-]+=)[^{}]* ) \}"""
_INLINE = re.compile(
    rf"""
    (?P<boundary> {_ATTRIBUTES} | \[\[[^\[\]]*\]\]$ | \[![A-Za-z]+\][-+]? | ^\[[ xX]\](?=\s) )
    | (?P<point>
        \[\^[^\]\s]+\] | (?<!\S) :[a-z_][a-z0-9_+-]*: (?!\w) (?:{_ATTRIBUTES})?
        | \{{--.{{1,500}}?--\}} | \{{>>.{{1,500}}?<<\}}
    )
    | (?P<script>
        <(?P<level>su[bp])> (?P<sign>[^<]{{1,9}}) </(?P=level)>
        | (?<=\w) (?P<caret>[~^]) (?P<index>[-+\w]{{1,6}}) (?P=caret) (?!(?P=caret))
    )
    | (?P<placeholder>
        \[\[[^\[\]]*\]\] | \$\$[^$]+\$\$ | \$(?![\s\d])[^$\n]+(?<!\s)\$(?!\w)
        | \\\( (?: [^\s()] | (?=[^()]{{0,200}}[\\^_=][^()]) .{{1,500}}? ) \\\)
        | (?<!\S) \+\+ [\w"][\w"+-]{{0,50}}? \+\+ | (?<![\w@]) @[A-Za-z][\w/-]*\w
        | <(?P<name> code|kbd|samp|var | \w+(?=[^<>]*(?:translate=.?no|notranslate)) )\b [^<>]*>
          (?s:.{{0,2000}}?) </(?P=name)>
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_GLUED = re.compile(_ATTRIBUTES, re.VERBOSE)
_PAIRS = [
    re.compile(rf"(?s)(?P<opening>{opening})(?P<held>{held})(?P<closing>{closing})")
    for opening, held, closing in (
        (r"(?<![\w=])==", r"[^\s=].{0,500}?(?<=\S)", "=="),
        (r"\^\^", r"\S.{0,500}?(?<=\S)", r"\^\^"),
        (r"\{\+\+", ".{1,500}?", r"\+\+\}"),
        (r"\{==", ".{1,500}?", r"==\}"),
        (r"\{~~.{0,500}?~>", ".{1,500}?", r"~~\}"),
        # A link whose reference is defined in another file, and a span with attributes.
        (r"(?<![\w\]])\[", r"[^\[\]]+", rf"\](?:\[[^\[\]]+\]|(?x:{_ATTRIBUTES}))"),
    )
]
_Rule = Callable[[StateInline, bool], bool]


def _block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    if state.is_code_block(line) or not (
        found := _BLOCK.match(state.src, start, state.eMarks[line])
    ):
        return False
    if silent:
        return True
    for title in filter(found.group, _TITLES):
        state.push("title_open", "title", 0)
        token = state.push("inline", "", 0)
        token.content, token.map, token.children = found[title], [line, line + 1], []
        token.meta["tail"] = state.eMarks[line] - found.end(title)
    state.line, depth = line + 1, state.sCount[line]
    if found["indented"] or found["hanging"]:
        _read_body(state, line, end, len(found["hanging"] or ""))
    elif found["options"] and _OPTION.match(
        state.src, state.bMarks[line + 1] + state.tShift[line + 1]
    ):
        while state.line < end and state.sCount[state.line] > depth:
            state.line += 1
    return True


def _read_body(state: StateBlock, line: int, end: int, marker: int) -> None:
    """What is indented beneath a line, after the rest of that line if it has a hanging marker."""
    saved = state.blkIndent, state.bMarks[line], state.tShift[line], state.sCount[line]
    state.blkIndent = state.sCount[line] + 4
    if marker:
        state.bMarks[line] += state.tShift[line] + marker
        state.tShift[line], state.sCount[line] = 0, state.blkIndent
    state.level += 1
    state.md.block.tokenize(state, line + (not marker), end)
    state.level -= 1
    state.line = max(state.line, line + 1)
    state.blkIndent, state.bMarks[line], state.tShift[line], state.sCount[line] = saved


def _inline(state: StateInline, silent: bool) -> bool:
    if not (found := _INLINE.match(state.src, state.pos, state.posMax)):
        return False
    sign = found["sign"] or found["index"] or ""
    if found["script"] and not is_script(sign):
        return False
    if not silent:
        token = state.push(found.lastgroup or "", "", 0)
        token.content, token.meta["written"] = sign, found[0]
    state.pos = found.end()
    return True


def _pair(state: StateInline, silent: bool) -> bool:
    matches = (pattern.match(state.src, state.pos, state.posMax) for pattern in _PAIRS)
    if not (found := next(filter(None, matches), None)):
        return False
    if not silent:
        name, limit = LINK if found["opening"] == "[" else found["closing"], state.posMax
        state.push("pair_open", name, 1).markup = found["opening"]
        state.pos, state.posMax = found.span("held")
        state.md.inline.tokenize(state)
        state.push("pair_close", name, -1).markup = found["closing"]
        state.posMax = limit
    state.pos = found.end()
    return True


def _keeping_source(rule: _Rule) -> _Rule:
    """The rule, which now notes in its last token how the file writes what it read."""

    def read(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if glued := _GLUED.match(state.src, state.pos, state.posMax):
            state.pos = glued.end() if silent or len(state.tokens) > count else state.pos
        if not silent and len(state.tokens) > count:
            written, token = state.src[start : state.pos], state.tokens[-1]
            token.meta["written"] = written
            if rule is rules_inline.autolink:
                token.type = "placeholder"
                del state.tokens[-3:-1], state.tokens_meta[-3:-1]
            elif rule is not rules_inline.backtick:
                opening = written.index("[")
                end = state.md.helpers.parseLinkLabel(state, start + opening)
                token.meta["label"] = opening + 1, end - start
        return True

    return read


@cache
def parser(is_mdx: bool) -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": 100})
    markdown.enable(["table", "strikethrough"]).disable("text_join")
    if is_mdx:
        markdown.disable(["code", "html_block", "html_inline"])
    rules: dict[str, Any] = {
        "backticks": rules_inline.backtick,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
    }
    for name, rule in rules.items():
        markdown.inline.ruler.at(name, _keeping_source(rule))
    markdown.inline.ruler.before("escape", "extension", _inline)
    markdown.inline.ruler.after("link", "pair", _pair)
    ends = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.before("table", "extension", _block, {"alt": ends})
    return markdown
