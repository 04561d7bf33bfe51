"""What a translation must hold: the terms and placeholders of its source."""

import random
from collections.abc import Sequence
from dataclasses import replace

from raytm.checks.applying import Application, apply_entry
from raytm.checks.source import Constraint, Source
from raytm.glossary.entries import Choice, Entry, Match
from raytm.glossary.glossary import Glossary
from raytm.glossary.matching import find_targets
from raytm.languages.capitals import follow_capitals
from raytm.languages.forms import grammatical_number, pluralise
from raytm.languages.language import Language
from raytm.languages.morphology.base import Number
from raytm.languages.parts_of_speech import is_counted_as_one
from raytm.languages.words import WORD
from raytm.segments.markup import read_markup
from raytm.segments.results import UnappliedTerm
from raytm.segments.segment import Segment, Span


def read_source(line: str, glossary: Glossary, counted: bool = False) -> Segment:
    """An entry that is written with a code's characters, as _id is, takes them for text."""
    source = read_markup(line, counted=counted)
    literal = [
        (match.start, match.end)
        for match in (glossary.match(line) if source.text != line else ())
        if read_markup(match.entry.source).text != match.entry.source
    ]
    return read_markup(line, literal=literal, counted=counted) if literal else source


def constrain(
    segment: Segment,
    matches: Sequence[Match],
    sentences: Sequence[Span],
    languages: tuple[Language, Language],
    choose: Choice = "first",
) -> Source:
    """The segment with its constraints. A term inside a URL or a field is not one."""
    text, placeholders = segment.text, [code for code in segment.codes if code.is_placeholder]
    openings = {word.start() for span in sentences if (word := WORD.search(text, *span))}
    constraints, unapplied = [], []
    for match in matches:
        touched = [p for p in placeholders if p.start < match.end and match.start < p.end]
        if any(p.start < match.start or match.end < p.end for p in touched):
            continue
        entry, application = match.entry, apply_entry(text, match, languages)
        if application.reason:
            occurrence = entry.source, [*entry.targets], match.start, match.end
            unapplied.append(UnappliedTerm(*occurrence, application.reason))
        else:
            placeholders = [p for p in placeholders if p not in touched]
            first = match.start in openings
            constraints.append(_term(text, match, application, first, languages, choose))
    for code in placeholders:
        written = text[code.start : code.end]
        constraint = Constraint(Entry(written, (written,)), code.start, code.end, (written,))
        constraints.append(
            replace(constraint, kind="positional" if code.kind == "positional" else "named")
        )
    constraints.sort(key=lambda each: each.start)
    return Source(text, segment.codes, tuple(constraints), tuple(unapplied))


def _term(
    text: str,
    match: Match,
    application: Application,
    first: bool,
    languages: tuple[Language, Language],
    choose: Choice,
) -> Constraint:
    entry, written = match.entry, text[match.start : match.end]
    source, target = languages

    def cased(form: str) -> str:
        if entry.case_sensitive:
            return form
        return follow_capitals(form, entry.source, written, starts_sentence=first, language=target)

    targets, used, is_doubtful, _ = application
    if choose == "random":
        # Seeded by the line, so that its translation does not depend on the lines around it.
        random.Random(f"{match.start} {text}").shuffle(targets)
    number = None if used == "verb" or not targets else _number(text, match, source)
    plural = _plural(entry, targets[0], target) if number == "plural" else None
    forms, plural = tuple(map(cased, targets)), plural and cased(plural)
    return Constraint(
        entry,
        match.start,
        match.end,
        forms,
        "term",
        plural,
        number,
        used,
        is_doubtful,
        match.is_given,
    )


def _number(text: str, match: Match, language: Language) -> Number | None:
    written = text[match.start : match.end]
    if written.casefold() != match.entry.source.casefold():
        return grammatical_number(written, match.entry.source, language)
    # Without its article, a singular may well stand for all of its kind.
    return "singular" if is_counted_as_one(text, match.start, match.end, language) else None


def _plural(entry: Entry, form: str, language: Language) -> str | None:
    plural = next(iter(entry.grammar_of(form).forms), None) or pluralise(form, language)
    return plural if plural and find_targets(entry, plural, language) else None
