"""From the check of a segment's translation to what the user is told about it."""

from collections.abc import Container, Iterator

from raytm.checking.check import CheckResult
from raytm.checking.results import Flag, Status, Term
from raytm.checking.segments import Segment
from raytm.languages.forms import grammatical_number
from raytm.languages.language import Language
from raytm.languages.words import is_word_character


def report_terms(
    source: Segment, text: str, result: CheckResult, forced: Container[int] = ()
) -> list[Term]:
    """The terms, with offsets into the source's text. `forced` has the numbers of constraints."""
    terms = []
    for index, (each, place) in enumerate(zip(source.constraints, result.places, strict=True)):
        if each.kind == "term" and each.targets:
            status: Status = "missed"
            if place:
                status = (
                    "forced" if index in forced else "inflected" if place.inflected else "exact"
                )
            words = text[place.start : place.end] if place else None
            targets = [*each.entry.targets]
            terms.append(Term(each.entry.source, targets, each.start, each.end, status, words))
    return terms


def constraint_flags(source: Segment, result: CheckResult) -> Iterator[Flag]:
    for index, (each, place) in enumerate(zip(source.constraints, result.places, strict=True)):
        if place or not each.targets:
            continue
        term = f"term {each.entry.source} → {each.targets[0]}"
        if each.kind != "term":
            yield Flag("placeholder", f"lost or misplaced {each.entry.source}")
        elif each.entry.advisory:
            yield Flag("glossary", f"does not use the advisory {term}")
        elif index in result.near:
            yield Flag("term", f"has {result.near[index]}, which may be no form of the {term}")
        else:
            yield Flag("term", f"missed the {term}")
    yield from (Flag("forbidden", f"has the forbidden target {each}") for each in result.forbidden)
    yield from (Flag("placeholder", f"has a stray {each}") for each in result.stray)


def grammar_flags(
    source: Segment, text: str, result: CheckResult, language: Language
) -> Iterator[Flag]:
    """A flag for each term whose number is not the source's."""
    for each, place in zip(source.constraints, result.places, strict=True):
        if not (place and each.number) or each.entry.match == "exact" or each.entry.verbatim:
            continue
        written, following = text[place.start : place.end], text[place.end : place.end + 1]
        if written == each.plural or following == "-" or is_word_character(following):
            continue
        # Two occurrences of one term may have been given each other's places.
        numbers = {other.number for other in source.constraints if other.entry == each.entry}
        number = len(numbers) == 1 and grammatical_number(written, place.form, language)
        if number and number != each.number:
            ours = source.text[each.start : each.end]
            yield Flag("grammar", f"{ours} is {each.number}, and {written} is {number}")
