"""What a translation must hold: the terms and placeholders of its source."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from raytm.checking.placeholders import PlaceholderKind, find_placeholders
from raytm.glossary.entries import Choice, Entry, Match
from raytm.glossary.matching import find_forms, find_targets
from raytm.languages.capitals import follow_capitals
from raytm.languages.language import Language
from raytm.languages.plurals import pluralise
from raytm.languages.words import WORD


@dataclass(frozen=True, slots=True)
class Constraint:
    """A span of the source, and what must stand for it. A placeholder is its own target."""

    entry: Entry
    start: int
    end: int
    targets: tuple[str, ...]
    """The entry's targets with this occurrence's capitals."""
    kind: Literal["term"] | PlaceholderKind = "term"
    plural: str | None = None
    """The first target's plural, if this occurrence is one."""

    @property
    def spellings(self) -> tuple[str, ...]:
        """What to ask the model for. The first goes in the tag."""
        return (self.plural, *self.targets) if self.plural else self.targets

    @property
    def ordered(self) -> bool:
        """Whether it must keep its place among its kind: tags nest, and %s is filled in turn."""
        return self.kind in ("markup", "positional")

    def moved(self, by: int) -> Self:
        return replace(self, start=self.start + by, end=self.end + by)


def find_constraints(
    text: str,
    matches: Sequence[Match],
    sentences: Sequence[tuple[int, int]],
    languages: tuple[Language, Language],
    choose: Choice,
) -> list[Constraint]:
    """The line's constraints from left to right. A term inside a URL or a tag is not one."""
    placeholders, prose = find_placeholders(text), without_markup(text)
    openings = {word.start() for span in sentences if (word := WORD.search(prose, *span))}
    constraints = []
    for match in matches:
        touched = [p for p in placeholders if p.start < match.end and match.start < p.end]
        if all(match.start <= p.start and p.end <= match.end for p in touched):
            placeholders = [p for p in placeholders if p not in touched]
            constraints.append(_term(text, match, match.start in openings, languages, choose))
    for found in placeholders:
        written = text[found.start : found.end]
        entry = Entry(written, (written,))
        constraints.append(Constraint(entry, found.start, found.end, entry.targets, found.kind))
    return sorted(constraints, key=lambda constraint: constraint.start)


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
    # English inflects for number alone, so there an inflected term is a plural.
    if targets and source.code == "en" and written != entry.source:
        if any(found.inflected for found in find_forms([entry.source], written, source)):
            plural = pluralise(targets[0], target)
        if plural and not find_targets(entry, plural, target):
            plural = None
    forms = tuple(map(cased, targets))
    return Constraint(entry, match.start, match.end, forms, plural=plural and cased(plural))


def without_markup(text: str) -> str:
    """The text with spaces in place of its inline tags."""
    for found in find_placeholders(text):
        if found.kind == "markup":
            text = text[: found.start] + " " * (found.end - found.start) + text[found.end :]
    return text
