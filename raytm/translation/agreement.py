"""Making a translation agree with the terms that its model was told to write."""

from importlib import import_module

from raytm.checks.source import Source
from raytm.languages.agreement import PlacedTerm
from raytm.languages.forms import is_verb
from raytm.languages.language import Language
from raytm.languages.parts_of_speech import compound_sides
from raytm.segments.results import Flag
from raytm.translation.drafts import Attempt

_RULES = {"fr": "french", "de": "german"}


def fit_terms(
    source: Source, attempt: Attempt, languages: tuple[Language, Language], tagged: bool
) -> tuple[str, int | None, tuple[Flag, ...]]:
    """The text, the place after which it may still agree with a wrong gender, and any flags."""
    text, unsettled, flags = attempt.segment.text, None, []
    if not (name := _RULES.get(languages[1].code)):
        return text, None, ()
    fit = import_module(f"raytm.languages.agreement.{name}").fit
    pairs = enumerate(zip(source.constraints, attempt.placing.places, strict=True))
    # An untagged model chose its other terms by itself, with the words around them.
    met = [
        (place, each)
        for index, (each, place) in pairs
        if place and each.kind == "term" and (tagged or index in attempt.forced)
    ]
    # From the right, so that the places to the left stay true. So does the length of the rest.
    for place, each in sorted(met, key=lambda pair: -pair[0].start):
        grammar = each.entry.grammar_of(place.form)
        part = grammar.part_of_speech
        if part in ("adjective", "adverb"):
            continue
        verb = part == "verb" if part else bool(is_verb(place.form, languages[1]))
        if text[place.start : place.end] != attempt.segment.text[place.start : place.end]:
            continue
        joins = compound_sides(source.text, each.start, each.end, languages[0])
        usage = PlacedTerm(text, place.start, place.end, place.form, verb, grammar.gender, joins)
        if fitted := fit(usage):
            text = fitted.text
            flags += [Flag("grammar", fitted.doubt)] if fitted.doubt else []
            unsettled = len(text) - fitted.settled if fitted.settled else unsettled
    return text, None if not unsettled else len(text) - unsettled, tuple(flags)
