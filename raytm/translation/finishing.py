"""From each sentence's best attempt to its finished form: capitals, codes, terms and flags."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from raytm.checking.check import compare_codes
from raytm.checking.reporting import constraint_flags, report_terms
from raytm.checking.results import Flag, Term
from raytm.checking.segments import Segment
from raytm.checking.typesetting import set_capitals
from raytm.engines.engine import Engine
from raytm.translation.repair import Attempt, Draft


@dataclass(frozen=True)
class Finished:
    segment: Segment
    terms: list[Term]
    """With offsets into the source segment's text."""
    flags: list[Flag]


def finish(engine: Engine, drafts: Sequence[Draft]) -> list[Finished]:
    sources, attempts = [d.source for d in drafts], [d.best for d in drafts if d.best]
    if engine.abilities.markup:
        attempts = [
            replace(best, flags=(*compare_codes(source, best.segment), *best.flags))
            for source, best in zip(sources, attempts, strict=True)
        ]
    else:
        attempts = _with_codes(engine, sources, list(map(_with_capitals, sources, attempts)))
    finished = []
    for draft, best in zip(drafts, attempts, strict=True):
        first = draft.first.result if draft.first else None
        terms = report_terms(draft.source, best.segment.text, best.result, first)
        flags = [*constraint_flags(draft.source, best.result), *best.flags]
        finished.append(Finished(best.segment, terms, flags))
    return finished


def _with_capitals(source: Segment, attempt: Attempt) -> Attempt:
    text, places = set_capitals(attempt.segment.text, source, attempt.result.places)
    return Attempt(Segment(text), replace(attempt.result, places=places), attempt.flags)


def _with_codes(engine: Engine, sources: list[Segment], attempts: list[Attempt]) -> list[Attempt]:
    if not any(source.codes for source in sources):
        return attempts
    # These import NumPy, which plain text can start without.
    from raytm.checking.alignment import sharpen, split_words
    from raytm.checking.placement import needs_alignment, place_codes

    words = {
        at: split_words(source, best.segment.text, best.result.places)
        for at, (source, best) in enumerate(zip(sources, attempts, strict=True))
        if needs_alignment(source) and best.segment.text.strip() not in ("", source.text)
    }
    weights = dict(zip(words, engine.align([*words.values()]) if words else [], strict=True))
    placed = []
    for at, (source, best) in enumerate(zip(sources, attempts, strict=True)):
        places, alignment = best.result.places, None
        if at in words:
            alignment = *words[at], sharpen(weights[at], words[at], source, places)
        segment, flags = place_codes(source, best.segment.text, places, alignment)
        placed.append(Attempt(segment, best.result, (*best.flags, *flags)))
    return placed
