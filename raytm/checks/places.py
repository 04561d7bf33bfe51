"""Where a translation has the terms and placeholders of its source, and what it must not have."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from raytm.checks.codes import claim_placeholders, codes_in
from raytm.checks.source import Constraint, Source
from raytm.glossary.assignment import assign_places, nearest_first
from raytm.glossary.entries import Entry, Found
from raytm.glossary.matching import find_forms, find_targets
from raytm.glossary.trie import inflects
from raytm.languages.forms import near_match
from raytm.languages.language import Language
from raytm.segments.markup import is_identifier
from raytm.segments.segment import Span, blanked

_CLAIMED = "\ufffc"


@dataclass(frozen=True)
class Placing:
    places: list[Found | None]
    """Where each constraint is met. No two share a character."""
    forbidden: list[str]
    """Forbidden targets, as the text writes them."""
    stray: list[str]
    """Placeholders and tags that the source does not have, or has less often."""
    missed: list[int]
    """The numbers of the required constraints that nothing in the text could be a form of."""
    near: dict[int, str]
    """For a constraint that is not met, words that only a reader could tell from a form of it."""

    @property
    def unwanted(self) -> list[str]:
        return self.forbidden + self.stray

    @property
    def violations(self) -> int:
        """How many things a search under the constraints should mend."""
        return len(self.missed) + len(self.unwanted)


def find_places(text: str, source: Source, language: Language) -> Placing:
    """Look for the source's constraints in the plain text of a translation."""
    constraints, codes = source.constraints, codes_in(text)
    claims = claim_placeholders(text, source, codes)
    rest = blanked(text, _spans(claims.values()), _CLAIMED)
    claims |= _claim_terms(rest, source, language)
    places = [claims.get(index) for index in range(len(constraints))]

    def unclaimed(candidates: Sequence[Found]) -> list[str]:
        if not candidates:
            return []
        reach = {at: end for start, end in _spans(claims.values()) for at in range(start, end)}
        spans = sorted(set(_spans(candidates)))
        return [text[start:end] for start, end in spans if reach.get(start, start) < end]

    used = [
        found
        for entry in {each.entry for each in constraints if each.entry.forbidden}
        for found in find_forms(entry.forbidden, text, language, inflected=entry.match != "exact")
    ]
    used += find_forms(source.blacklist, text, language) if source.blacklist else []
    # What is plain text in the source, as a literal <b> is, may be plain text here.
    held = Counter(each.entry.source for each in constraints if each.kind != "term")
    stray = [code for code in unclaimed(codes) if source.text.count(code) <= held[code]]
    # A translator may give an example's file or variable a name of their own.
    stray = [code for code in stray if not is_identifier(code)]
    missed = [at for at, each in enumerate(constraints) if each.is_required and not places[at]]
    near = {} if language.has_morphology else _near(rest, missed, constraints, claims, language)
    return Placing(places, unclaimed(used), stray, [at for at in missed if at not in near], near)


def _spans(places: Iterable[Found]) -> list[Span]:
    return [(place.start, place.end) for place in places]


def _claim_terms(text: str, source: Source, language: Language) -> dict[int, Found]:
    """Of a term's places, each occurrence prefers the one that is as far along as it is."""
    same: dict[tuple[Entry, tuple[str, ...]], list[int]] = {}
    for index, each in enumerate(source.constraints):
        if each.kind == "term" and each.targets:
            same.setdefault((each.entry, each.targets), []).append(index)
    options: dict[int, list[Found]] = {}
    scale = len(text) / max(1, len(source.text))
    for indices in same.values():
        places = _places(text, source.constraints[indices[0]], language)
        expected = [source.constraints[index].start * scale for index in indices]
        options.update(nearest_first(dict(zip(indices, expected, strict=True)), places))
    assigned = assign_places([*options.values()], rearrange=True)
    return {index: place for index, place in zip(options, assigned, strict=True) if place}


def _near(
    text: str,
    missed: Sequence[int],
    constraints: Sequence[Constraint],
    claims: dict[int, Found],
    language: Language,
) -> dict[int, str]:
    near, hopeless = dict[int, str](), set[tuple[str, ...]]()
    text = blanked(text, _spans(claims.values()), _CLAIMED) if missed else text
    for index in missed:
        term = constraints[index]
        if term.kind == "term" and inflects(term.entry) and term.targets not in hopeless:
            spans = (near_match(each, text, language) for each in term.targets)
            if span := next(filter(None, spans), None):
                near[index], text = text[span[0] : span[1]], blanked(text, [span], _CLAIMED)
            else:
                hopeless.add(term.targets)
    return near


def _places(text: str, constraint: Constraint, language: Language) -> list[Found]:
    """Where the text has one of a term's targets, from left to right."""
    entry = constraint.entry
    # A heading's capitals may have changed a target that is otherwise copied exactly.
    entry = replace(entry, source=constraint.targets[0]) if entry.verbatim else entry
    places = find_targets(replace(entry, targets=constraint.targets), text, language)
    banned = {form.casefold() for form in entry.forbidden}
    return [p for p in places if not (p.inflected and text[p.start : p.end].casefold() in banned)]
