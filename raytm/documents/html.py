"""HTML. A sentence runs across inline elements, and any other element ends it."""

import html
import re
from collections.abc import Iterator

from raytm.core.errors import InputError
from raytm.documents.editing import Editor
from raytm.documents.html_tokens import Token, tokenise
from raytm.documents.job import Details, Job, is_language
from raytm.documents.pieces import WHITE_SPACE, SegmentBuilder, is_script
from raytm.documents.tags import with_attribute
from raytm.segments.segment import Segment, Span

TEMPLATE_TAG = re.compile(r"(\{\{[^{}]{1,500}+\}\}|\{%(?:(?!%\}|\{%).){1,500}+%\})", re.DOTALL)
_KEPT = {"script", "style", "pre", "code", "kbd", "samp", "var", "tt", "math", "textarea"}
# A name with a hyphen is a custom element.
_INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|br|cite|code|data|del|dfn|em|font|i|img|input|ins|kbd|mark|math|"
    "nobr|q|s|samp|small|span|strike|strong|su[bp]|time|tt|u|var|wbr|.+-.+"
)
# Their end tag may be left out, and then the next of their kind ends them.
_SELF_ENDING = {"p", "li", "dt", "dd", "td", "th", "tr", "option"}
_ATTRIBUTES = {"title", "alt", "placeholder", "aria-label", "aria-description", "label", "summary"}
_DESCRIPTION = re.compile("(?:og:|twitter:)?description|(?:og|twitter):title")
_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi"}
_SCRIPT = [("start", True), ("text", False), ("end", True)]
_SPACES = " \t\r\n\f"
_MAX_DEPTH = 500


def translate_html(text: str, job: Job, markdown: bool = False) -> str:
    """With `markdown`, the links and emphasis that its text spells are kept too."""
    editor, tokens, changes = Editor(text), tokenise(text), job.changes
    _mark_kept(tokens, job)
    holder = ""
    for block in _blocks(tokens):
        if block and not is_inline(block[0]):
            holder = block[0].name if block[0].kind == "start" else ""
        for token in block:
            if token.attributes and not token.kept:
                tag = text[token.start : token.end]
                editor.replace(
                    token.start,
                    token.end,
                    translate_attributes(tag, token, job, (token.start, token.end)),
                )
        if any(token.kind == "text" and not token.kept for token in block):
            _translate_block(block, editor, job, holder or "text", markdown)
    if job.changes == changes or not job.knows_target:
        return str(editor)
    return _in_target_language(str(editor), job)


def _mark_kept(tokens: list[Token], job: Job) -> None:
    stack: list[Token] = []
    for token in tokens:
        if token.kind == "start" and token.name in _SELF_ENDING:
            blocks = [at for at, each in enumerate(stack) if not is_inline(each)]
            while blocks and stack[blocks[-1]].name in _SELF_ENDING:
                at = blocks.pop()
                if stack[at].name in (token.name, "p") or token.name in ("tr", "dt", "dd"):
                    del stack[at:]
        wish = token.attributes.get("translate", "").lower()
        token.kept = (
            wish == "no"
            or _is_quotation(token, job)
            or "notranslate" in token.attributes.get("class", "").split()
            or (wish != "yes" and bool(stack) and (stack[-1].kept or stack[-1].name in _KEPT))
            # Only the content of a text area is the user's. Its placeholder is the page's.
            or (token.name in _KEPT - {"textarea"} and token.kind == "start")
        )
        if token.kind == "start":
            stack.append(token)
        elif token.kind == "end":
            depths = [at for at, each in enumerate(stack) if each.name == token.name]
            if depths:
                token.kept = stack[depths[-1]].kept
                del stack[depths[-1] :]
        if len(stack) > _MAX_DEPTH:
            raise InputError(
                f"{job.path}: its elements nest more than {_MAX_DEPTH} deep.\n"
                "Close the elements that are left open."
            )


def _is_quotation(token: Token, job: Job) -> bool:
    """Whether it says that its text is in a language that the engine does not read."""
    language = token.attributes.get("lang") if token.name not in ("html", "body") else None
    return bool(language and job.knows_target and not is_language(language, job.source))


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each run of text and inline elements, and each other tag alone."""
    block: list[Token] = []
    for token in tokens:
        if is_inline(token):
            block.append(token)
        else:
            yield from (block, [token])
            block = []
    yield block


def is_inline(token: Token) -> bool:
    return not token.name or bool(_INLINE.fullmatch(token.name))


def _translate_block(
    block: list[Token], editor: Editor, job: Job, holder: str, markdown: bool
) -> None:
    builder, at = SegmentBuilder(), 0
    while at < len(block):
        token, taken = block[at], _unbroken(block, at, editor.original)
        written = editor.read(token.start, taken[-1].end)
        label = "".join(editor.original[t.start : t.end] for t in taken if t.kind == "text")
        if token.kept:
            if label.strip():
                builder.placeholder(written, html.unescape(label))
            else:
                builder.point(written)
        elif taken[1:]:
            builder.script(written, html.unescape(label), token.name == "sub")
        elif token.kind == "text":
            for number, part in enumerate(TEMPLATE_TAG.split(written)):
                if number % 2:
                    add_template_tag(builder, part)
                else:
                    builder.flowing_text(html.unescape(part))
        else:
            add_tag(builder, token, written)
        at += len(taken)
    # The white space at either end is the file's layout.
    old = editor.original[block[0].start : block[-1].end]
    start = block[0].start + len(old) - len(old.lstrip(_SPACES))
    span = start, block[0].start + len(old.rstrip(_SPACES))
    new = job.rewrite(builder.segment(), _escape, message=markdown, span=span, structure=holder)
    editor.replace(*span, new and new.strip(_SPACES))


def _unbroken(block: list[Token], first: int, text: str) -> list[Token]:
    """The tokens from `first` on that make one code."""
    last = first + 1
    while block[first].kept and last < len(block) and block[last].kept:
        last += 1
    three = block[first : first + 3]
    if [(t.kind, t.name in ("sup", "sub")) for t in three] == _SCRIPT and last == first + 1:
        return three if is_script(text[three[1].start : three[1].end]) else three[:1]
    return block[first:last]


def add_tag(builder: SegmentBuilder, token: Token, written: str) -> None:
    if not is_inline(token):
        builder.boundary(written)
    elif token.name == "br":
        builder.line_break(written)
    elif token.kind == "start":
        builder.open(token.name, written)
    elif token.kind == "end":
        builder.close(token.name, written)
    else:
        builder.point(written)


def add_template_tag(builder: SegmentBuilder, written: str) -> None:
    if written.startswith("{{"):
        builder.placeholder(written, written)
    else:
        builder.boundary(written)


def translate_attributes(tag: str, token: Token, job: Job, span: Span) -> str:
    values, names = token.attributes, set(_ATTRIBUTES)
    if _DESCRIPTION.fullmatch((values.get("name") or values.get("property", "")).lower()):
        names.add("content")
    if token.name == "input" and values.get("type", "").lower() in ("submit", "button", "reset"):
        names.add("value")
    for name, value in reversed(values.items()):
        # A value in braces is a template's expression.
        if name in names and not value.startswith("{"):
            details = attribute_details(name, values.get("src", ""), span)
            new = job.rewrite(Segment(WHITE_SPACE.sub(" ", value)), **details)
            tag = tag if new is None else with_attribute(tag, name, new)
    return tag


def attribute_details(name: str, image: str, span: Span) -> Details:
    """An image's file tells a reviewer, and an alignment, which description this is."""
    file = image.partition("?")[0].rpartition("/")[2]
    is_named = file and not image.startswith("data:")
    return Details(span=span, structure=f"@{name}", notes=(f"Image: {file}",) if is_named else ())


def _in_target_language(text: str, job: Job) -> str:
    editor, tokens = Editor(text), tokenise(text)
    _mark_kept(tokens, job)
    for token in tokens:
        is_root = token.kind == "start" and token.name == "html"
        if is_root or (token.attributes.get("lang") and not token.kept):
            tag = text[token.start : token.end]
            editor.replace(token.start, token.end, _with_language(tag, job))
    return str(editor)


def _with_language(tag: str, job: Job) -> str:
    tag = with_attribute(tag, "lang", job.target)
    if "xml:lang" in tag:
        tag = with_attribute(tag, "xml:lang", job.target)
    is_right_to_left = job.target.partition("-")[0] in _RIGHT_TO_LEFT
    if is_right_to_left or "rtl" in tag:
        tag = with_attribute(tag, "dir", "rtl" if is_right_to_left else "ltr")
    return tag


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
