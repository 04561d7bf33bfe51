"""From a checked translation of a segment to what the user is told about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from raytm.checking.check import CheckResult
from raytm.checking.constraints import Constraint
from raytm.checking.placeholders import find_placeholders
from raytm.checking.results import Flag, Status, Term, Translation
from raytm.checking.segments import Segment


@dataclass(frozen=True)
class Attempt:
    text: str
    verdict: CheckResult
    cut: bool = False


def report(
    segment: Segment, first: Attempt | None, best: Attempt, words: Sequence[str | None]
) -> Translation:
    """`first` is what was written with no constraint, and `words` are each constraint's."""
    terms = []
    for index, each in enumerate(segment.constraints):
        if each.kind == "term" and each.targets:
            status = _status(first, best, index)
            start, end = segment.start + each.start, segment.start + each.end
            terms.append(
                Term(each.entry.source, [*each.entry.targets], start, end, status, words[index])
            )
    return Translation(best.text, terms, list(_flags(segment.constraints, best)))


def _status(first: Attempt | None, best: Attempt, index: int) -> Status:
    place = best.verdict.places[index]
    if not place:
        return "missed"
    if not (first and first.verdict.places[index]):
        return "forced"
    return "inflected" if place.inflected else "exact"


def _flags(constraints: Sequence[Constraint], attempt: Attempt) -> Iterator[Flag]:
    for each, place in zip(constraints, attempt.verdict.places, strict=True):
        if place or not each.targets:
            continue
        if each.kind == "term":
            yield Flag("term", f"missed the term {each.entry.source} → {each.targets[0]}")
        else:
            yield Flag("placeholder", f"lost or misplaced {each.entry.source}")
    for written in attempt.verdict.unwanted:
        if find_placeholders(written):
            yield Flag("placeholder", f"has a stray {written}")
        else:
            yield Flag("forbidden", f"has the forbidden target {written}")
    if attempt.cut:
        yield Flag("length", "the model did not end a sentence, so it was cut at the length limit")
