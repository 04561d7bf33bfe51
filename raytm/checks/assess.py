"""The one verdict: on an engine's candidate, a memory's match and anyone's delivery alike."""

from collections.abc import Container
from dataclasses import dataclass

from raytm.checks.codes import compare_codes, without_codes
from raytm.checks.places import Placing, find_places
from raytm.checks.source import Source
from raytm.checks.terms import constraint_flags, grammar_flags, report_terms
from raytm.checks.text_flags import text_flags
from raytm.languages.language import Language
from raytm.segments.markup import read_markup
from raytm.segments.results import Flag, Term
from raytm.segments.segment import Segment
from raytm.segments.selections import may_select


@dataclass(frozen=True)
class Verdict:
    terms: list[Term]
    """With offsets into the plain texts."""
    flags: list[Flag]
    placing: Placing


def limit_flags(text: str, limit: int | None) -> list[Flag]:
    """Tags take no room. An ICU message shows one branch at a time, and is not measured."""
    if not limit or may_select(text) or (length := len(read_markup(text).text)) <= limit:
        return []
    return [Flag("length", f"has {length:,} characters, and its limit is {limit:,}")]


def assess(
    source: Source,
    target: Segment | str,
    languages: tuple[Language, Language],
    *,
    forced: Container[int] = (),
    is_translation: bool = True,
) -> Verdict:
    """The terms and the flags of a translation.

    A `target` that is only a string has not been given its tags yet, so none counts as lost.
    `forced` has the numbers of the constraints that a repair put there. The words are judged only
    if the target `is_translation`, which a deliberate copy is not.
    """
    text = target if isinstance(target, str) else target.text
    placing = find_places(text, source, languages[1])
    terms = report_terms(source, text, placing, forced)
    if not text.strip() and source.text.strip():
        return Verdict(terms, [Flag("empty", "the translation is empty")], placing)
    flags = [*constraint_flags(source, text, placing, languages[1])]
    if isinstance(target, Segment) and (source.codes or target.codes):
        flags += compare_codes(source, target)
    if is_translation:
        flags += grammar_flags(source, text, placing, languages[1])
        ours, theirs = source.text, text
        if source.codes or placing.stray:
            # The 1 of a lost %1 is no lost number as well, and that of %1$s no new one.
            met = zip(source.constraints, placing.places, strict=True)
            is_respelt = any(p and c.kind != "term" and p.form != c.targets[0] for c, p in met)
            if is_respelt or any(flag.kind == "placeholder" for flag in flags):
                ours, theirs = without_codes(ours), without_codes(theirs)
        flags += text_flags(ours, theirs, terms, languages)
    return Verdict(terms, [*dict.fromkeys(flags)], placing)
