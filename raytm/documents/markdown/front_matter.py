"""The fields of a page's front matter that a reader sees."""

import json
import re

from raytm.documents.job import Job
from raytm.segments.segment import Segment

FRONT_MATTER = re.compile(
    r"""
    (?P<fence>---|\+\+\+) [ \t]*\r?\n (?: (?!\s) | (?=\s*[\w-]+[ ]?[:=]\s) )
      .*? \n (?:(?P=fence)|\.\.\.) [ \t]* (?=\r?\n|\Z)
    # Hugo reads JSON too, and MkDocs and Pelican read fields with nothing round them.
    | \{ \s*" .*? \n\} [ \t]* (?=\r?\n|\Z)
    | (?P<bare> (?i:title): [^\n]* (?: \n (?:[\w-]+:|[ ]{4}) [^\n]* )+ )
    """,
    re.DOTALL | re.VERBOSE,
)
# Just the Docs names a page's parent by that page's title.
_KEYS = """title|subtitle|description|summary|excerpt|tagline|lead|linktitle|sidebar_label
    |sidebartitle|pagination_label|parent|grand_parent"""
_FIELD = re.compile(
    rf"""
    ^(?: (?P<key>{_KEYS}) [ \t]*[:=] | [ \t]{{0,4}}"(?P<name>{_KEYS})"[ ]?: ) [ \t]*
    (?P<value>
        (?s: (?P<triple>"{{3}}|'{{3}}) .*? (?P=triple) ) | "(?:[^"\\]|\\[^\n])*" | '(?:[^']|'')*'
        | [>|][-+\d]* [ \t]* (?:(?:\r?\n)+[ \t]+\S[^\r\n]*)+
        | [^\s&*!\[{{\#"'>|] (?:(?![ \t]\#|[ \t\r]*$).)* (?:\r?\n[ \t]+[^\s\#][^\r\n]*)*
    )
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_LANGUAGE = re.compile(r"""^(lang[ \t]*[:=][ \t]*["']?)[\w-]+""", re.MULTILINE)
_NO_TEXT = re.compile(r"true|false|null|yes|no", re.IGNORECASE)


def translate_fields(head: re.Match[str], job: Job) -> str:
    return _FIELD.sub(lambda field: _translate_field(field, bool(head["bare"]), job), head[0])


def in_target_language(head: str, job: Job) -> str:
    return _LANGUAGE.sub(rf"\g<1>{job.target}", head)


def _translate_field(field: re.Match[str], is_bare: bool, job: Job) -> str:
    written, key = field["value"], field[0][: field.start("value") - field.start()]
    if _NO_TEXT.fullmatch(written):
        return field[0]
    value = " ".join(re.sub(r"\A[>|][-+\d]*\s", "", written).split())
    if field["triple"]:
        value = value[3:-3].strip()
    elif written[0] == "'":
        value = value[1:-1].replace("''", "'")
    elif written[0] == '"':
        value = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescaped, value[1:-1])
    structure = field["key"] or field["name"]
    if (new := job.rewrite(Segment(value), span=field.span("value"), structure=structure)) is None:
        return field[0]
    is_plain = written[0] not in "'\">|" and re.fullmatch(r"[^\W\d][^:#]* [^:#]*", new)
    return key + (new if is_plain or is_bare else json.dumps(new, ensure_ascii=False))


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1][1:]:
        return chr(code) if not 0xD800 <= (code := int(escape[1][1:], 16)) <= 0xDFFF else ""
    return " " if escape[1] in "nrt" else escape[1]
