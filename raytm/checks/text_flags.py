"""The flags that need only the plain text of a source and of its translation."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from raytm.checks.codes import without_codes
from raytm.checks.completeness import completeness_flags
from raytm.checks.negation import negation_flags
from raytm.checks.quantities.dates import date_flags
from raytm.checks.quantities.flags import quantity_flags
from raytm.checks.repetition import repetition_flags
from raytm.checks.untranslated import TERM, copy_flags, is_copy, leftover_flags
from raytm.languages.language import Language
from raytm.languages.numbers import DIGIT
from raytm.languages.words import WORD
from raytm.segments.results import Flag, Term
from raytm.segments.segment import blanked

_BLANK = re.compile("\0+")


def text_flags(
    source: str, text: str, terms: Sequence[Term], languages: tuple[Language, Language]
) -> list[Flag]:
    """The flags of a sentence or a line. The terms have offsets into both texts."""
    if not WORD.search(text) and WORD.search(source):
        return [Flag("empty", "the translation is empty")]
    whole, found = _composed(source, text), [term for term in terms if term.translation]
    if not is_copy(*whole):
        marked = _without(found, source, text, TERM) if found else whole
        flags = [*leftover_flags(*marked, languages)]
        flags = flags and [*leftover_flags(*_without_codes(*marked), languages)]
    elif flags := [*copy_flags(without_codes(_without(found, source, text)[0]), languages)]:
        return flags
    if wording := _wording_flags(*whole, languages):
        # A term or a placeholder may be the cause. Few lines get this far, and so pay for it.
        again = _wording_flags(*_without_codes(*_without(found, source, text)), languages)
        flags += (flag for flag in wording if any(flag.kind == each.kind for each in again))
    quantities = quantity_flags(*whole, languages)
    # The numbers of a term are the glossary's business: it may turn "type 2" into "type II".
    numbered = [t for t in terms if DIGIT.search(source[t.start : t.end] + (t.translation or ""))]
    if quantities and numbered:
        quantities = quantity_flags(*_without(numbered, source, text), languages)
    return quantities + flags


def _wording_flags(source: str, text: str, languages: tuple[Language, Language]) -> list[Flag]:
    if source == text:
        return []
    return [
        *date_flags(source, text, languages),
        *negation_flags(source, text, languages),
        *repetition_flags(source, text, languages),
        *completeness_flags(source, text, languages),
    ]


def _composed(source: str, text: str) -> tuple[str, str]:
    """The cues are written in NFC."""
    return normalize("NFC", source), normalize("NFC", text)


def _without(terms: Sequence[Term], source: str, text: str, mark: str = "") -> tuple[str, str]:
    """The two texts with the mark in place of each term."""
    ours, theirs = ((t.start, t.end) for t in terms), (t.place for t in terms if t.place)
    source, text = blanked(source, ours, "\0"), blanked(text, theirs, "\0")
    return _composed(_BLANK.sub(f" {mark} ", source), _BLANK.sub(f" {mark} ", text))


def _without_codes(source: str, text: str) -> tuple[str, str]:
    return without_codes(source), without_codes(text)
