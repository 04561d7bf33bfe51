"""A paragraph of runs, which Word, PowerPoint and Excel all write in nearly the same way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from raytm.documents.found import Details
from raytm.documents.job import Job
from raytm.documents.stretches import Mark, Paragraph, Stretch
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element, name_of

# What an editor notes about a run, and no reader sees.
_UNSEEN = re.compile(
    r"<w:(?:lang|noProof)\b[^>]*/>|<w:rtl/>|<w:rFonts w:hint=\"\w+\"/>"
    r"|\s(?:lang|altLang|dirty|err|smtClean|noProof|w:hint)=\"[^\"]*\"|\sbaseline=\"0\""
)
_RAISED = re.compile(r'val="superscript"|baseline="[1-9]')
_LOWERED = re.compile(r'val="subscript"|baseline="-[1-9]')
_ASIDE = re.compile(
    r'<(?:\w+:)?(?:vanish|d?strike)(?:\s+(?:\w+:)?val="(?:1|true|on)")?\s*/?>'
    r'|\sstrike="(?:sng|dbl)Strike"'
)
_STYLE = re.compile(r'<w:style\s[^<>]*?w:styleId="([^"]*)"[^<>]*(?<!/)>(.*?)</w:style>', re.DOTALL)
_RUN_STYLE = re.compile(r'<w:rStyle w:val="([^"]*)"')
_CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo"}
_PROPERTIES = {"pPr", "endParaRPr", "phoneticPr", "smartTagPr", "customXmlPr"}
# They describe the source's words, and would be wrong for the translation's.
_DROPPED = {"proofErr", "lastRenderedPageBreak", "softHyphen", "rPh"}
_WORDS = {"fld", "fldSimple", "oMath", "sym", "object", "ruby", "sdt"}


@dataclass
class _Field:
    """A field that has begun: an instruction, and then perhaps its result."""

    first: int
    instruction: str = ""
    result: int | None = None


class _Runs(Paragraph):
    def __init__(self, xml: XmlEditor, element: Element, styles: Mapping[str, str]) -> None:
        super().__init__()
        self.xml, self.prefix, self.styles = xml, xml.prefix(element), styles
        self.is_drawing, self.fields = "drawingml" in element.tag, list[_Field]()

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
        self.items.append(Mark("open", opening, name))
        self.insertions += name in ("ins", "moveTo")
        self.read(children)
        self.insertions -= name in ("ins", "moveTo")
        closing = self.xml.read(places[children[-1]].end, places[element].end)
        self.items.append(Mark("close", closing, name))

    def _read_run(self, run: Element) -> None:
        found = run.find("{*}rPr")
        properties = "" if found is None else self.xml.whole(found)
        for child in run.iterchildren("{*}*"):
            name = name_of(child)
            if name in ("t", "noBreakHyphen"):
                self.add_text(properties, (child.text or "") if name == "t" else "\u2011")
            elif name != "rPr" and name not in _DROPPED:
                self._mark(child, (properties + self.xml.whole(child)).join(self.xml.tags(run)))
                self._follow_field(child)

    def add_text(self, properties: str, text: str) -> None:
        look = re.sub(r"</?(?:\w+:)?rPr|[/>]", "", _UNSEEN.sub("", properties)).strip()
        style = _RUN_STYLE.search(properties)
        shown = properties + (self.styles.get(style[1], "") if style else "")
        level = 1 if _RAISED.search(shown) else -1 if _LOWERED.search(shown) else 0
        # Excel spells the first half of a Windows line end in this way.
        text = text.replace("_x000D_\n", "\n")
        self.add(Stretch(properties, look, text, level, bool(_ASIDE.search(shown))))

    def _mark(self, element: Element, written: str) -> None:
        name = name_of(element)
        if name in ("del", "moveFrom") and any(map(str.isalpha, "".join(element.itertext()))):
            self.has_deletion = True
        if name in _WORDS:
            label = "".join(text.text or "" for text in element.iter("{*}t"))
            self.items.append(Mark("placeholder", written, label))
        elif name in ("tab", "ptab") or (name == "br" and re.search('"(page|column)"', written)):
            self.items.append(Mark("boundary", written))
        elif name in ("br", "cr"):
            self.items.append(Mark("line_break", written))
        else:
            is_edge = name.endswith(("Start", "End")) or name in ("fldChar", "instrText")
            self.items.append(Mark("edge" if is_edge else "point", written))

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
                self.items[-1] = Mark("close", self.written(self.items[-1:]), "field")
                opening = self.written(self.items[ended.first : ended.result])
                self.items[ended.first : ended.result] = [Mark("open", opening, "field")]
                return
            held = self.items[ended.first :]
            label = "".join(item.text for item in held if isinstance(item, Stretch))
            kind = "placeholder" if label.strip() else "point"
            self.items[ended.first :] = [Mark(kind, self.written(held), label)]
        elif self.fields and name_of(element) == "instrText":
            self.fields[-1].instruction += element.text or ""

    def run(self, properties: str, text: str) -> str:
        p, space = self.prefix, "" if self.is_drawing else ' xml:space="preserve"'
        written = escape_text(text)
        if p == "w:":
            written = written.replace("\u2011", f"</w:t><w:noBreakHyphen/><w:t{space}>")
        return f"<{p}r>{properties}<{p}t{space}>{written}</{p}t></{p}r>"


def _body(element: Element) -> list[Element]:
    return [child for child in element.iterchildren("{*}*") if name_of(child) not in _PROPERTIES]


def _is_free_text(element: Element) -> bool:
    """Whether it is a link, or a content control whose text is not a date or a list's choice."""
    if name_of(element) == "fldSimple":
        return any(value.split()[:1] == ["HYPERLINK"] for value in element.values())
    bound = ("{*}dataBinding", "{*}date", "{*}dropDownList", "{*}comboBox", "{*}checkbox")
    properties = element.find("{*}sdtPr") if name_of(element) == "sdt" else None
    return properties is not None and next(properties.iterchildren(*bound), None) is None


def styles_of(part: str) -> dict[str, str]:
    """By its id, what each of Word's styles says."""
    return dict(_STYLE.findall(part))


def translate_paragraph(
    xml: XmlEditor, element: Element, styles: Mapping[str, str], job: Job, details: Details
) -> None:
    """Translate an element that holds runs. A spreadsheet's may start with a text of no run."""
    paragraph, children = _Runs(xml, element, styles), _body(element)
    is_plain = bool(children) and name_of(children[0]) == "t"
    if is_plain:
        paragraph.add_text("", children[0].text or "")
    paragraph.read(children[is_plain:])
    # Accepting a deleted paragraph mark joins this text with the next.
    paragraph.has_deletion |= element.find("{*}pPr/{*}rPr/{*}del") is not None
    properties = element.find("{*}pPr")
    style = "" if properties is None else _UNSEEN.sub("", xml.whole(properties))
    if (written := paragraph.translate(job, details, style)) is None:
        return
    if is_plain and len(children) == 1:
        written = re.sub(f"</?{paragraph.prefix}r>", "", written)
    xml.replace(xml.places[children[0]].start, xml.places[children[-1]].end, written)
