"""A paragraph of OpenDocument, whose spans may nest and whose white space flows."""

import re

from raytm.documents.found import Details
from raytm.documents.job import Job
from raytm.documents.opendocument.styles import Styles, attribute
from raytm.documents.pieces import WHITE_SPACE
from raytm.documents.stretches import Mark, Paragraph, Stretch
from raytm.documents.tags import tag_name
from raytm.documents.xml import XmlEditor, escape_text, nodes_of
from raytm.formats.elements import Element, name_of

_KINDS = {"tab": "boundary", "line-break": "line_break"}
# These have texts that are no words of the sentence. Anything else with a text is a field.
_APART = {"note", "hidden-text", "annotation"}
_MOST_SPACES = 1000


class _Spans(Paragraph):
    def __init__(self, xml: XmlEditor, element: Element, styles: Styles) -> None:
        super().__init__()
        self._xml, self._styles, self._prefix = xml, styles, xml.prefix(element)
        self._follows_space = True

    def read(self, element: Element, spans: tuple[Element, ...] = ()) -> None:
        for node in nodes_of(element):
            if isinstance(node, str):
                text = WHITE_SPACE.sub(" ", node)
                self._add_text(text.removeprefix(" ") if self._follows_space else text, spans)
                self._follows_space = text.endswith(" ") if text else self._follows_space
            elif (name := name_of(node)) == "span":
                self.read(node, (*spans, node))
            elif name == "s":
                self._add_text(" " * min(repeats(node, "c"), _MOST_SPACES), spans)
                self._follows_space = False
            elif name in ("a", "meta") and self._xml.prefix(node) == self._prefix:
                opening, closing = self._xml.tags(node)
                self.items.append(Mark("open", opening, name))
                self.read(node, spans)
                self.items.append(Mark("close", closing, name))
            elif name != "soft-page-break":
                self._mark(node, spans)

    def _add_text(self, text: str, spans: tuple[Element, ...]) -> None:
        if not text:
            return
        names = [attribute(span, "style-name") for span in spans]
        shown = {k: v for name in names for k, v in self._styles.properties("text", name).items()}
        position = shown.get("text-position", "0")
        level = -1 if position.startswith(("sub", "-")) else int(not position.startswith("0"))
        is_struck = shown.get("text-line-through-style", "none") != "none"
        look = "".join(self._styles.look("text", name) for name in names)
        is_aside = is_struck or shown.get("display") == "none"
        self.add(Stretch(self._opening(spans), look, text, level, is_aside))

    def _mark(self, element: Element, spans: tuple[Element, ...]) -> None:
        name, label = name_of(element), ""
        if name.endswith(("-start", "-end")):
            kind = "edge"
        elif not isinstance(element.tag, str) or name in _APART or element.prefix == "draw":
            kind = "point"
        else:
            label = "".join(map(str, element.itertext()))
            kind = "placeholder" if label.strip() else _KINDS.get(name, "point")
        self.insertions += {"change-start": 1, "change-end": -1}.get(name, 0)
        self.has_deletion |= name == "change"
        if kind != "edge" and name not in ("bookmark", "change"):
            self._follows_space = False
        written = _within(self._opening(spans), self._xml.whole(element))
        self.items.append(Mark(kind, written, label))

    def _opening(self, spans: tuple[Element, ...]) -> str:
        return "".join(self._xml.tags(span)[0] for span in spans)

    def run(self, properties: str, text: str) -> str:
        # A space flows away after another, and at the start of a paragraph.
        first = next((item.text for item in self.items if isinstance(item, Stretch)), "")
        pattern = r"\A +|(?<= ) +" if first.startswith(" ") else r"(?<= ) +"
        spaces = f'<{self._prefix}s {self._prefix}c="{{}}"/>'
        written = re.sub(pattern, lambda run: spaces.format(len(run[0])), escape_text(text))
        return _within(properties, written)


def _within(opening: str, content: str) -> str:
    return opening + content + f"</{tag_name(opening)}>" * opening.count("<")


def repeats(element: Element, name: str) -> int:
    count = attribute(element, name)
    return int(count) if count.isdecimal() and len(count) < 10 else 1


def translate_paragraph(
    xml: XmlEditor, element: Element, styles: Styles, job: Job, details: Details
) -> None:
    paragraph = _Spans(xml, element, styles)
    paragraph.read(element)
    style = styles.look("paragraph", attribute(element, "style-name"))
    xml.set_content(element, paragraph.translate(job, details, style))
