"""The text of a paragraph, a heading or a cell, with its emphasis, links and other codes."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from raytm.documents.html import add_tag
from raytm.documents.html.attributes import attribute_details, translate_attributes
from raytm.documents.html.tokens import tokenise
from raytm.documents.job import Job
from raytm.documents.markdown.masking import MaskedPage
from raytm.documents.markdown.writing import write
from raytm.documents.pieces import LINK, SegmentBuilder
from raytm.documents.tags import escape_attribute
from raytm.segments.segment import Segment, Span

_HAS_PARAMETERS = re.compile(r"<[A-Za-z][^<]*\Z|\{\{[<%][^{]*\Z|\{%-?\s*(?:include|tab|card)\b")
_PARAMETER = re.compile(
    r"""(?<=\s)(title|alt|label|aria-label|placeholder|caption|description|summary|content)"""
    r"""=(?:"([^"{}<\\]+)"|'([^'{}<\\]+)')"""
)


@dataclass(frozen=True)
class InlineReader:
    """What stands in a code and has words of its own is translated on the way."""

    page: MaskedPage
    job: Job
    span: Span
    gaps: Iterator[str]
    """What the file has between the lines."""

    def segment(self, parsed: list[Token] | None) -> Segment:
        builder, tokens, at = SegmentBuilder(), [*self.page.revealed(parsed or [])], 0
        while at < len(tokens):
            token, end = tokens[at], _end_of_aside(tokens, at)
            if end > at:
                held = self.segment(tokens[at + 1 : end])
                new = self.job.translate(held, span=self.span, structure="del").segment
                builder.point(f"~~{write(new, self.page.is_mdx)}~~")
            elif token.type == "softbreak":
                gap = next(self.gaps, "\n")
                if any(map(_needs_its_line, tokens[max(0, at - 1) : at + 2])):
                    builder.boundary(gap)
                else:
                    builder.text(" ")
            else:
                self._add(builder, token)
            at = end + 1
        return builder.segment()

    def _add(self, builder: SegmentBuilder, token: Token) -> None:
        masked = token.meta.get("written", token.content)
        written = self.page.unmasked(masked)
        match token.type:
            case "text" | "text_special":
                builder.text(token.content)
            case "hardbreak":
                gap = next(self.gaps, "\n")
                builder.line_break(gap if gap.startswith("  ") else f"\\{gap}")
            case "image":
                builder.point(self._image(token, written))
            case "html_inline":
                tag = tokenise(written)[0]
                add_tag(builder, tag, translate_attributes(written, tag, self.job, self.span))
            case "tag":
                _add_component(builder, self._with_parameters(written))
            case "link_open":
                builder.open(LINK, "[")
            case "link_close":
                builder.close(LINK, _link_end(written, *token.meta["label"]))
            case "code_inline":
                builder.placeholder(written, written)
            case "script":
                builder.script(written, token.content, written.startswith(("<sub", "~")))
            case "boundary" | "point" | "placeholder":
                builder.code(token.type, self._with_parameters(written), written)
            case _:
                add = builder.open if token.nesting > 0 else builder.close
                add(token.tag, self.page.unmasked(token.markup))

    def _image(self, token: Token, written: str) -> str:
        (start, end), changes = token.meta["label"], self.job.changes
        details = attribute_details("alt", str(token.attrGet("src")), self.span)
        reader = InlineReader(self.page, self.job, self.span, iter(()))
        alt = self.job.translate(reader.segment(token.children), **details).segment
        if self.job.changes == changes:
            return written
        return written[:start] + write(alt, self.page.is_mdx) + _link_end(written, start, end)

    def _with_parameters(self, tag: str) -> str:
        """A component or a shortcode, with the texts that it is given to show."""
        is_component = tag.startswith("<")

        def translate(found: re.Match[str]) -> str:
            text = " ".join((found[2] or found[3]).split())
            source = Segment(html.unescape(text) if is_component else text)
            new = self.job.rewrite(source, **attribute_details(found[1], "", self.span))
            if new is None:
                return found[0]
            # A template's strings have no escape that every generator reads.
            new = escape_attribute(new) if is_component else re.sub('"(.*?)"', r"“\1”", new)
            return f'{found[1]}="{new.replace(chr(34), "”")}"'

        return _PARAMETER.sub(translate, tag) if _HAS_PARAMETERS.match(tag) else tag


def _add_component(builder: SegmentBuilder, written: str) -> None:
    if written.strip("</")[:1].islower():
        # HTML's own reader would stumble over a JSX expression in an attribute.
        name = re.split(r"(?<=\w)[\s/>]", written, maxsplit=1)[0]
        add_tag(builder, tokenise(name + ("/>" if written.endswith("/>") else ">"))[0], written)
    elif written.startswith("</"):
        builder.close(LINK, written)
    elif written.endswith("/>"):
        builder.placeholder(written, written)
    else:
        # Like links, components side by side are no sentence.
        builder.open(LINK, written)


def _end_of_aside(tokens: list[Token], at: int) -> int:
    """The last of the tokens that are struck out of a sentence, or else `at`."""
    if tokens[at].type != "s_open":
        return at
    end = next((n for n in range(at, len(tokens)) if tokens[n].type == "s_close"), at)
    texts = (token.content for token in tokens[:at] + tokens[end:] if token.type == "text")
    is_whole = sum(token.nesting for token in tokens[at : end + 1]) == 0
    return end if is_whole and any(map(str.isalpha, "".join(texts))) else at


def _needs_its_line(token: Token) -> bool:
    if token.type == "tag":
        _add_component(builder := SegmentBuilder(), token.meta["written"])
        return builder.segment().codes[-1].kind == "boundary"
    is_html = token.type == "html_inline"
    return token.type in ("boundary", "image") or (
        is_html and not tokenise(token.content)[0].is_inline
    )


def _link_end(link: str, start: int, end: int) -> str:
    """A link whose text was also its reference now has to name that reference."""
    return re.sub(r"\A\](?:\[\])?(?![\[(])", lambda _: f"][{link[start:end]}]", link[end:])
