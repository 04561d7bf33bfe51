"""Markdown and MDX."""

import re
from functools import partial
from itertools import accumulate, pairwise

from markdown_it.token import Token

from raytm.documents.editing import Editor
from raytm.documents.found import Details
from raytm.documents.html import translate_html
from raytm.documents.job import Job
from raytm.documents.long_blocks import translate_block
from raytm.documents.markdown.anchors import Anchors
from raytm.documents.markdown.front_matter import FRONT_MATTER, in_target_language, translate_fields
from raytm.documents.markdown.inline import InlineReader
from raytm.documents.markdown.masking import MaskedPage
from raytm.documents.markdown.parser import parser
from raytm.documents.markdown.writing import not_a_block, write
from raytm.segments.segment import Span

_CELLS = "th_open", "td_open"


def translate_markdown(text: str, job: Job) -> str:
    found = FRONT_MATTER.match(text)
    head, start = (translate_fields(found, job), found.end()) if found else ("", 0)
    with job.starting_at(start):
        body = _Body(text[start:], Anchors(text, job), job).translate()
    return (in_target_language(head, job) if job.changes and job.knows_target else head) + body


class _Body:
    def __init__(self, text: str, anchors: Anchors, job: Job) -> None:
        self._editor, self._anchors, self._job = Editor(text), anchors, job
        self._page = MaskedPage(text, job)
        ends = re.finditer(r"\r\n?|\n", self._page.text)
        self._starts = [0, *(end.end() for end in ends), len(text)]
        self._done = 0

    def translate(self) -> str:
        tokens = parser(self._page.is_mdx).parse(self._page.text)
        for before, token in pairwise([Token("", "", 0), *tokens]):
            if token.map and token.type == "html_block":
                start, end = self._starts[token.map[0]], self._starts[token.map[1]]
                with self._job.starting_at(start):
                    new = _translate_html_block(self._editor.original[start:end], self._job)
                self._editor.replace(start, end, new)
            elif token.map and token.type == "inline":
                self._translate_inline(token, before, token.map[0])
        return str(self._editor)

    def _places(self, token: Token, in_table: bool, first: int) -> list[Span]:
        """The parser gives only the lines of a block, without their marks and indents."""
        text, starts, places = self._page.text, self._starts, []
        lines = (token.content.replace("|", r"\|") if in_table else token.content).split("\n")
        for number, line in enumerate(map(str.strip, lines), first):
            written = text[starts[number] : starts[number + 1]].rstrip("\r\n")
            end = starts[number] + len(written) - token.meta.get("tail", 0)
            at = (text.find if in_table else text.rfind)(line, max(self._done, starts[number]), end)
            places.append((at, at + len(line)))
        self._done = max(self._done, places[-1][1])
        return places

    def _translate_inline(self, token: Token, before: Token, line: int) -> None:
        job, text, changes = self._job, self._editor.original, self._job.changes
        places = self._places(token, before.type in _CELLS, line)
        if min(places)[0] < 0:
            job.warn(f"{token.content[:40]!r} is not translated, since its lines cannot be read")
            return
        span = places[0][0], places[-1][1]
        gaps = (text[one[1] : other[0]] for one, other in pairwise(places))
        source = InlineReader(self._page, job, span, gaps).segment(token.children)
        structure = "li" if before.tag == "p" and before.level else before.tag
        details, ids = Details(span=span, structure=structure), list[str]()
        if before.type == "heading_open":
            ids, is_linked = self._anchors.of(source.text, text[slice(*span)], before.tag)
            # An update then gives its id to a translation that has none.
            details["layout"] = " ".join(ids) * is_linked
        translated = translate_block(job, source, **details)
        if job.changes == changes:
            return
        new = write(translated, self._page.is_mdx)
        if before.type in _CELLS:
            new = re.sub(r"(?<!\\)\|", r"\\|", new)
        elif before.type != "title_open" and not before.markup.startswith("#"):
            new = not_a_block(new, self._page.is_mdx)
        self._editor.replace(*span, self._anchors.kept(new, ids, source.text, translated.text))


def _translate_html_block(written: str, job: Job) -> str:
    # Many sites read Markdown inside HTML too.
    translate = partial(translate_html, job=job, markdown=True)
    if written.lstrip().startswith("<"):
        return translate(written)
    # In a quotation or a list, each line starts with marks that are not HTML.
    parts = re.split(r"(?m)(^[ \t>]*(?:(?:[-*+:]|\d+[.)]|\[\^[^\]]+\]:)[ \t]+)?)", written)
    for at, start in enumerate([0, *accumulate(map(len, parts[:-1]))]):
        if not at % 2:
            with job.starting_at(start):
                parts[at] = translate(parts[at])
    return "".join(parts)
