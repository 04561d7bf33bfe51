"""Checking decoded text against its constraints."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from raytm.checking.constraints import Constraint
from raytm.checking.placeholders import find_placeholders
from raytm.glossary.entries import Found
from raytm.glossary.matching import find_forms, find_targets
from raytm.languages.language import Language

_CLAIMED = "\ufffc"


@dataclass(frozen=True)
class CheckResult:
    places: list[Found | None]
    """Where each constraint is met. No two share a character."""
    unwanted: list[str]
    """Forbidden targets, and placeholders beyond the source's, as the text writes them."""
    faults: int


def check(text: str, constraints: Sequence[Constraint], language: Language) -> CheckResult:
    claims, rest = _claim_placeholders(text, constraints), text
    for place in claims.values():
        rest = _blank(rest, place.start, place.end)
    claims |= _claim_terms(rest, constraints, language)
    places = [claims.get(index) for index in range(len(constraints))]

    def is_free(start: int, end: int) -> bool:
        return not any(place.start <= start and end <= place.end for place in claims.values())

    unwanted = [(p.start, p.end) for p in find_placeholders(text) if is_free(p.start, p.end)]
    for entry in {constraint.entry for constraint in constraints if constraint.entry.forbidden}:
        used = find_forms(entry.forbidden, text, language, inflected=entry.match != "exact")
        unwanted += [(found.start, found.end) for found in used if is_free(found.start, found.end)]
    missed = sum(bool(c.targets) and not p for c, p in zip(constraints, places, strict=True))
    spellings = [text[start:end] for start, end in sorted(set(unwanted))]
    return CheckResult(places, spellings, missed + len(spellings))


def _claim_placeholders(text: str, constraints: Sequence[Constraint]) -> dict[int, Found]:
    claims, free, reached = {}, find_placeholders(text), Counter[str]()
    for index, constraint in enumerate(constraints):
        written, kind = constraint.entry.source, constraint.kind
        fitting = (p for p in free if text[p.start : p.end] == written and p.start >= reached[kind])
        if kind != "term" and (found := next(fitting, None)):
            free.remove(found)
            claims[index] = Found(written, found.start, found.end, inflected=False)
            reached[kind] = found.end if constraint.ordered else 0
    return claims


def _claim_terms(
    text: str, constraints: Sequence[Constraint], language: Language
) -> dict[int, Found]:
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
    return best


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
