"""The ways to write a term or a placeholder into a translation, or to take a stray code out."""

import re
from typing import NamedTuple

from raytm.checks.source import Constraint, Source
from raytm.glossary.trie import inflects
from raytm.languages.forms import forms_of, grammatical_number
from raytm.languages.language import Language
from raytm.languages.words import is_word_character
from raytm.segments.segment import Span
from raytm.translation.drafts import Attempt
from raytm.translation.own_words import Slots

_MOST_FORMS = 3
_OPENING, _CLOSING = tuple(" \xa0'’([“"), tuple(" \xa0.,;:!?)]”")


class Splice(NamedTuple):
    prefix: str
    """The text that is kept, and then what had to come next."""
    rest: str
    doubt: str = ""
    """What to tell the user if the rest stays as it is."""
    is_last_resort: bool = False


def with_constraint(
    source: Source, attempt: Attempt, index: int, slots: Slots, language: Language
) -> list[Splice]:
    """It replaces the model's own words for it, or else goes beside those that are nearest."""
    wanted, text = source.constraints[index], attempt.segment.text
    taken = [place for place in attempt.placing.places if place]
    first, last = _window(source, attempt, index)
    forms = _forms(wanted, language)[:_MOST_FORMS]

    def is_free(start: int, end: int) -> bool:
        is_taken = any(each.start < end and start < each.end for each in taken)
        return first <= start and end <= last and not is_taken

    splices = []
    if slots.own and is_free(*slots.own):
        splices = [Splice(text[: slots.own[0]] + form, text[slots.own[1] :]) for form in forms]
    doubt = f"{forms[0]} was put where the model had no word for it"
    # Beside its own word, a term would say the same thing twice.
    if not (splices and wanted.kind == "term"):
        gaps = [at for at in slots.gaps if is_free(at, at)]
        space = " " * language.spaced
        for at in gaps:
            before = text[:at] + space * (at > 0 and not text[:at].endswith(_OPENING))
            rest = space * (at < len(text) and not text[at:].startswith(_CLOSING)) + text[at:]
            splices += [Splice(before + form, rest, doubt) for form in forms]
    before, rest = text[:last].rstrip(), text[last:].lstrip()
    return [*splices, Splice(f"{before} {forms[0]}".lstrip(), f" {rest}".rstrip(), doubt, True)]


def _window(source: Source, attempt: Attempt, index: int) -> Span:
    """A field that is filled in by its order must stay between its neighbours."""
    first, last = 0, len(attempt.segment.text)
    if source.constraints[index].kind == "positional":
        for at, (each, place) in enumerate(
            zip(source.constraints, attempt.placing.places, strict=True)
        ):
            if place and each.kind == "positional":
                first, last = (place.end, last) if at < index else (first, min(last, place.start))
    return first, last


def _forms(constraint: Constraint, language: Language) -> list[str]:
    """What may be written for it, likeliest first. A noun keeps the source's number."""
    entry, forms = constraint.entry, [*constraint.spellings]
    if constraint.kind == "term" and inflects(entry):
        listed = constraint.targets[0]
        is_noun = constraint.word_class == "noun"
        forms += *entry.grammar_of(listed).forms, *forms_of(listed, language, is_noun)
        if constraint.number:
            right = (None, constraint.number)
            forms = [f for f in forms if grammatical_number(f, listed, language) in right] or forms
    return [*dict.fromkeys(forms)]


def without_stray(attempt: Attempt) -> Splice:
    text, code = attempt.segment.text, attempt.placing.stray[0]
    start, end = find_unwanted(attempt, code)
    before, rest = text[:start].rstrip(), text[end:].lstrip()
    space = " " * bool(before and rest and not rest.startswith(_CLOSING))
    return Splice(before, space + rest, f"a stray {code} was taken out")


def find_unwanted(attempt: Attempt, words: str) -> Span:
    """Where the text has them outside the constraints that it meets, as whole words if it can."""
    text, taken = attempt.segment.text, [place for place in attempt.placing.places if place]

    def rank(span: Span) -> tuple[bool, bool]:
        start, end = span
        is_met = any(each.start <= start and end <= each.end for each in taken)
        return is_met, any(map(is_word_character, (text[start - 1 : start], text[end : end + 1])))

    return min((found.span() for found in re.finditer(re.escape(words), text)), key=rank)
