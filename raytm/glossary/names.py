"""A source that is its own target: a name that must stay, or a word of both languages."""

import re
from dataclasses import replace

from raytm.glossary.entries import Entry, Match
from raytm.languages.language import Language
from raytm.languages.vocabulary import is_ordinary

_PLAIN_WORDS = re.compile(r"\w[\w '’-]+\w")
"""Anything shorter is more often a symbol, such as ml, and `.net` or `--help` is a code."""


def is_shared_word(term: str, source: Language, target: Language) -> bool:
    """Whether both languages have this lower-case word: `patient`, but not `kubectl`."""
    if not (term.islower() and _PLAIN_WORDS.fullmatch(term)) or "_" in term:
        return False
    ours = is_ordinary(term, source)
    theirs = ours is not False and is_ordinary(term, target)
    return theirs is not False and bool(ours or theirs)


def settled(entry: Entry, source: Language, target: Language) -> Entry:
    """The entry with `keep` decided for a word of both languages, and unset for any other."""
    is_open = entry.targets == (entry.source,) and is_shared_word(entry.source, source, target)
    keep = bool(entry.keep) if is_open else None
    return entry if keep is entry.keep else replace(entry, keep=keep)


def needs_its_capitals(entry: Entry, language: Language) -> bool:
    """Whether this is a name that would be other words in lower case, as `Teams` would."""
    if not entry.verbatim or entry.case_sensitive is not None:
        return False
    lowered = entry.source.lower()
    return lowered != entry.source and is_ordinary(lowered, language) is not False


def as_advice(match: Match, language: Language) -> Match:
    """The match in a text that is all capitals, where `TEAMS` may be the name or the word.

    Neither reading may be chosen in silence, so the name is checked and not forced.
    """
    entry = match.entry
    is_one_word = entry.source.isalpha() and not entry.source.isupper()
    if is_one_word and needs_its_capitals(entry, language):
        return replace(match, entry=replace(entry, advisory=True))
    return match
