"""Mending without a model, where only numbers, fields, names, terms or the last mark changed."""

import re
from collections import Counter

from raytm.checks.source import Constraint, Precedent, Source
from raytm.glossary.entries import Found
from raytm.languages.cldr import decimal_mark
from raytm.languages.frequencies import frequencies_of
from raytm.languages.language import Language
from raytm.languages.ordinary_words import is_ordinary_word
from raytm.languages.swapping import agree_alike, counts_alike, sounds_alike
from raytm.translation.near.change import Change
from raytm.translation.near.differences import tokens_of

_Edit = tuple[int, int, str]
"""A span of the person's translation, and what takes its place."""
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_DECIMAL = re.compile(r"[0-9]+[.,](?:[0-9]{1,2}|[0-9]{4,})|0[.,][0-9]+")
_CODE = re.compile(r"[A-Z][A-Za-z_-]*[0-9][A-Za-z0-9_-]*")
_NAME = re.compile(r"[A-Z][a-z]+(?:[A-Z][a-z]+)*")
_LAST_MARK = re.compile(r"\s?(?:\.\.\.|[.:!…。：！])$")
"""A question mark is not among them, since a question has other words."""
_WELL_KNOWN = 1e-6
"""A name that is this common in general text may have a translation, or show a person's sex."""


def substituted(change: Change) -> str | None:
    """The match's translation for the new source, if rules can make it."""
    edits: list[_Edit] = []
    for stretch in change.edits:
        if len(stretch.old) != len(stretch.new):
            return None
        for at, to in zip(stretch.old, stretch.new, strict=True):
            if not (edit := _swap(change, at, to)):
                return None
            edits.append(edit)
    text, done = change.match.target, len(change.match.target)
    for start, end, words in sorted(edits, reverse=True):
        if end > done:
            return None
        text, done = text[:start] + words + text[end:], start
    return text


def with_last_mark(match: Precedent, source: Source, language: Language) -> Precedent:
    """The match, with both sides ending as the new source does."""
    (body, old), (_, new), (target, theirs) = map(
        _cut_mark, (match.source.text, source.text, match.target)
    )
    # A dot that the source lacks belongs to an abbreviation, or to the team's own style.
    if (
        old == new
        or bool(theirs) != bool(old)
        or any(c.end > len(body) for c in match.source.constraints)
    ):
        return match
    mark = new.translate(str.maketrans("。：！", ".:!"))
    if language.code in ("zh", "ja") and mark != "...":
        mark = mark.translate(str.maketrans(".:!", "。：！"))
    elif not language.spaced or (language.code == "es" and "!" in (old, mark)):
        return match
    space = "\xa0" * (language.code == "fr" and mark in (":", "!"))
    return Precedent(
        Source(body + new, (), match.source.constraints), target + space + mark, match.score
    )


def _cut_mark(text: str) -> tuple[str, str]:
    found = _LAST_MARK.search(text)
    return (text[: found.start()], found[0].strip()) if found else (text, "")


def _swap(change: Change, at: int, to: int) -> _Edit | None:
    """Put the new source's token in the place of the old one's translation."""
    olds = zip(change.match.source.constraints, change.places, strict=True)
    old = next(((c, place) for c, place in olds if (c.start, c.end) == change.old.spans[at]), None)
    new = next(
        (c for c in change.source.constraints if (c.start, c.end) == change.new.spans[to]), None
    )
    if old and new:
        edit = _swap_constraint(change, *old, new)
    else:
        edit = None if old or new else _swap_copy(change, at, to)
    if not edit:
        return None
    target, (start, end, words) = change.match.target, edit
    fits = sounds_alike(target[:start], target[start:end], words, target[end:], change.languages[1])
    return edit if fits else None


def _swap_constraint(
    change: Change, old: Constraint, place: Found | None, new: Constraint
) -> _Edit | None:
    # Of two occurrences of one thing, nothing says which is which.
    is_alone = sum(each.entry == old.entry for each in change.match.source.constraints) == 1
    if not (place and is_alone and new.targets) or (old.kind == "term") != (new.kind == "term"):
        return None
    if old.kind == "term":
        target, nouns = change.match.target, (place.form, new.targets[0])
        sides = zip((old, new), nouns, strict=True)
        genders: set[str | None] = {term.entry.grammar_of(noun).gender for term, noun in sides}
        is_whole = place.start in dict(tokens := tokens_of(target).spans) and any(
            end == place.end for _, end in tokens
        )
        is_plain = all(
            term.word_class in ("noun", "label") and term.number != "plural" for term in (old, new)
        )
        if place.inflected or not (is_whole and is_plain):
            return None
        if not agree_alike(nouns, genders, change.languages[1]):
            return None
    return place.start, place.end, new.targets[0]


def _swap_copy(change: Change, at: int, to: int) -> _Edit | None:
    """For a number or a name, which the person's translation has once, as its source does."""
    old, new = (
        side.text[slice(*side.spans[number])]
        for side, number in ((change.old, at), (change.new, to))
    )
    source, target = change.languages
    if Counter(change.old.spellings())[old.casefold()] > 1:
        return None
    if _NUMBER.fullmatch(old) and _NUMBER.fullmatch(new):
        if not counts_alike(old, new, target):
            return None
        spellings = _spellings(old, new, decimal_mark(target) or ".")
    elif all(_is_name(each, source) for each in (old, new)) and not target.declines:
        spellings = {old: new}
    else:
        return None
    text = change.match.target
    found = [span for span in tokens_of(text).spans if text[slice(*span)] in spellings]
    return (*found[0], spellings[text[slice(*found[0])]]) if len(found) == 1 else None


def _spellings(old: str, new: str, mark: str) -> dict[str, str]:
    """How the translation may write the old number, and then how it should write the new one."""
    if old.isdecimal() or all(
        len(re.findall(r"\D", each)) > 1 and "," not in each for each in (old, new)
    ):
        return {old: new}
    if not (_DECIMAL.fullmatch(old) and _DECIMAL.fullmatch(new)):
        return {}
    return {re.sub(r"\D", mark, old): re.sub(r"\D", mark, new), old: new}


def _is_name(word: str, language: Language) -> bool:
    if _CODE.fullmatch(word):
        return True
    # German would show no difference between a name and a rare noun.
    if language.code != "en" or not _NAME.fullmatch(word) or is_ordinary_word(word, language):
        return False
    return frequencies_of("en").get(word.lower(), 0) < _WELL_KNOWN
