"""Markdown and MDX, as CommonMark with GitHub's tables reads them."""

import json
import re
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from raytm.documents import html
from raytm.documents.editing import Editor
from raytm.documents.html_tokens import tokenise
from raytm.documents.job import Details, Job
from raytm.documents.pieces import LINK, SegmentBuilder, is_script, pieces_of
from raytm.segments.segment import Segment

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?!\s).*?\n\1[ \t]*(?=\r?\n|\Z)", re.DOTALL)
_FIELD = re.compile(
    r"^(?:title|subtitle|description|summary|excerpt|sidebar_label)[ \t]*[:=][ \t]*"
    r"(?P<value>[^\s&*!\[{#].*?(?:\r?\n[ \t]+\S.*?)*)[ \t\r]*$(?!\n[ \t]+\S)",
    re.MULTILINE,
)
_LANGUAGE_FIELD = re.compile(r"""^(lang[ \t]*[:=][ \t]*["']?)[\w-]+""", re.MULTILINE)
# The syntax of common extensions, which CommonMark takes for text.
_EXTENSION = re.compile(
    r"""
    (?P<boundary>
        \{%.{1,500}?%\} | \{[#:.][^{}]*\} | \[\[[^\[\]]*\]\]$ | \[![A-Za-z]+\] | ^\[[ xX]\](?=\s)
        | ^\[\^[^\]\s]+\]: | ^:::+\w* | ^!!!\ \w+ | ^\$\$[^$]+\$\$
    )
    | (?P<point> \[\^[^\]\s]+\] | (?<!\S) :[a-z_][a-z0-9_+-]*: (?!\w) )
    | (?P<script> <(?P<level>su[bp])> (?P<sign>[^<]{1,9}) </(?P=level)> )
    | (?P<placeholder>
        \{\{[^{}]{1,500}\}\} | \[\[[^\[\]]*\]\] | \$\$[^$]+\$\$ | \$(?![\s\d])[^$\n]+(?<!\s)\$(?!\w)
        | <(?P<name> code|kbd|samp|var | \w+(?=[^<>]*(?:translate=.?no|notranslate)) )\b [^<>]*>
          (?s:.{0,2000}?) </(?P=name)>
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_SIGNS = re.compile(
    r"""
    (?P<address> https?://[^\s<>*|]+ )
    | [*`\[\]] | \\(?![\w\s]) | (?<![^\W_])_ | _(?![^\W_]) | ~(?=~) | <(?=[\w/!?]) | &(?=\#?\w+;)
    """,
    re.VERBOSE,
)
_BLOCK_START = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[#>]|[-+=]+(?:\s|$)))")
_MDX_STATEMENT = re.compile(r"import\s.*['\"]|export\s+(?:const|default|function)\b")
# Stands for a space in a template tag, which would end a link's target.
_GLUE = "\ufdd0"
_Rule = Callable[[StateInline, bool], bool]


def translate_markdown(text: str, job: Job) -> str:
    head = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    head, body = _FIELD.sub(lambda field: _translate_field(field, job), head), text[len(head) :]
    with job.starting_at(len(text) - len(body)):
        body = _translate_body(body, job)
    if job.changes and job.knows_target:
        head = _LANGUAGE_FIELD.sub(rf"\g<1>{job.target}", head)
    return head + body


def _translate_body(body: str, job: Job) -> str:
    glued = html.TEMPLATE_TAG.sub(lambda tag: tag[0].replace(" ", _GLUE), body)
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", body)), len(body)]
    editor, tokens, done = Editor(body), _parser().parse(glued), 0
    for before, token in pairwise([Token("", "", 0), *tokens]):
        if token.map and token.type == "html_block":
            start, end = starts[token.map[0]], starts[token.map[1]]
            with job.starting_at(start):
                editor.replace(start, end, _translate_html_block(body[start:end], token, job))
        elif token.map and token.type == "inline" and not _MDX_STATEMENT.match(token.content):
            in_table = before.type in ("th_open", "td_open")
            lines = (token.content.replace("|", r"\|") if in_table else token.content).split("\n")
            places = []
            # The parser gives only the lines of a block, without their marks and indents.
            for number, line in enumerate(map(str.strip, lines), token.map[0]):
                find = glued.find if in_table else glued.rfind
                at = find(line, max(done, starts[number]), starts[number + 1])
                places.append((at, done := at + len(line)))
            gaps = [body[a[1] : b[0]] for a, b in pairwise(places)]
            span = (places[0][0], done) if min(places)[0] >= 0 else (starts[token.map[0]],) * 2
            structure = "li" if before.tag == "p" and before.level else before.tag
            new = _translate_inline(
                token.children or [], gaps, job, Details(span=span, structure=structure)
            )
            if new is not None and min(places)[0] >= 0:
                new = re.sub(r"(?<!\\)\|", r"\\|", new) if in_table else _not_a_block(new, before)
                editor.replace(places[0][0], done, new.replace(_GLUE, " "))
    return str(editor)


def _translate_field(field: re.Match[str], job: Job) -> str:
    written, key = field["value"], field[0][: field.start("value") - field.start()]
    value = " ".join(re.sub(r"\A[>|][-+]?\s", "", written).split())
    if value[0] == value[-1] == "'":
        value = value[1:-1].replace("''", "'")
    elif value[0] == value[-1] == '"':
        value = re.sub(r'\\(["\\])', r"\1", value[1:-1])
    if (
        new := job.rewrite(Segment(value), span=field.span("value"), structure=key.strip(" \t:="))
    ) is None:
        return field[0]
    if written[0] in "'\">|" or not re.fullmatch(r"[^\W\d][^:#]* [^:#]*", new):
        new = json.dumps(new, ensure_ascii=False)
    return key + new + field.string[field.end("value") : field.end()]


def _translate_html_block(written: str, token: Token, job: Job) -> str:
    # Many sites read Markdown inside HTML too.
    translate = partial(html.translate_html, job=job, markdown=True)
    if not token.level:
        return translate(written)
    # In a quotation or a list, each line starts with marks that are not HTML.
    parts = re.split(r"(?m)(^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?)", written)
    if not any(part.strip() for part in parts[1::2]):
        return translate(written)
    for at, start in enumerate([0, *accumulate(map(len, parts[:-1]))]):
        if not at % 2:
            with job.starting_at(start):
                parts[at] = translate(parts[at])
    return "".join(parts)


def _translate_inline(
    tokens: list[Token], gaps: list[str], job: Job, details: Details
) -> str | None:
    """`gaps` are what the file has between the lines."""
    builder, changes, breaks = SegmentBuilder(), job.changes, iter(gaps)
    tokens = [token for token in tokens if token.type != "text" or token.content]
    for at, token in enumerate(tokens):
        written = token.meta.get("written", "")
        match token.type:
            case "text" | "text_special":
                builder.text(token.content)
            case "hardbreak":
                gap = next(breaks, "\n")
                builder.line_break(gap if gap.startswith("  ") else f"\\{gap}")
            case "softbreak":
                gap = next(breaks, "\n")
                if _ends_its_line(tokens, at):
                    builder.boundary(gap)
                else:
                    builder.text(" ")
            case "image":
                start, end = token.meta["label"]
                own = html.attribute_details("alt", str(token.attrGet("src")), details["span"])
                alt = _translate_inline(token.children or [], [], job, own)
                builder.point(written if alt is None else written[:start] + alt + written[end:])
            case "html_inline":
                tag = tokenise(token.content)[0]
                html.add_tag(
                    builder,
                    tag,
                    html.translate_attributes(token.content, tag, job, details["span"]),
                )
            case "link_open":
                builder.open(LINK, "[")
            case "link_close":
                builder.close(LINK, _link_end(written, *token.meta["label"]))
            case "code_inline" | "placeholder":
                builder.placeholder(written, written.replace(_GLUE, " "))
            case "script":
                builder.script(written, token.content, written.startswith("<sub"))
            case "boundary" | "point":
                getattr(builder, token.type)(written)
            case _:
                (builder.open if token.nesting > 0 else builder.close)(token.tag, token.markup)
    translated = job.translate(builder.segment(), **details).segment
    return _write(translated) if job.changes > changes else None


def _ends_its_line(tokens: list[Token], at: int) -> bool:
    """Whether a soft break is next to something that needs a line of its own."""
    return any(
        token.type in ("boundary", "image")
        or (token.type == "html_inline" and not html.is_inline(tokenise(token.content)[0]))
        for token in tokens[max(0, at - 1) : at + 2]
    )


def _link_end(link: str, start: int, end: int) -> str:
    """A link whose text was also its reference now has to name that reference."""
    return f"][{link[start:end]}]" if link[end:] in ("]", "][]") else link[end:]


def _write(segment: Segment) -> str:
    parts, openings = list[str](), dict[int | None, tuple[int, int]]()
    for text, code in pieces_of(segment):
        if not code:
            parts.append(_SIGNS.sub(lambda sign: sign["address"] or f"\\{sign[0]}", text))
            continue
        if code.original.startswith("[") and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + r"\!"
        parts.append(code.original)
        if code.kind == "open":
            openings[code.pair] = len(parts) - 1, code.start
        elif code.kind == "close" and code.pair is not None and not code.original.strip("*_~"):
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


def _not_a_block(text: str, opening: Token) -> str:
    return text if opening.markup.startswith("#") else _BLOCK_START.sub(r"\1\\", text)


def _extension(state: StateInline, silent: bool) -> bool:
    found = _EXTENSION.match(state.src, state.pos, state.posMax)
    if not found or (found["script"] and not is_script(found["sign"])):
        return False
    if not silent:
        token = state.push(found.lastgroup or "", "", 0)
        token.content, token.meta["written"] = found["sign"] or "", found[0]
    state.pos = found.end()
    return True


def _keeping_source(rule: _Rule) -> _Rule:
    """The rule, which now notes in its last token how the file writes what it read."""

    def read(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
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
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100})
    parser.enable(["table", "strikethrough"]).disable("text_join")
    rules: dict[str, Any] = {
        "backticks": rules_inline.backtick,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _keeping_source(rule))
    parser.inline.ruler.before("link", "extension", _extension)
    return parser
