"""Checking that a translation keeps its source's negations, and adds none."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from raytm.languages.cues import cue_pattern, has_cues, searchable
from raytm.languages.language import Language
from raytm.segments.results import Flag

_SHORT = 60
"""In a sentence of more characters, a hint is more often chance than a negation's translation."""
_TRUTH_VALUE = re.compile(r"\b(?:True|TRUE|False|FALSE)\b")


class _Negations(NamedTuple):
    words: list[str]
    negatives: int
    hints: int


def negation_flags(source: str, text: str, languages: tuple[Language, Language]) -> Iterator[Flag]:
    yield from _turned_values(source, text)
    if not all(map(has_cues, languages)):
        return
    source, text = searchable(source), searchable(text)
    if cue_pattern("negation", languages[0]).search(source):
        yield from _lost(source, text, languages)
    elif cue_pattern("negation", languages[1]).search(text) and not _is_question(source):
        # Translators often say the same by its opposite, so this is never more than a warning.
        words = _read(text, languages[1]).words
        if words and not any(_read(source, languages[0])):
            yield Flag("negation", f"may have added a negation: {', '.join(dict.fromkeys(words))}")


def _turned_values(source: str, text: str) -> Iterator[Flag]:
    """A model may write one of a program's two truth values for the other."""
    if written := _TRUTH_VALUE.findall(text):
        given = {*re.findall(r"\b(?:true|false)\b", source.lower())}
        for value in (each for each in written if given and each.lower() not in given):
            yield Flag("negation", f"has {value}, and the source has its opposite", is_fault=True)


def _lost(source: str, text: str, languages: tuple[Language, Language]) -> Iterator[Flag]:
    ours, theirs = _read(source, languages[0]), _read(text, languages[1])
    wanted, kept = len(ours.words), len(theirs.words) + theirs.negatives
    wanted += max(0, ours.negatives - theirs.hints)
    if len(source) <= _SHORT:
        kept += max(0, theirs.hints - ours.negatives - ours.hints)
    if not ours.words or kept >= wanted:
        return
    # A prohibition is not put in other words, however long its sentence.
    is_plain = not theirs.hints and len(source) <= 2 * _SHORT
    is_plain = is_plain or bool(cue_pattern("prohibition", languages[0]).search(source))
    is_clear = is_plain and not kept and not _is_question(source)
    words = ", ".join(dict.fromkeys(ours.words))
    yield Flag("negation", f"{'' if is_clear else 'may have '}lost a negation: {words}", is_clear)


def _is_question(source: str) -> bool:
    """A question asks much the same with a negation as without."""
    return source.rstrip(" \"'”»").endswith(("?", "؟"))


def _read(text: str, language: Language) -> _Negations:
    text, idioms = cue_pattern("idioms", language).subn(" ", text)
    negation = cue_pattern("negation", language)
    words = [match[0] for match in negation.finditer(text)]
    text, negatives = cue_pattern("negatives", language).subn(" ", negation.sub(" ", text))
    return _Negations(words, negatives, idioms + len(cue_pattern("hints", language).findall(text)))
