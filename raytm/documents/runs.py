"""A paragraph of runs, which Word, PowerPoint and Excel all write in nearly the same way."""

import re
from collections import Counter
from dataclasses import dataclass, field

from raytm.documents.job import Details, Job
from raytm.documents.pieces import SegmentBuilder, is_script, pieces_of
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element, name_of
from raytm.segments.segment import Segment

# What an editor notes about a run, and no reader sees.
_UNSEEN = re.compile(
    r"<w:(?:lang|noProof)\b[^>]*/>|<w:rFonts w:hint=\"\w+\"/>"
    r"|\s(?:lang|altLang|dirty|err|smtClean|noProof|w:hint)=\"[^\"]*\"|\sbaseline=\"0\""
)
_RAISED = re.compile(r'val="su(?:per|b)script"|baseline="-?[1-9]')
_CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo"}
_PROPERTIES = {"pPr", "endParaRPr", "phoneticPr", "smartTagPr", "customXmlPr"}
# They describe the source's words, and would be wrong for the translation's.
_DROPPED = {"proofErr", "lastRenderedPageBreak", "softHyphen", "rPh"}
_WORDS = {"fld", "fldSimple", "oMath", "sym", "object", "ruby", "sdt"}
_FORMAT = "\0"
"""Starts a code that holds a run's properties, as no XML can."""


@dataclass
class _Stretch:
    """Neighbouring runs that look the same."""

    properties: str
    look: str
    text: str


@dataclass
class _Mark:
    """Anything else in a paragraph. `kind` is the method of the builder that takes it."""

    kind: str
    written: str
    name: str = ""


@dataclass
class _Field:
    """A field that has begun: an instruction, and then perhaps its result."""

    first: int
    instruction: str = ""
    result: int | None = None


@dataclass
class _Paragraph:
    xml: XmlEditor
    prefix: str
    is_drawing: bool
    items: list[_Stretch | _Mark] = field(default_factory=list)
    fields: list[_Field] = field(default_factory=list)

    def read(self, children: list[Element]) -> None:
        for child in children:
            name = name_of(child)
            content = child.find("{*}sdtContent") if name == "sdt" else child
            if name == "r":
                self._read_run(child)
            elif content is not None and (name in _CONTAINERS or _is_free_text(child)):
                self._read_container(child, content)
            elif name not in _DROPPED:
                self._mark(child, self.xml.whole(child))

    def _read_container(self, element: Element, content: Element) -> None:
        if not (children := _body(content)):
            self._mark(element, self.xml.whole(element))
            return
        places, name = self.xml.places, name_of(element)
        opening = self.xml.read(places[element].start, places[children[0]].start)
        self.items.append(_Mark("open", opening, name))
        self.read(children)
        closing = self.xml.read(places[children[-1]].end, places[element].end)
        self.items.append(_Mark("close", closing, name))

    def _read_run(self, run: Element) -> None:
        found = run.find("{*}rPr")
        properties = "" if found is None else self.xml.whole(found)
        for child in run.iterchildren("{*}*"):
            name = name_of(child)
            if name in ("t", "noBreakHyphen"):
                self._add_text(properties, (child.text or "") if name == "t" else "\u2011")
            elif name != "rPr" and name not in _DROPPED:
                self._mark(child, (properties + self.xml.whole(child)).join(self.xml.tags(run)))
                self._follow_field(child)

    def _add_text(self, properties: str, text: str) -> None:
        look = re.sub(r"</?(?:\w+:)?rPr|[/>]", "", _UNSEEN.sub("", properties)).strip()
        last = self.items[-1] if self.items else None
        if isinstance(last, _Stretch) and last.look == look:
            last.text += text
        elif text:
            self.items.append(_Stretch(properties, look, text))

    def _mark(self, element: Element, written: str) -> None:
        name = name_of(element)
        if name in _WORDS:
            label = "".join(text.text or "" for text in element.iter("{*}t"))
            self.items.append(_Mark("placeholder", written, label))
        elif name in ("tab", "ptab") or (name == "br" and re.search('"(page|column)"', written)):
            self.items.append(_Mark("boundary", written))
        elif name in ("br", "cr"):
            self.items.append(_Mark("line_break", written))
        else:
            is_edge = name.endswith(("Start", "End")) or name in ("fldChar", "instrText")
            self.items.append(_Mark("edge" if is_edge else "point", written))

    def _follow_field(self, element: Element) -> None:
        """Make a whole field one code. Only a link's result is text to translate."""
        step = next((v for k, v in element.items() if k.endswith("fldCharType")), None)
        if step == "begin":
            self.fields.append(_Field(len(self.items) - 1))
        elif self.fields and step == "separate":
            self.fields[-1].result = len(self.items)
        elif self.fields and step == "end":
            ended = self.fields.pop()
            if ended.result and ended.instruction.split()[:1] == ["HYPERLINK"]:
                self.items[-1] = _Mark("close", self._written(self.items[-1:]), "field")
                opening = self._written(self.items[ended.first : ended.result])
                self.items[ended.first : ended.result] = [_Mark("open", opening, "field")]
                return
            held = self.items[ended.first :]
            label = "".join(item.text for item in held if isinstance(item, _Stretch))
            kind = "placeholder" if label.strip() else "point"
            self.items[ended.first :] = [_Mark(kind, self._written(held), label)]
        elif self.fields and name_of(element) == "instrText":
            self.fields[-1].instruction += element.text or ""

    def _written(self, items: list[_Stretch | _Mark]) -> str:
        return "".join(
            item.written if isinstance(item, _Mark) else self.run(item.properties, item.text)
            for item in items
        )

    def run(self, properties: str, text: str) -> str:
        p, space = self.prefix, "" if self.is_drawing else ' xml:space="preserve"'
        written = escape_text(text)
        if p == "w:":
            written = written.replace("\u2011", f"</w:t><w:noBreakHyphen/><w:t{space}>")
        return f"<{p}r>{properties}<{p}t{space}>{written}</{p}t></{p}r>"

    def base(self) -> _Stretch:
        """The plainest of the common looks, links aside. Any other look becomes a pair of codes."""
        sizes, links = Counter[str](), 0
        for item in self.items:
            if isinstance(item, _Stretch):
                sizes[item.look] += 0 if links or "hlinkClick" in item.look else len(item.text)
            elif item.name in ("hyperlink", "field", "fldSimple"):
                links += {"open": 1, "close": -1}.get(item.kind, 0)
        least = max(sizes.values(), default=0) / 4
        common = (i for i in self.items if isinstance(i, _Stretch) and sizes[i.look] >= least)
        return min(common, key=lambda each: len(each.look), default=_Stretch("", "", ""))

    def segment(self, base: _Stretch) -> Segment:
        builder = SegmentBuilder()
        for item in self.items:
            if isinstance(item, _Mark):
                if item.kind in ("open", "close"):
                    getattr(builder, item.kind)(item.name, item.written)
                elif item.kind == "placeholder":
                    builder.placeholder(item.written, item.name)
                else:
                    getattr(builder, item.kind)(item.written)
            elif item.look == base.look or item.text == " ":
                add_office_text(builder, item.text)
            elif _RAISED.search(item.look) and is_script(item.text):
                builder.script(self.run(item.properties, item.text), item.text)
            else:
                builder.open("run", _FORMAT + item.properties)
                add_office_text(builder, item.text)
                builder.close("run", _FORMAT)
        return builder.segment()

    def write(self, segment: Segment, base: _Stretch) -> str:
        parts, properties = [], [base.properties]
        for text, code in pieces_of(segment):
            if not code:
                parts.append(self.run(properties[-1], text))
            elif not code.original.startswith(_FORMAT):
                parts.append(code.original)
            elif code.kind == "open":
                properties.append(code.original[1:])
            else:
                properties.pop()
        return "".join(parts)


def add_office_text(builder: SegmentBuilder, text: str) -> None:
    # Excel spells the first half of a Windows line end in this way.
    builder.text(text.replace("_x000D_\n", "\n"))


def _body(element: Element) -> list[Element]:
    return [child for child in element.iterchildren("{*}*") if name_of(child) not in _PROPERTIES]


def _is_free_text(element: Element) -> bool:
    """Whether it is a link, or a content control whose text is not a date or a list's choice."""
    if name_of(element) == "fldSimple":
        return any(value.split()[:1] == ["HYPERLINK"] for value in element.values())
    bound = ("{*}dataBinding", "{*}date", "{*}dropDownList", "{*}comboBox", "{*}checkbox")
    properties = element.find("{*}sdtPr") if name_of(element) == "sdt" else None
    return properties is not None and next(properties.iterchildren(*bound), None) is None


def translate_paragraph(xml: XmlEditor, element: Element, job: Job, details: Details) -> None:
    """Translate an element that holds runs. A spreadsheet's may start with a text of no run."""
    paragraph = _Paragraph(xml, xml.prefix(element), "drawingml" in element.tag)
    children = _body(element)
    is_plain = bool(children) and name_of(children[0]) == "t"
    if is_plain:
        paragraph.items.append(_Stretch("", "", children[0].text or ""))
    paragraph.read(children[is_plain:])
    base = paragraph.base()
    source = paragraph.segment(base)
    looks = dict.fromkeys(item.look for item in paragraph.items if isinstance(item, _Stretch))
    properties = element.find("{*}pPr")
    layout = "|".join(
        [*looks, "" if properties is None else _UNSEEN.sub("", xml.whole(properties))]
    )
    translated = job.translate(source, **details | {"layout": layout}).segment
    if translated is source:
        return
    written = paragraph.write(translated, base)
    if is_plain and not translated.codes:
        written = written.removeprefix(f"<{paragraph.prefix}r>")
        written = written.removesuffix(f"</{paragraph.prefix}r>")
    xml.replace(xml.places[children[0]].start, xml.places[children[-1]].end, written)
