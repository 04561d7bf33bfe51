"""What a translation must hold: the terms and placeholders of its source."""

import random
from collections.abc import Sequence
from dataclasses import replace

from raytm.checking.segments import Constraint, Segment, Span
from raytm.glossary.entries import Choice, Entry, Match
from raytm.glossary.matching import find_targets
from raytm.languages.capitals import follow_capitals
from raytm.languages.forms import grammatical_number, pluralise
from raytm.languages.language import Language
from raytm.languages.words import WORD


def constrain(
    segment: Segment,
    matches: Sequence[Match],
    sentences: Sequence[Span],
    languages: tuple[Language, Language],
    choose: Choice = "first",
) -> Segment:
    """The segment with its constraints. A term inside a URL or a field is not one."""
    text, placeholders = segment.text, [code for code in segment.codes if code.is_placeholder]
    openings = {word.start() for span in sentences if (word := WORD.search(text, *span))}
    constraints = []
    for match in matches:
        touched = [p for p in placeholders if p.start < match.end and match.start < p.end]
        if all(match.start <= p.start and p.end <= match.end and not p.branches for p in touched):
            placeholders = [p for p in placeholders if p not in touched]
            constraints.append(_term(text, match, match.start in openings, languages, choose))
    for code in placeholders:
        written = text[code.start : code.end]
        constraint = Constraint(Entry(written, (written,)), code.start, code.end, (written,))
        constraints.append(
            replace(constraint, kind="positional" if code.kind == "positional" else "named")
        )
    return replace(segment, constraints=tuple(sorted(constraints, key=lambda each: each.start)))


def _term(
    text: str, match: Match, first: bool, languages: tuple[Language, Language], choose: Choice
) -> Constraint:
    entry, written = match.entry, text[match.start : match.end]
    source, target = languages

    def cased(form: str) -> str:
        if entry.case_sensitive:
            return form
        return follow_capitals(form, entry.source, written, starts_sentence=first, language=target)

    targets, plural = list(entry.targets), None
    if choose == "random":
        # Seeded by the line, so that its translation does not depend on the lines around it.
        random.Random(f"{match.start} {text}").shuffle(targets)
    if targets and written != entry.source:
        if grammatical_number(written, entry.source, source) == "plural":
            plural = pluralise(targets[0], target)
        if plural and not find_targets(entry, plural, target):
            plural = None
    forms = tuple(map(cased, targets))
    return Constraint(entry, match.start, match.end, forms, plural=plural and cased(plural))
