"""Checking decoded text against its constraints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from raytm.glossary.entries import Found
from raytm.glossary.matching import find_forms, find_targets
from raytm.text.language import Language
from raytm.text.placeholders import find_placeholders
from raytm.translation.constraints import Constraint

_CLAIMED = "\ufffc"


@dataclass(frozen=True)
class Verdict:
    places: list[Found | None]
    """Where each constraint is met. No two share a character."""
    unwanted: list[str]
    """Forbidden targets, and placeholders beyond the source's, as the text writes them."""
    faults: int


def check(text: str, constraints: Sequence[Constraint], language: Language) -> Verdict:
    places = _claim(text, constraints, language)
    claimed = [place for place in places if place]

    def is_free(start: int, end: int) -> bool:
        return not any(place.start <= start and end <= place.end for place in claimed)

    unwanted = [(p.start, p.end) for p in find_placeholders(text) if is_free(p.start, p.end)]
    for constraint in constraints:
        if entry := constraint.entry.forbidden and constraint.entry:
            inflected = entry.match != "exact"
            for found in find_forms(entry.forbidden, text, language, inflected=inflected):
                if is_free(found.start, found.end):
                    unwanted.append((found.start, found.end))
    missed = sum(bool(c.targets) and not p for c, p in zip(constraints, places, strict=True))
    spellings = [text[start:end] for start, end in sorted(set(unwanted))]
    return Verdict(places, spellings, missed + len(spellings))


def _claim(text: str, constraints: Sequence[Constraint], language: Language) -> list[Found | None]:
    places: list[Found | None] = [None] * len(constraints)
    placeholders, after = find_placeholders(text), dict.fromkeys(("markup", "positional"), 0)
    for index, constraint in enumerate(constraints):
        if constraint.kind != "term":
            written = constraint.entry.source
            for found in placeholders:
                if text[found.start : found.end] == written and found.start >= after.get(
                    found.kind, 0
                ):
                    places[index] = Found(written, found.start, found.end, inflected=False)
                    text = _blank(text, found.start, found.end)
                    if constraint.ordered:
                        after[found.kind] = found.end
                    break
    # The longest goes first, or "fièvre" would claim the start of "fièvre jaune".
    terms = [index for index, c in enumerate(constraints) if c.kind == "term" and c.targets]
    terms.sort(key=lambda index: -max(map(len, constraints[index].targets)))
    best: dict[int, Found] = {}
    for _ in terms:
        claims, rest = {}, text
        for index in terms:
            if place := _find(rest, constraints[index], language):
                claims[index], rest = place, _blank(rest, place.start, place.end)
        best = max(best, claims, key=len)
        # A term may have lost its only place to one that had a choice: let it choose first.
        robbed = [i for i in terms if i not in claims and _find(text, constraints[i], language)]
        if not robbed:
            break
        terms.sort(key=lambda index: index != robbed[0])
    return [best.get(index, place) for index, place in enumerate(places)]


def _find(text: str, constraint: Constraint, language: Language) -> Found | None:
    entry = constraint.entry
    # A heading's capitals may have changed a target that is otherwise copied exactly.
    entry = replace(entry, source=constraint.targets[0]) if entry.verbatim else entry
    places = find_targets(replace(entry, targets=constraint.targets), text, language)
    banned = {form.casefold() for form in entry.forbidden}
    allowed = (
        p for p in places if not (p.inflected and text[p.start : p.end].casefold() in banned)
    )
    return min(allowed, key=lambda p: (p.inflected, text[p.start : p.end] != p.form), default=None)


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + _CLAIMED * (end - start) + text[end:]
