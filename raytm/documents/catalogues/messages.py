"""One message on its way through a job: read by its syntax, and written only if it still parses."""

from dataclasses import replace
from typing import Unpack

from raytm.checks.codes import QUOTED_TAG, with_fault
from raytm.documents.catalogues.data import is_date_pattern
from raytm.documents.catalogues.syntaxes import DATA, Syntax
from raytm.documents.found import Details
from raytm.documents.job import Job, Translated
from raytm.segments.results import Flag
from raytm.segments.segment import Segment
from raytm.segments.units import Unit


def translate_message(
    job: Job, original: Segment, syntax: Syntax, **details: Unpack[Details]
) -> Translated:
    """The result has the `original` itself if that stays as it is."""
    segment = syntax.read(original)
    job.data += [details["id"]] * (syntax is DATA)
    done = job.translate(segment, **details | {"message": True})
    if done.segment is segment:
        return done._replace(segment=original)
    id, (source, shown) = next(reversed(job.results.items()))
    new = syntax.write(done.segment)
    new = new if original.codes else Segment(new.markup())
    if not shown.origin and (mended := syntax.mend(new.text, original.text)) != new.text:
        new, flags = Segment(mended), [flag for flag in shown.flags if flag != QUOTED_TAG]
        shown = replace(shown, text=syntax.mend(shown.text, original.text), flags=flags)
    fault = syntax.fault([original.text] * (2 if details.get("numbers") else 1), new.text)
    if fault and shown.origin:
        # What a person wrote is theirs to mend.
        shown = replace(shown, flags=with_fault(shown.flags, fault))
    elif fault:
        flag = Flag("placeholder", f"stays untranslated, as the engine's text {fault}: {new.text}")
        new, shown = original, replace(shown, text=source, terms=[], flags=[flag], matches=[])
    job.results[id] = source, shown
    return Translated(new, shown.flags, done.is_final and not fault)


def translate_unit(job: Job, unit: Unit, syntax: Syntax, **details: Unpack[Details]) -> Translated:
    """Translate a unit of a bilingual file."""
    details |= {"id": unit.id, "context": unit.context, "notes": unit.notes, "limit": unit.limit}
    details["earlier"] = unit.earlier
    syntax = DATA if is_date_pattern(unit.source.text) else syntax
    return translate_message(job, unit.source, syntax, **details)
