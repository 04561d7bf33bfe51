"""The attributes that a reader sees, and those that name a page's language."""

import html
import re

from raytm.documents.editing import Editor
from raytm.documents.found import Details
from raytm.documents.html.kept import language_of, mark_kept
from raytm.documents.html.tokens import Token, tokenise
from raytm.documents.job import Job
from raytm.documents.pieces import SPACES, WHITE_SPACE, SegmentBuilder, write
from raytm.documents.scripts import script_of
from raytm.documents.tags import escape_attribute, with_quoted
from raytm.documents.templates import IN_HTML, kind_of, masked
from raytm.languages.spacing import tidy
from raytm.segments.segment import Segment, Span

_SHOWN = {"title", "alt", "placeholder", "aria-label", "aria-description", "label", "summary"}
_DESCRIPTION = re.compile("(?:og:|twitter:)?description|(?:og|twitter):title")


def add_text(builder: SegmentBuilder, written: str, page: str) -> None:
    """Text as HTML writes it, with the code of its templates."""
    done = 0
    for code in IN_HTML.finditer(written):
        kind, (start, end) = kind_of(code[0], page), code.span()
        if kind == "boundary":
            # A statement keeps its line.
            start = done + len(written[done:start].rstrip(SPACES))
            end += len(space[0]) if (space := WHITE_SPACE.match(written, end)) else 0
        builder.flowing_text(html.unescape(written[done:start]))
        builder.code(kind, written[start:end])
        done = end
    builder.flowing_text(html.unescape(written[done:]))


def translate_attributes(tag: str, token: Token, job: Job, span: Span) -> str:
    values, names = token.attributes, set(_SHOWN)
    if _DESCRIPTION.fullmatch((values.get("name") or values.get("property", "")).lower()):
        names.add("content")
    if token.name == "input" and (kind := values.get("type", "").lower()):
        if kind == "submit" and values.get("name") and values.get("value"):
            job.warn(f'"{tidy(values["value"])}" is not translated, since its form submits it')
        elif kind in ("submit", "button", "reset"):
            names.add("value")
    for name, value in values.items():
        # A value in single braces is a component's expression.
        if name in names and not masked(value).startswith("{"):
            add_text(builder := SegmentBuilder(), value, job.text)
            source, image = builder.segment(), values.get("src", "")
            new = job.translate(source, **attribute_details(name, image, span)).segment
            tag = tag if new is source else with_value(tag, name, new)
    return tag


def with_value(tag: str, name: str, value: Segment) -> str:
    if any('"' in code.original for code in value.codes):
        quoted = f"'{write(value, html.escape)}'"
    else:
        quoted = f'"{write(value, escape_attribute)}"'
    return with_quoted(tag, name, quoted, masked(tag))


def attribute_details(name: str, image: str, span: Span) -> Details:
    """An image's file tells a reviewer, and an alignment, which description this is."""
    file = image.partition("?")[0].rpartition("/")[2]
    is_named = file and not image.startswith("data:")
    return Details(span=span, structure=f"@{name}", notes=(f"Image: {file}",) if is_named else ())


def in_target_language(text: str, job: Job) -> str:
    editor, tokens = Editor(text), tokenise(text)
    direction = "rtl" if script_of(job.target).is_right_to_left else "ltr"
    turns = script_of(job.source).is_right_to_left != (direction == "rtl")
    mark_kept(tokens, job)
    for token in tokens:
        values, new = token.attributes, dict[str, str]()
        is_root = token.kind == "start" and token.name == "html"
        if (is_root and not values.get("lang")) or (language_of(token) and not token.kept):
            new["lang"] = job.target
            new |= {"xml:lang": job.target} if "xml:lang" in values else {}
            new |= {"dir": direction} if direction == "rtl" and "dir" not in values else {}
        if turns and values.get("dir") in ("ltr", "rtl") and (new or token.name == "body"):
            new["dir"] = direction
        tag = text[token.start : token.end]
        for name, value in new.items():
            tag = with_value(tag, name, Segment(value))
        editor.replace(token.start, token.end, tag if new else None)
    return str(editor)
