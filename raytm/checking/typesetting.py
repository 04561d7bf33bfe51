"""The spaces and capitals of decoded text, which follow from the source and not from the model."""

import re
from collections.abc import Sequence

import regex

from raytm.checking.constraints import Constraint, without_markup
from raytm.glossary.entries import Found
from raytm.glossary.matching import is_case_sensitive
from raytm.languages.capitals import capitalise
from raytm.languages.language import Language
from raytm.languages.spacing import tidy
from raytm.languages.words import WORD, is_word_character

_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff65]"
_STRAY_SPACE = regex.compile(rf"(?<={_WIDE}) (?={_WIDE})")


def set_spaces(
    text: str, source: str, constraints: Sequence[Constraint], language: Language
) -> str:
    """Space each placeholder as the source does. To the model it is a word like any other."""
    if not language.spaced:
        text = _STRAY_SPACE.sub("", text)
    waiting = [constraint for constraint in constraints if constraint.kind != "term"]
    spellings = sorted({tidy(each.entry.source) for each in waiting}, key=len, reverse=True)
    if not spellings:
        return text
    text, *rest = re.split(f"({'|'.join(map(re.escape, spellings))})", text)
    previous = None
    for spelling, after in zip(rest[::2], rest[1::2], strict=True):
        own = next((each for each in waiting if tidy(each.entry.source) == spelling), None)
        if own:
            waiting.remove(own)
            if (
                previous
                and previous.end == own.start
                and text.rstrip().endswith(previous.entry.source)
            ):
                text = text.rstrip()
            text, after = _space_around(own, source, text, after)
        text, previous = text + (own.entry.source if own else spelling) + after, own
    return text


def _space_around(placeholder: Constraint, source: str, before: str, after: str) -> tuple[str, str]:
    """A tag hugs what it encloses, and no placeholder joins a word that the source keeps apart."""
    left, right = source[: placeholder.start][-1:].strip(), source[placeholder.end :][:1].strip()
    is_tag, closes = placeholder.kind == "markup", placeholder.entry.source.startswith("</")
    if is_tag and left and (closes or left.isalnum()):
        before = before.rstrip()
    elif not (left.isalnum() or closes) and is_word_character(before[-1:]):
        before += " "
    if is_tag and right and (not closes or right.isalnum()):
        after = after.lstrip()
    elif not right.isalnum() and (closes or not is_tag) and is_word_character(after[:1]):
        after = " " + after
    return before, after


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
