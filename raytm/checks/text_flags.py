"""The flags that need only the plain text of a source and of its translation."""

from collections.abc import Sequence
from unicodedata import normalize

from raytm.checks.codes import without_codes
from raytm.checks.negation import negation_flags
from raytm.checks.quantities.flags import quantity_flags
from raytm.checks.wording import is_copy, length_flags, repetition_flags, untranslated_flags
from raytm.languages.language import Language
from raytm.languages.numbers import DIGIT
from raytm.languages.words import WORD
from raytm.segments.results import Flag, Term
from raytm.segments.segment import blanked


def text_flags(
    source: str, text: str, terms: Sequence[Term], languages: tuple[Language, Language]
) -> list[Flag]:
    """The flags of a sentence or a line. The terms have offsets into both texts."""
    if not WORD.search(text) and WORD.search(source):
        return [Flag("empty", "the translation is empty")]
    flags = _wording_flags(source, text, languages)
    if flags:
        # Terms and placeholders have their own checks. Few lines get this far, and so pay for it.
        found = [term for term in terms if term.translation]
        ours, theirs = map(without_codes, _without(found, source, text))
        flags = _wording_flags(ours, theirs, languages)
    if any(flag.kind == "untranslated" for flag in flags) and is_copy(source, text):
        return [flag for flag in flags if flag.kind == "untranslated"]
    quantities = quantity_flags(*_composed(source, text), languages)
    # The numbers of a term are the glossary's business: it may turn "type 2" into "type II".
    numbered = [t for t in terms if DIGIT.search(source[t.start : t.end] + (t.translation or ""))]
    if quantities and numbered:
        quantities = quantity_flags(*_composed(*_without(numbered, source, text)), languages)
    return quantities + flags


def _wording_flags(source: str, text: str, languages: tuple[Language, Language]) -> list[Flag]:
    source, text = _composed(source, text)
    return [
        *untranslated_flags(source, text, languages),
        *(negation_flags(source, text, languages) if source != text else ()),
        *repetition_flags(source, text, languages),
        *length_flags(source, text),
    ]


def _composed(source: str, text: str) -> tuple[str, str]:
    """The cues are written in NFC."""
    return normalize("NFC", source), normalize("NFC", text)


def _without(terms: Sequence[Term], source: str, text: str) -> tuple[str, str]:
    ours, theirs = ((t.start, t.end) for t in terms), (t.place for t in terms if t.place)
    return " ".join(blanked(source, ours).split()), " ".join(blanked(text, theirs).split())
