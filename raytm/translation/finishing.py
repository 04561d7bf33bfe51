"""From each sentence's best attempt to its finished form: capitals, codes, terms and flags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp
from typing import NamedTuple

from raytm.checks.assess import assess
from raytm.checks.source import Source
from raytm.engines.engine import Engine
from raytm.glossary.entries import Found
from raytm.glossary.matching import find_forms
from raytm.languages.forms import is_verb
from raytm.languages.language import Language
from raytm.segments.results import Flag, Term, TokenUsage
from raytm.segments.segment import Segment
from raytm.translation.capitals import in_capitals
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.typesetting import set_capitals

_CLAUSE_WORDS = 12
_UNLIKELY_COST = 15.0
"""The log-probability that a sentence may lose for each term that is forced into it."""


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


def finish(
    engine: Engine, drafts: Sequence[Draft], languages: tuple[Language, Language]
) -> list[Finished]:
    """The flags are those of the text as it is delivered, against the source as it was given."""
    attempts, abilities = [draft.best for draft in drafts if draft.best], engine.abilities
    written = [Placed(best.segment, []) for best in attempts]
    if not abilities.markup:
        cased = [_with_capitals(*each, languages[1]) for each in zip(drafts, attempts, strict=True)]
        written = with_codes(engine, [draft.source for draft in drafts], cased)
    finished = []
    for draft, best, (segment, doubts) in zip(drafts, attempts, written, strict=True):
        verdict = assess(
            draft.given,
            segment,
            languages,
            forced=best.forced,
            is_translation=abilities.translating,
        )
        notes = *best.notes, *doubts, *_unlikely(draft, best, languages[1])
        flags, candidate = replace(best, verdict=verdict, notes=notes).flags, best.candidate
        confidence = None if candidate.score is None else exp(candidate.score / candidate.subwords)
        finished.append(Finished(segment, verdict.terms, flags, confidence, usage=draft.usage))
    return finished


def _unlikely(draft: Draft, best: Attempt, language: Language) -> Iterator[Flag]:
    forced = [draft.source.constraints[at] for at in sorted(best.forced) if best.placing.places[at]]
    forced = [each for each in forced if each.kind == "term"]
    for each in forced:
        # A model copies such a word without a doubt, so its score would not tell.
        if each.is_verb and is_verb(each.targets[0], language) is False:
            written = draft.source.text[each.start : each.end]
            yield Flag("unlikely", f"{written} is a verb here, and {each.targets[0]} is none")
    # With no target to put in its place, a model avoids a word by writing any other.
    replaced = [each.entry.forbidden for each in draft.source.constraints if each.targets]
    for word in draft.first.placing.forbidden if draft.first else ():
        is_replaced = any(find_forms(forms, word, language) for forms in replaced if forms)
        if not is_replaced and word not in best.placing.forbidden:
            yield Flag("unlikely", f"the model chose its own way around the forbidden {word}")
    for index in best.forced:
        each, place = draft.source.constraints[index], best.placing.places[index]
        ends = place and not language.words(best.segment.text[place.end :])
        follow = len(draft.source.text[each.end :].split())
        if (
            ends
            and each in forced
            and follow > _CLAUSE_WORDS
            and not is_verb(each.targets[0], language)
        ):
            yield Flag("unlikely", f"{each.targets[0]} ends the sentence, far from its place")
    before, after = draft.first and draft.first.candidate.score, best.candidate.score
    if forced and before and after and before - after > _UNLIKELY_COST * len(forced):
        targets = ", ".join(each.targets[0] for each in forced)
        yield Flag("unlikely", f"the model finds the sentence very unlikely with {targets} in it")


def _with_capitals(draft: Draft, attempt: Attempt, language: Language) -> Plain:
    text, places = set_capitals(
        attempt.segment.text, draft.source, attempt.placing.places, language
    )
    if draft.source.text != draft.given.text:
        text, places = in_capitals(text, draft.source, places, draft.given.text)
    return Plain(text, places)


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
