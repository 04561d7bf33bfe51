"""The spaces and capitals of decoded text, which follow from the source and not from the model."""

import re
from collections.abc import Sequence
from dataclasses import replace

import regex

from raytm.checks.source import Constraint, Source
from raytm.glossary.entries import Found
from raytm.glossary.matching import is_case_sensitive
from raytm.languages.capitals import CAPITALISES_NOUNS, capitalise
from raytm.languages.language import Language
from raytm.languages.spacing import tidy
from raytm.languages.words import WORD, is_word_character

_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff65]"
_STRAY_SPACE = regex.compile(rf"(?<={_WIDE}) (?={_WIDE})")
_NO_BREAK = re.compile(r"(?<!\S)(?=[^\w\s]*+(\S+)([\xa0\u202f])(\S*[^\s.,;:!?)]))")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")


def set_no_break_spaces(text: str, source: str) -> str:
    """A number keeps the no-break space beside it, and so do two words that are both copied."""
    for before, space, after in _NO_BREAK.findall(source):
        left, right = (re.sub(r"\\?[.,]", "[.,]", re.escape(each)) for each in (before, after))
        patterns = [rf"(?<!\w){left}( ){right}(?!\w)"]
        if _DIGITS.fullmatch(before):
            patterns.append(rf"(?<![\w.,]){left}( )")
        elif _DIGITS.fullmatch(after):
            patterns.append(rf"( ){right}(?!\w)")
        if found := next(filter(None, (re.search(each, text) for each in patterns)), None):
            text = text[: found.start(1)] + space + text[found.end(1) :]
    return text


def set_spaces(text: str, source: Source, language: Language) -> str:
    """Space each placeholder as the source does. To the model it is a word like any other."""
    if not language.spaced:
        text = _STRAY_SPACE.sub("", text)
    waiting = [constraint for constraint in source.constraints if constraint.kind != "term"]
    spellings = sorted({tidy(each.entry.source) for each in waiting}, key=len, reverse=True)
    if not spellings:
        return text
    text, *rest = re.split(f"({'|'.join(map(re.escape, spellings))})", text)
    previous: Constraint | None = None
    for spelling, after in zip(rest[::2], rest[1::2], strict=True):
        placeholder = next((each for each in waiting if tidy(each.entry.source) == spelling), None)
        if placeholder:
            waiting.remove(placeholder)
            spelling = placeholder.entry.source
            touches = previous is not None and previous.end == placeholder.start
            if previous and touches and text.rstrip().endswith(previous.entry.source):
                text = text.rstrip()
            # No placeholder joins a word that the source keeps it apart from.
            left, right = source.text[: placeholder.start][-1:], source.text[placeholder.end :][:1]
            text += " " * (is_word_character(text[-1:]) and not left.isalnum())
            after = " " * (is_word_character(after[:1]) and not right.isalnum()) + after
        text, previous = text + spelling + after, placeholder
    return text


def set_capitals(
    text: str, source: Source, places: Sequence[Found | None], language: Language
) -> tuple[str, list[Found | None]]:
    """Spell each term as its constraint does, and start the sentence as the source starts.

    Returns the text, and each constraint's place in it.
    """
    opening, first = WORD.search(source.text), WORD.search(text)
    capital = first.start() if first and opening and not opening[0][0].islower() else None
    claims = [(place, index) for index, place in enumerate(places) if place]
    written, done, moved = "", 0, list(places)

    def words_up_to(end: int) -> str:
        if capital is not None and done <= capital < end:
            return text[done:capital] + capitalise(text[capital:end])
        return text[done:end]

    for place, index in sorted(claims, key=lambda claim: claim[0].start):
        word = text[place.start : place.end]
        # German makes a noun of a verb or an adjective by its capital.
        is_noun = language.code in CAPITALISES_NOUNS and word == capitalise(place.form)
        word = word if place.inflected or is_noun else place.form
        opens = capital is not None and place.start <= capital < place.end
        if opens and not _keeps_case(source.constraints[index], source.text):
            word = capitalise(word)
        written += words_up_to(place.start) + word
        moved[index] = replace(place, start=len(written) - len(word), end=len(written))
        done = place.end
    return written + words_up_to(len(text)), moved


def _keeps_case(constraint: Constraint, source: str) -> bool:
    entry = constraint.entry
    fixed = entry.verbatim or is_case_sensitive(entry)
    return constraint.kind != "term" or (fixed and source[constraint.start].islower())
