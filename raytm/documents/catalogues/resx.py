"""The resources of .NET."""

import re

from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.nodes import Catalogue, Node, syntax_error
from raytm.documents.catalogues.syntaxes import DOTNET, first_that_parses
from raytm.documents.editing import line_end
from raytm.documents.job import Job
from raytm.documents.xml import XmlEditor, escape_text
from raytm.segments.segment import Segment

_LOCKED = re.compile(r"\{Locked\}|@Invariant", re.IGNORECASE)
# The designer of Windows Forms keeps names and keys as strings too.
_DESIGNERS = re.compile(r">>|.*\.(?:Name|ImageKey|Mask|Tag|Format|CustomFormat|FieldName)\Z")


def _read_resx(text: str, job: Job) -> Catalogue:
    xml, nodes = XmlEditor(text, job.path), list[Node]()
    if xml.root.tag != "root":
        remedy = "Name its format with --format."
        raise syntax_error(job, text, xml.places[xml.root].start, "a .resx file", remedy)
    is_form = xml.root.find("data[@name='>>$this.Name']") is not None
    # The headers are members too, so that a first string has a place in a file without any.
    for element in xml.root.iterchildren("data", "resheader"):
        name, value = element.get("name", ""), element.find("value")
        key = name if element.tag == "data" else f"{element.tag}/{name}"
        nodes.append(node := Node(key, xml.places[element].start, xml.places[element].end))
        node.note, kind = element.findtext("comment") or "", element.get("type", "System.String")
        is_text = element.tag == "data" and kind.partition(",")[0] == "System.String"
        is_kept = element.get("mimetype") or _LOCKED.search(node.note)
        if value is None or not is_text or is_kept or (is_form and _DESIGNERS.match(name)):
            node.is_optional = True
            continue
        node.value, node.text = xml.value(value), Segment("".join(value.xpath("text()")))
        node.syntax, node.printf = first_that_parses(node.text.text, DOTNET), False
    newline = line_end(text)
    return Catalogue(nodes, lambda _, new: escape_text(new.text).replace("\n", newline))


translate_resx = CatalogueFormat(_read_resx)
