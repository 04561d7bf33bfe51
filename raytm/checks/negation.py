"""Checking that a translation keeps its source's negations."""

from collections.abc import Iterator
from typing import NamedTuple

from raytm.languages.cues import cue_pattern, has_cues, searchable
from raytm.languages.language import Language
from raytm.segments.results import Flag

_SHORT = 60
"""In a sentence of more characters, a hint is more often chance than a negation's translation."""


class _Negations(NamedTuple):
    words: list[str]
    negatives: int
    hints: int


def negation_flags(source: str, text: str, languages: tuple[Language, Language]) -> Iterator[Flag]:
    source, known = searchable(source), all(map(has_cues, languages))
    if not known or not cue_pattern("negation", languages[0]).search(source):
        return
    ours, theirs = _read(source, languages[0]), _read(searchable(text), languages[1])
    wanted, kept = len(ours.words), len(theirs.words) + theirs.negatives
    wanted += max(0, ours.negatives - theirs.hints)
    if len(source) <= _SHORT:
        kept += max(0, theirs.hints - ours.negatives - ours.hints)
    if ours.words and kept < wanted:
        words = ", ".join(dict.fromkeys(ours.words))
        yield Flag("negation", f"may have lost a negation: {words}")


def _read(text: str, language: Language) -> _Negations:
    text, idioms = cue_pattern("idioms", language).subn(" ", text)
    negation = cue_pattern("negation", language)
    words = [match[0] for match in negation.finditer(text)]
    text, negatives = cue_pattern("negatives", language).subn(" ", negation.sub(" ", text))
    return _Negations(words, negatives, idioms + len(cue_pattern("hints", language).findall(text)))
