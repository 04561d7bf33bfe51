"""Near matches in an XLIFF file that is filled in place, where a translator's tool shows them."""

from collections.abc import Sequence

from raytm.documents.reviewing.codes import for_xml
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.elements import Element
from raytm.formats.xliff import AUTHOR, XliffSegment
from raytm.segments.results import NearMatch

_MODULE = "urn:oasis:names:tc:xliff:matches:2.0"


def alternatives(xml: XmlEditor, segment: XliffSegment, matches: Sequence[NearMatch]) -> str:
    """Version 1.2's elements. They take the place of raytm's earlier ones for the segment."""
    p, mid = xml.prefix(segment.unit), None if segment.source is None else segment.source.get("mid")
    _drop_own(xml, segment.unit.findall("{*}alt-trans"), "mid", mid)
    place = f' mid="{_quoted(mid)}"' if mid else ""
    return "".join(
        f'<{p}alt-trans{place} match-quality="{each.score}%" origin="{AUTHOR}" '
        f'extradata="{each.use}">{_sides(each, p)}</{p}alt-trans>'
        for each in matches
    )


def candidates(
    xml: XmlEditor, unit: Element, found: Sequence[tuple[XliffSegment, Sequence[NearMatch]]]
) -> str:
    """Version 2's module. A unit may have only one, so one that is there is added to instead."""
    module, written = unit.find(f"{{{_MODULE}}}matches"), ""
    m = "mtc:" if module is None else xml.prefix(module)
    for segment, matches in found:
        if matches and (id := _named(xml, segment)):
            _drop_own(xml, [] if module is None else module.findall("{*}match"), "ref", f"#{id}")
            written += "".join(
                f'<{m}match ref="#{_quoted(id)}" similarity="{each.score}" origin="{AUTHOR}" '
                f'type="tm" subType="{AUTHOR}:{each.use}">'
                f"{_sides(each, xml.prefix(unit))}</{m}match>"
                for each in matches
            )
    if module is None:
        return written and f'<mtc:matches xmlns:mtc="{_MODULE}">{written}</mtc:matches>'
    if written:
        xml.set_content(module, xml.content(module) + written)
    return ""


def _named(xml: XmlEditor, segment: XliffSegment) -> str | None:
    """A match refers to its segment's id, which is optional. raytm's name for it must stay."""
    assert segment.status is not None
    if own := segment.status.get("id"):
        return own
    id = AUTHOR if segment.is_whole else segment.id.rpartition("#")[2]
    if any(each.get("id") == id for each in segment.unit.iterdescendants("{*}*")):
        return None
    xml.set_attribute(segment.status, "id", id)
    return id


def _drop_own(xml: XmlEditor, matches: Sequence[Element], name: str, value: str | None) -> None:
    for each in matches:
        if each.get("origin") == AUTHOR and each.get(name) == value:
            xml.replace(xml.places[each].start, xml.places[each].end, "")


def _sides(match: NearMatch, p: str) -> str:
    source, target = (escape_text(for_xml(text)) for text in (match.source, match.target))
    return f"<{p}source>{source}</{p}source><{p}target>{target}</{p}target>"


def _quoted(value: str) -> str:
    return escape_text(value).replace('"', "&quot;")
