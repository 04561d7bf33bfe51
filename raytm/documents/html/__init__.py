"""HTML. A sentence runs across inline elements, and any other element ends it."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from raytm.documents.editing import Editor
from raytm.documents.found import Details
from raytm.documents.html.attributes import (
    add_text,
    in_target_language,
    translate_attributes,
    with_value,
)
from raytm.documents.html.kept import mark_kept
from raytm.documents.html.tokens import Token, tokenise
from raytm.documents.job import Job
from raytm.documents.long_blocks import translate_block
from raytm.documents.pieces import SPACES, SegmentBuilder, is_script, write
from raytm.segments.segment import Segment, Span
from raytm.segments.selections import may_select

_CONTROLS = {"button", "label", "output", "select", "svg"}
"""Each has a text of its own, and may stand in a sentence."""
_STRUCK = {"del", "s", "strike"}
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_BRACE = re.compile("&(?:#123|#x7[bB]|lbrace|lcub);")
_Group = list[Token]
"""One token, or those that make one code."""


def translate_html(text: str, job: Job, markdown: bool = False) -> str:
    """With `markdown`, the links and emphasis that its text spells are kept too."""
    editor, tokens, changes = Editor(text), tokenise(text), job.changes
    mark_kept(tokens, job)
    _Page(editor, job, markdown).translate(tokens, "")
    if job.changes == changes or not job.knows_target:
        return str(editor)
    return in_target_language(str(editor), job)


def add_tag(builder: SegmentBuilder, token: Token, written: str) -> None:
    if not token.is_inline:
        builder.boundary(written)
    elif token.name == "br":
        builder.line_break(written)
    elif token.kind == "start":
        builder.open(token.name, written)
    elif token.kind == "end":
        builder.close(token.name, written)
    else:
        builder.point(written)


@dataclass(frozen=True)
class _Page:
    editor: Editor
    job: Job
    markdown: bool
    is_inner: bool = False
    """Whether it is the inside of an element that is a code of some sentence."""

    def translate(self, tokens: list[Token], holder: str) -> None:
        opening = None
        for block in self._blocks(tokens):
            if len(block) == len(block[0]) == 1 and not block[0][0].is_inline:
                opening = block[0][0] if block[0][0].kind == "start" else None
                holder = opening.name if opening else ""
            if not any(self._has_words(group[0]) for group in block):
                block = [each for group in block for each in self._opened(group)]
            for group in block:
                self._translate_inside(group)
            if any(group[0].kind == "text" and not group[0].kept for group in block):
                self._translate_block(block, holder or "text", opening)

    def _blocks(self, tokens: list[Token]) -> Iterator[list[_Group]]:
        """Each run of text and inline elements, and each other tag alone."""
        block = list[_Group]()
        for group in self._groups(tokens):
            if group[0].is_inline or group[1:]:
                block.append(group)
            else:
                yield from filter(None, (block, [group]))
                block = []
        yield from filter(None, [block])

    def _groups(self, tokens: list[Token]) -> Iterator[_Group]:
        at = 0
        while at < len(tokens):
            token, end = tokens[at], at + 1
            if token.kept and token.is_inline:
                while end < len(tokens) and tokens[end].kept and tokens[end].is_inline:
                    end += 1
            elif self._is_one_code(tokens, at):
                end = at + token.size
            yield tokens[at:end]
            at = end

    def _is_one_code(self, tokens: list[Token], at: int) -> bool:
        token, end = tokens[at], at + tokens[at].size
        if token.name in ("sup", "sub"):
            return is_script(self._label(tokens[at:end]))
        if self.is_inner or token.kept:
            return False
        if token.name in _CONTROLS:
            return any(map(self._has_words, tokens[max(0, at - 1) : at] + tokens[end : end + 1]))
        return _is_aside(token) and all(each.is_inline for each in tokens[at:end])

    def _opened(self, group: _Group) -> Iterator[_Group]:
        """With no sentence round it, a hidden or struck text is a sentence like any other."""
        if _is_aside(group[0]) and group[0].name not in _CONTROLS:
            return replace(self, is_inner=True)._groups(group)
        return iter([group])

    def _translate_inside(self, group: _Group) -> None:
        if (first := group[0]).kept:
            return
        for token in group if first.name in ("sup", "sub") else [first]:
            if token.attributes:
                span = token.start, token.end
                tag = self.editor.original[token.start : token.end]
                self.editor.replace(*span, translate_attributes(tag, token, self.job, span))
        if group[1:] and first.name not in ("sup", "sub"):
            replace(self, is_inner=True).translate(group[1:-1], first.name)

    def _has_words(self, token: Token) -> bool:
        return not token.kept and any(map(str.isalpha, self._label([token])))

    def _label(self, tokens: list[Token]) -> str:
        return html.unescape(self._text(tokens))

    def _text(self, tokens: list[Token]) -> str:
        return "".join(self.editor.original[t.start : t.end] for t in tokens if t.kind == "text")

    def _segment(self, block: list[_Group]) -> Segment:
        builder = SegmentBuilder()
        for at, group in enumerate(block):
            token, label = group[0], self._label(group)
            written = self.editor.read(token.start, group[-1].end)
            if token.kept:
                builder.code("placeholder" if label.strip() else "point", written, label)
            elif token.kind == "text":
                add_text(builder, written, self.job.text)
            elif not group[1:]:
                if self._starts_label(block, at):
                    builder.boundary("")
                add_tag(builder, token, written)
            elif token.name in ("sup", "sub"):
                builder.script(written, label, token.name == "sub")
            elif token.name in _CONTROLS - {"svg"}:
                after = self._label(block[at + 1]).lstrip()[:1] if block[at + 1 :] else ""
                is_word = at and (after.islower() or after in (".", ","))
                builder.code("placeholder" if is_word else "boundary", written, label)
            else:
                builder.point(written)
        return builder.segment()

    def _starts_label(self, block: list[_Group], at: int) -> bool:
        """Whether only a style sheet parts two words, as in `<span>Price</span><span>Total`."""
        near = [group[0] for group in block[max(0, at - 2) : at + 2]]
        if [(t.kind, t.name) for t in near[1:3]] != [("end", "span"), ("start", "span")]:
            return False
        return self._label(near[:1])[-1:].islower() and self._label(near[3:])[:1].isupper()

    def _translate_block(self, block: list[_Group], holder: str, opening: Token | None) -> None:
        # The white space at either end is the file's layout.
        start, end = block[0][0].start, block[-1][-1].end
        old = self.editor.original[start:end]
        span: Span = end - len(old.lstrip(SPACES)), start + len(old.rstrip(SPACES))
        source = self._segment(block)
        # Angular writes its plurals in the text.
        details = Details(message=self.markdown or may_select(source.text), span=span)
        # An option with no value submits its text, so that tag changes with the text.
        option = opening if opening and opening.name == "option" else None
        if option:
            closing = re.compile(r"(?:\s*</option\s*>)?").match(self.editor.original, span[1])
            details["span"] = option.start, closing.end() if closing else span[1]
            details["layout"] = "" if "value" in option.attributes else "value"
        new = translate_block(self.job, source, **details | {"structure": holder})
        if new is source:
            return
        self.editor.replace(*span, write(new, partial(_escape, like=old)).strip(SPACES))
        if option and "value" not in option.attributes:
            texts = self._text([token for group in block for token in group])
            add_text(value := SegmentBuilder(), texts.strip(SPACES), self.job.text)
            tag = self.editor.read(option.start, option.end)
            self.editor.replace(option.start, option.end, with_value(tag, "value", value.segment()))


def _escape(text: str, like: str) -> str:
    """A page shows a template's braces by writing them as references."""
    text = html.escape(text, quote=False)
    text = text.replace("\xa0", "&nbsp;") if "&nbsp;" in like else text
    return text.replace("{", "&#123;") if _BRACE.search(like) else text


def _is_aside(token: Token) -> bool:
    """Whether its text is hidden or struck out, and so no part of the sentence round it."""
    is_unseen = "hidden" in token.attributes or _UNSEEN.search(token.attributes.get("style", ""))
    return token.kind == "start" and not token.kept and bool(token.name in _STRUCK or is_unseen)
