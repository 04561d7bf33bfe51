"""From each sentence's best attempt to its finished form: capitals, codes, terms and flags."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp
from typing import NamedTuple

from raytm.checks.assess import assess
from raytm.checks.source import Source
from raytm.engines.engine import Engine
from raytm.engines.request import Request
from raytm.glossary.entries import Found
from raytm.languages.language import Language
from raytm.segments.results import Flag, NearMatch, Term, TokenUsage, UnappliedTerm
from raytm.segments.segment import Segment
from raytm.translation.capitals import in_capitals, was_in_capitals
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.typesetting import set_capitals, set_no_break_spaces


class Plain(NamedTuple):
    """A translation without its codes, and each constraint's place in it."""

    text: str
    places: Sequence[Found | None]


class Placed(NamedTuple):
    """A translation with its codes, and a flag for each code whose place is in doubt."""

    segment: Segment
    doubts: list[Flag]


@dataclass(frozen=True)
class Finished:
    segment: Segment
    terms: list[Term]
    """With offsets into the source segment's text."""
    flags: list[Flag]
    confidence: float | None
    from_memory: bool = False
    usage: TokenUsage | None = None
    unapplied: Sequence[UnappliedTerm] = ()
    """The terms that the engine's own words showed not to apply."""
    matches: Sequence[NearMatch] = ()


def finish(
    engine: Engine, drafts: Sequence[Draft], languages: tuple[Language, Language]
) -> list[Finished]:
    """The flags are those of the text as it is delivered, against the source as it was given."""
    attempts, abilities = [draft.best for draft in drafts if draft.best], engine.abilities
    written = [Placed(best.segment, []) for best in attempts]
    if not abilities.markup:
        cased = [_typeset(*each, languages[1]) for each in zip(drafts, attempts, strict=True)]
        written = with_codes(engine, [draft.source for draft in drafts], cased)
    finished = []
    for draft, best, (segment, doubts) in zip(drafts, attempts, written, strict=True):
        is_as_assessed = segment == best.segment and draft.given == draft.source
        verdict = best.verdict
        if not is_as_assessed or draft.missed or best.forced or draft.given.codes:
            verdict = assess(
                draft.given,
                segment,
                languages,
                forced=best.forced,
                is_translation=abilities.translating,
            )
        notes = *best.notes, *doubts
        flags, candidate = replace(best, verdict=verdict, notes=notes).flags, best.candidate
        confidence = None if candidate.score is None else exp(candidate.score / candidate.subwords)
        finished.append(
            Finished(
                segment,
                verdict.terms,
                flags,
                confidence,
                False,
                draft.usage,
                draft.unapplied,
                matches_of(draft),
            )
        )
    return finished


def matches_of(draft: Draft) -> list[NearMatch]:
    if not (match := draft.given.match):
        return []
    is_example = draft.match_use == "unused" and isinstance(draft.given, Request)
    use = "example" if is_example else draft.match_use
    return [NearMatch(match.source.text, match.target, match.score, use)]


def _typeset(draft: Draft, attempt: Attempt, language: Language) -> Plain:
    text, places = set_capitals(
        attempt.segment.text, draft.source, attempt.placing.places, language
    )
    if was_in_capitals(draft.given.text, draft.source.text):
        text, places = in_capitals(text, draft.source, places, draft.given.text)
    return Plain(set_no_break_spaces(text, draft.given.text), places)


def with_codes(engine: Engine, sources: Sequence[Source], texts: Sequence[Plain]) -> list[Placed]:
    if not any(source.codes for source in sources):
        return [Placed(Segment(text), []) for text, _ in texts]
    # These import NumPy, which plain text can start without.
    from raytm.translation.alignment import sharpen, split_words
    from raytm.translation.placement import needs_alignment, place_codes

    words = {
        at: split_words(source, text, places)
        for at, (source, (text, places)) in enumerate(zip(sources, texts, strict=True))
        if needs_alignment(source) and text.strip() not in ("", source.text)
    }
    weights = dict(zip(words, engine.align([*words.values()]) if words else [], strict=True))
    placed = []
    for at, (source, (text, places)) in enumerate(zip(sources, texts, strict=True)):
        alignment = None
        if at in words:
            alignment = *words[at], sharpen(weights[at], words[at], source, places)
        placed.append(Placed(*place_codes(source, text, places, alignment)))
    return placed
