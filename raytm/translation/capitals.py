"""A sentence in capitals or in Title Case, which a model translates well only as ordinary text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from raytm.checks.source import Constraint, Source
from raytm.glossary.entries import Found
from raytm.glossary.matching import is_case_sensitive
from raytm.languages.capitals import upper
from raytm.languages.language import Language
from raytm.languages.morphology.base import with_capitals_of
from raytm.languages.title_case import styled_capitals
from raytm.languages.words import WORD

_LONGEST_ACRONYM = 4
_UNIT = re.compile(r"(?<=\d)\s?[^\W\d]{1,4}\b")


def in_ordinary_case(segment: Source, language: Language) -> Source | None:
    """The sentence with the same offsets, or None if it is in ordinary case already."""
    return _from_capitals(segment, language) or _from_title_case(segment, language)


def _from_title_case(segment: Source, language: Language) -> Source | None:
    fixed, terms = set[int](), set[int]()
    for each in segment.constraints:
        (fixed if _has_own_capitals(each) else terms).update(range(each.start, each.end))
    letters = list(segment.text)
    for at in styled_capitals(segment.text, language, fixed, terms):
        letters[at] = letters[at].lower()[0]
    if (text := "".join(letters)) == segment.text:
        return None
    constraints = (c if _has_own_capitals(c) else _as_listed(c) for c in segment.constraints)
    return replace(segment, text=text, constraints=tuple(constraints))


def _has_own_capitals(constraint: Constraint) -> bool:
    entry = constraint.entry
    is_listed_so = entry.verbatim or is_case_sensitive(entry) or not entry.source.islower()
    return constraint.kind != "term" or is_listed_so


def _from_capitals(segment: Source, language: Language) -> Source | None:
    text = segment.text
    if text[:3].istitle() and text[1:3].islower():
        return None
    fixed = [each for each in segment.constraints if each.kind != "term" or each.entry.verbatim]
    kept = {at for each in fixed for at in range(each.start, each.end)}
    units = (unit for unit in _UNIT.finditer(text) if not unit[0].isupper())
    kept.update(at for unit in units for at in range(*unit.span()))
    cased = (word for word in WORD.finditer(text) if word[0].lower() != word[0].upper())
    found = [word for word in cased if word.start() not in kept]
    if not found or not all(word[0].isupper() for word in found):
        return None
    known = [word for word in found if language.morphology.lemmas(language.fold(word[0]))]
    if len(known) < 2 and not any(len(word[0]) > _LONGEST_ACRONYM for word in known):
        return None
    for word in found:
        small = word[0].capitalize() if word is found[0] else word[0].lower()
        is_word = word in known or len(word[0]) > _LONGEST_ACRONYM + 1
        if is_word and len(small) == len(word[0]) and word[0] != "I":
            text = text[: word.start()] + small + text[word.end() :]
    constraints = (each if each in fixed else _as_listed(each) for each in segment.constraints)
    return replace(segment, text=text, constraints=tuple(constraints))


def _as_listed(constraint: Constraint) -> Constraint:
    listed = {each.upper(): each for each in constraint.entry.targets}
    targets = tuple(listed.get(each.upper(), each) for each in constraint.targets)
    plural = constraint.plural and with_capitals_of(targets[0], constraint.plural.lower())
    return replace(constraint, targets=targets, plural=plural)


def was_in_capitals(original: str, ordinary: str) -> bool:
    """Whether more than the first letters of words were changed, unlike in Title Case."""
    return any(
        word[0][1:] != ordinary[word.start() + 1 : word.end()] for word in WORD.finditer(original)
    )


def in_capitals(
    text: str, source: Source, places: Sequence[Found | None], original: str
) -> tuple[str, list[Found | None]]:
    """The translation in capitals, and each constraint's place in it. A unit stays as it was."""
    letters = list(text)
    for word in WORD.finditer(text):
        if upper(word[0]) != word[0]:
            letters[word.start() : word.end()] = map(str.upper, word[0])
    for unit in _UNIT.finditer(text):
        if unit[0].strip() in map(str.strip, _UNIT.findall(original)):
            letters[unit.start() : unit.end()] = unit[0]
    for each, place in zip(source.constraints, places, strict=True):
        if place and (each.kind != "term" or each.entry.verbatim or each.entry.case_sensitive):
            letters[place.start : place.end] = text[place.start : place.end]
    ends = [0, *accumulate(map(len, letters))]
    moved = [p and replace(p, start=ends[p.start], end=ends[p.end]) for p in places]
    return "".join(letters), moved
