"""The translations that a PO or XLIFF file has already, so that it can be updated."""

from raytm.documents.job import Job
from raytm.documents.members import Member
from raytm.documents.xliff import read_segment
from raytm.documents.xml import XmlEditor
from raytm.formats.inline import plain_text
from raytm.formats.po import Catalogue, plural_forms
from raytm.formats.xliff import languages_of, segments_by_unit
from raytm.segments.segment import Segment


def read_po(text: str, job: Job) -> str:
    catalogue = Catalogue(text, job.path)
    declared = plural_forms(catalogue.fields.get("Plural-Forms", ""))
    has_translations = any(entry.is_translated for entry in catalogue.entries)
    job.is_other_target(catalogue.language((job.source, job.target)), has_translations)
    for entry in catalogue.entries:
        context, singular, plural = entry.key
        id, state = job.identify(f"entry {context}|{singular}"), catalogue.state(entry)
        is_stale = entry.is_translated and state == "untranslated"
        span = entry.comments_span[0], entry.translations_span[1]
        job.members.append(Member(id, None, *span, source=plural, is_stale=is_stale))
        for unit, _ in catalogue.units(entry, declared or [()] * len(entry.translations)):
            target = unit.target or Segment("")
            pair = (unit.source.text, target.text) if state == "reviewed" else unit.earlier
            job.translate(target, id=unit.id, message=True, member=id, state=state, earlier=pair)
    return text


def read_xliff(text: str, job: Job) -> str:
    xml = XmlEditor(text, job.path)
    files = dict[object, str]()
    for unit, segments in segments_by_unit(xml.root.iter("{*}trans-unit", "{*}unit")):
        file = next(unit.iterancestors("{*}file"), xml.root)
        if file not in files:
            # As with the ids of units, the first file is the same whatever it is called.
            name = file.get("original") or file.get("id") if files else ""
            files[file] = job.identify(f"file {name}")
            job.members.append(
                Member(files[file], None, xml.places[file].start, xml.places[file].end, True)
            )
        if not segments:
            continue
        id = job.identify(
            f"unit {segments[0].id if segments[0].is_whole else segments[0].id.rpartition('#')[0]}"
        )
        is_stale = any(s.state == "untranslated" and plain_text(s.target).strip() for s in segments)
        source = "".join(plain_text(each.source) for each in segments)
        span = xml.places[unit].start, xml.places[unit].end
        job.members.append(Member(id, files[file], *span, source=source, is_stale=is_stale))
        for each in segments:
            target = Segment("") if each.target is None else read_segment(xml, each.target)
            if each.state in ("draft", "reviewed") and target.text.strip():
                job.is_other_target(languages_of(unit)[1] or None, True)
            state, texts = each.state, (plain_text(each.source), plain_text(each.target))
            pair = texts if state == "reviewed" else None
            job.translate(target, id=each.id, message=True, member=id, state=state, earlier=pair)
    return text
