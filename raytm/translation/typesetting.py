"""The spaces and capitals of decoded text, which follow from the source and not from the model."""

from collections.abc import Sequence

import regex

from raytm.glossary.entries import Found
from raytm.glossary.matching import is_case_sensitive
from raytm.text.capitals import capitalise
from raytm.text.language import Language
from raytm.text.words import WORD, is_word_character
from raytm.translation.constraints import Constraint, without_markup

_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff65]"
_STRAY_SPACE = regex.compile(rf"(?<={_WIDE}) (?={_WIDE})")


def set_spaces(
    text: str, source: str, constraints: Sequence[Constraint], language: Language
) -> str:
    """Space each placeholder as the source does. To the model it is a word like any other."""
    if not language.spaced:
        text = _STRAY_SPACE.sub("", text)
    placeholders = [constraint for constraint in constraints if constraint.kind != "term"]
    done: dict[str, int] = {}
    for index, placeholder in enumerate(placeholders):
        written = placeholder.entry.source
        start = text.find(written, done.get(written, 0))
        if start < 0:
            continue
        before, after = text[:start], text[start + len(written) :]
        left, right = (
            source[: placeholder.start][-1:].strip(),
            source[placeholder.end :][:1].strip(),
        )
        if placeholder.kind == "markup":
            closes = written.startswith("</")
            before = before.rstrip() if left and (closes or left.isalnum()) else before
            after = after.lstrip() if right and (not closes or right.isalnum()) else after
        if index and placeholders[index - 1].end == placeholder.start:
            touching = before.rstrip().endswith(placeholders[index - 1].entry.source)
            before = before.rstrip() if touching else before
        if not left and is_word_character(before[-1:]) and not written.startswith("</"):
            before += " "
        if not right.isalnum() and is_word_character(after[:1]) and _ends_a_word(placeholder):
            after = " " + after
        text, done[written] = before + written + after, len(before) + len(written)
    return text


def _ends_a_word(placeholder: Constraint) -> bool:
    return placeholder.kind != "markup" or placeholder.entry.source.startswith("</")


def set_capitals(
    text: str, source: str, constraints: Sequence[Constraint], places: Sequence[Found | None]
) -> tuple[str, list[str | None]]:
    """Spell each term as its constraint does, and start the sentence as the source starts.

    Returns the text, and each constraint's words in it.
    """
    opening, first = WORD.search(without_markup(source)), WORD.search(without_markup(text))
    capital = first.start() if first and opening and not opening[0][0].islower() else None
    words: list[str | None] = [None] * len(places)
    claims = [(place, index) for index, place in enumerate(places) if place]
    for place, index in sorted(claims, key=lambda claim: -claim[0].start):
        constraint = constraints[index]
        word = text[place.start : place.end] if place.inflected else place.form
        if capital is not None and place.start <= capital < place.end:
            word, capital = word if _keeps_case(constraint, source) else capitalise(word), None
        text, words[index] = text[: place.start] + word + text[place.end :], word
    if capital is not None:
        text = text[:capital] + capitalise(text[capital:])
    return text, words


def _keeps_case(constraint: Constraint, source: str) -> bool:
    entry = constraint.entry
    fixed = entry.verbatim or is_case_sensitive(entry)
    return constraint.kind != "term" or (fixed and source[constraint.start].islower())
