"""From the check of a segment's translation to what the user is told about it."""

from collections.abc import Iterator

from raytm.checking.check import CheckResult
from raytm.checking.results import Flag, Status, Term
from raytm.checking.segments import Segment


def report_terms(
    source: Segment, text: str, result: CheckResult, first: CheckResult | None
) -> list[Term]:
    """The terms, with offsets into the source's text. `first` checked the text before repair."""
    terms = []
    for index, (each, place) in enumerate(zip(source.constraints, result.places, strict=True)):
        if each.kind == "term" and each.targets:
            status: Status = "missed"
            if place and first and first.places[index]:
                status = "inflected" if place.inflected else "exact"
            elif place:
                status = "forced"
            words = text[place.start : place.end] if place else None
            targets = [*each.entry.targets]
            terms.append(Term(each.entry.source, targets, each.start, each.end, status, words))
    return terms


def constraint_flags(source: Segment, result: CheckResult) -> Iterator[Flag]:
    for each, place in zip(source.constraints, result.places, strict=True):
        if place or not each.targets:
            continue
        if each.kind == "term":
            yield Flag("term", f"missed the term {each.entry.source} → {each.targets[0]}")
        else:
            yield Flag("placeholder", f"lost or misplaced {each.entry.source}")
    yield from (Flag("forbidden", f"has the forbidden target {each}") for each in result.forbidden)
    yield from (Flag("placeholder", f"has a stray {each}") for each in result.stray)
