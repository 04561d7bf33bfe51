"""The language and the direction that a translated Office file declares."""

import re

from raytm.documents.job import Job, is_language
from raytm.documents.scripts import RIGHT_TO_LEFT_LETTER, script_of
from raytm.documents.tags import with_attribute
from raytm.documents.xml import XmlEditor
from raytm.formats.elements import Element, name_of

_SLOTS = {"western": "w:val", "asian": "w:eastAsia", "complex": "w:bidi"}
_WORD_LANGUAGE = re.compile(r"<w:(?:lang|themeFontLang)\s[^<>]*>")
_DRAWING_LANGUAGE = re.compile(r'(<a:\w+Pr\b[^<>]*?\slang=")([\w-]+)')
_WORD_DIRECTION = re.compile(r'<w:(?:bidi|bidiVisual|rtl)(?: w:val="\w+")?\s*/>')
_DRAWING_PARAGRAPH = re.compile(r"<a:(?:pPr|lvl\dpPr)\b[^<>]*>")
_SHEET_VIEW = re.compile(r"<(?:\w+:)?sheetView\b[^<>]*>")
# Word refuses properties that are out of the schema's order, so each has those that follow it.
_LATER = {
    ("p", "bidi"): """adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents
        suppressOverlap jc textDirection textAlignment textboxTightWrap outlineLvl divId cnfStyle
        rPr sectPr pPrChange""",
    ("r", "rtl"): "cs em lang eastAsianLayout specVanish oMath rPrChange",
    ("tbl", "bidiVisual"): """tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing tblInd
        tblBorders shd tblLayout tblCellMar tblLook tblCaption tblDescription tblPrChange""",
    ("sectPr", "bidi"): "rtlGutter docGrid printerSettings sectPrChange",
}


def in_target_language(name: str, part: str, job: Job) -> str:
    source, target = script_of(job.source), script_of(job.target)
    # Or a spelling checker would underline every word.
    part = _WORD_LANGUAGE.sub(lambda tag: _with_language(tag[0], job), part)
    part = _DRAWING_LANGUAGE.sub(
        lambda old: old[1] + _tag(job) if is_language(old[2], job.source) else old[0], part
    )
    if target.slot == "complex":
        part = re.sub(r"<w:rPr>.*?</w:rPr>", _with_complex_looks, part, flags=re.DOTALL)
    if source.is_right_to_left == target.is_right_to_left:
        return part
    part = _WORD_DIRECTION.sub("", part)
    if target.is_right_to_left and "<w:p" in part:
        part = _from_the_right(XmlEditor(part, f"{job.path}, {name}"))
    is_on = str(int(target.is_right_to_left))
    part = _SHEET_VIEW.sub(lambda tag: with_attribute(tag[0], "rightToLeft", is_on), part)
    part = re.sub(r"<a:tblPr\b[^<>]*>", lambda tag: with_attribute(tag[0], "rtl", is_on), part)
    part = re.sub(r"<a:p>(?!\s*<a:pPr)", "<a:p><a:pPr/>", part)
    return _DRAWING_PARAGRAPH.sub(lambda tag: _mirrored(with_attribute(tag[0], "rtl", is_on)), part)


def _tag(job: Job) -> str:
    """Office chooses the fonts of other scripts than the Western ones by the region."""
    script = script_of(job.target)
    return job.target if script.slot == "western" else f"{script.language}-{script.region}"


def _with_language(tag: str, job: Job) -> str:
    slots = dict(re.findall(r'([\w:]+)="([^"]*)"', tag))
    ours, theirs = (_SLOTS[script_of(each).slot] for each in (job.source, job.target))
    is_ours = is_language(slots[ours], job.source) if slots.get(ours) else theirs in slots
    return with_attribute(tag, theirs, _tag(job)) if is_ours else tag


def _with_complex_looks(found: re.Match[str]) -> str:
    """Word shows a complex script in bold, in italics or in a size only by its own properties."""
    return re.sub(
        r"<w:(b|i|sz)(?![^\s/])([^<>]*)/>",
        lambda own: own[0] + f"<w:{own[1]}Cs{own[2]}/>" * (f"<w:{own[1]}Cs" not in found[0]),
        found[0],
    )


def _mirrored(tag: str) -> str:
    """A drawing's left and right, unlike Word's, do not turn with its direction."""
    return re.sub(r'(?<= algn=")[lr](?=")', lambda side: "l" if side[0] == "r" else "r", tag)


def _from_the_right(xml: XmlEditor) -> str:
    for (holder, name), later in _LATER.items():
        for element in xml.root.iter(f"{{*}}{holder}"):
            if element.prefix == "w" and not (holder == "r" and _is_left_to_right(element)):
                _switch_on(xml, element, f"<w:{name}/>", later.split())
    return str(xml)


def _is_left_to_right(run: Element) -> bool:
    text = "".join(each.text or "" for each in run.iterfind("{*}t"))
    return not text or (any(map(str.isalpha, text)) and not RIGHT_TO_LEFT_LETTER.search(text))


def _switch_on(xml: XmlEditor, element: Element, switch: str, later: list[str]) -> None:
    name = name_of(element)
    properties = element if name == "sectPr" else element.find(f"{{*}}{name}Pr")
    if properties is None:
        properties, later = element, [name_of(child) for child in element[:1]]
        switch = f"<w:{name}Pr>{switch}</w:{name}Pr>"
    _, _, end, after = xml.places[properties]
    children = properties.iterchildren("{*}*")
    following = (c for c in children if name_of(c) in later or c.prefix == "w14")
    if end == after:
        xml.set_content(properties, switch)
    else:
        at = next((xml.places[child].start for child in following), end)
        xml.replace(at, at, switch)
