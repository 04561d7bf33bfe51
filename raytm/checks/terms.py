"""What the user is told of the terms and placeholders of a translation."""

from collections import defaultdict
from collections.abc import Container, Iterator

from raytm.checks.applying import class_of
from raytm.checks.places import Placing
from raytm.checks.source import Constraint, Source
from raytm.glossary.entries import Entry
from raytm.glossary.trie import inflects
from raytm.languages.forms import grammatical_number
from raytm.languages.language import Language
from raytm.languages.morphology.base import Number
from raytm.languages.word_classes import word_class
from raytm.languages.words import is_word_character
from raytm.segments.results import Flag, Status, Term


def report_terms(
    source: Source, text: str, placing: Placing, forced: Container[int] = ()
) -> list[Term]:
    """The terms, with offsets into the plain texts. `forced` has the numbers of constraints."""
    terms = []
    for index, (each, place) in enumerate(zip(source.constraints, placing.places, strict=True)):
        if each.kind != "term" or not each.targets:
            continue
        occurrence = each.entry.source, [*each.entry.targets], each.start, each.end
        if not place:
            terms.append(Term(*occurrence, "missed", None))
            continue
        status: Status = "inflected" if place.inflected else "exact"
        written = text[place.start : place.end], place.start, place.end
        terms.append(Term(*occurrence, "forced" if index in forced else status, *written))
    return terms


def constraint_flags(
    source: Source, text: str, placing: Placing, language: Language
) -> Iterator[Flag]:
    for index, (each, place) in enumerate(zip(source.constraints, placing.places, strict=True)):
        if place or not each.targets:
            continue
        term = f"term {each.entry.source} → {each.targets[0]}"
        if each.kind != "term":
            yield Flag("placeholder", f"lost or misplaced {each.entry.source}")
        elif each.entry.advisory:
            yield Flag("glossary", f"does not use the advisory {term}")
        elif each.is_doubtful and not each.start and _is_command(each, text, language):
            yield Flag("glossary", f"does not use the {term}, but the word may be a verb here")
        elif index in placing.near:
            yield Flag("term", f"has {placing.near[index]}, which may be no form of the {term}")
        else:
            yield Flag("term", f"missed the {term}")
    yield from (Flag("forbidden", f"has the forbidden target {each}") for each in placing.forbidden)
    yield from (Flag("placeholder", f"has a stray {each}") for each in placing.stray)


def _is_command(term: Constraint, text: str, language: Language) -> bool:
    """Whether a translation takes the noun's word for a verb, as `Filtrer les lignes` does."""
    if class_of(term.entry, term.targets[0], language) == "verb":
        return False
    words = language.words(text)
    # A German or a Dutch label has its verb last.
    edges = words[:1] + words[-1:] * (language.code in ("de", "nl"))
    return any(word_class(text, *span, language) == "verb" for span in edges)


def grammar_flags(
    source: Source, text: str, placing: Placing, language: Language
) -> Iterator[Flag]:
    """A flag for each term whose number is not the source's."""
    numbers = defaultdict[Entry, set[Number | None]](set)
    for each in source.constraints:
        numbers[each.entry].add(each.number)
    for each, place in zip(source.constraints, placing.places, strict=True):
        if not (place and each.number and inflects(each.entry)):
            continue
        written, following = text[place.start : place.end], text[place.end : place.end + 1]
        if written == each.plural or following == "-" or is_word_character(following):
            continue
        # Two occurrences of one term may have been given each other's places.
        number = len(numbers[each.entry]) == 1 and grammatical_number(written, place.form, language)
        if number and number != each.number:
            ours = source.text[each.start : each.end]
            yield Flag("grammar", f"{ours} is {each.number}, and {written} is {number}")
