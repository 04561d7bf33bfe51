"""Apple's .stringsdict files, which hold plurals and the variants for devices and widths."""

from lxml import etree

from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.nodes import Catalogue, Form, Node, syntax_error
from raytm.documents.catalogues.syntaxes import PRINTF
from raytm.documents.job import Job
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element
from raytm.languages.cldr import CATEGORIES
from raytm.segments.segment import Segment

_SETTINGS = "NSStringFormatSpecTypeKey", "NSStringFormatValueTypeKey"


def _read_stringsdict(text: str, job: Job) -> Catalogue:
    xml = XmlEditor(text, job.path)
    if xml.root.tag != "plist" or (root := xml.root.find("dict")) is None:
        remedy = "Name its format with --format."
        raise syntax_error(job, text, xml.places[xml.root].start, "a property list", remedy)
    return Catalogue(_entries(xml, root, "", job), lambda _, new: escape_text(new.text))


def _entries(xml: XmlEditor, holder: Element, note: str, job: Job) -> list[Node]:
    nodes, elements = list[Node](), holder.iterchildren(etree.Element)
    for key in elements:
        if key.tag != "key" or (value := next(elements, None)) is None:
            remedy = "Give each <key> one value."
            raise syntax_error(job, xml.original, xml.places[key].start, "a pair", remedy)
        node = Node(key.text or "", xml.places[key].start, xml.places[value].end, note=note)
        if (before := key.getprevious()) is not None and before.tag is etree.Comment:
            node.note = before.text or ""
        if value.tag == "dict":
            node.children = _entries(xml, value, node.note, job)
            if any(each.text == "NSStringPluralRuleType" for each in value.iterfind("string")):
                node.kind = "plural"
                for child in node.children:
                    child.form = Form(child.key) if child.text and child.key in CATEGORIES else None
        elif value.tag == "string" and node.key not in _SETTINGS:
            node.value, node.syntax = xml.value(value), PRINTF
            node.text = Segment("".join(value.xpath("text()")))
        nodes.append(node)
    return nodes


translate_stringsdict = CatalogueFormat(_read_stringsdict)
