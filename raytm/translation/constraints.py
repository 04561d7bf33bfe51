"""What a translation must hold: the terms and placeholders of its source."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from raytm.glossary.entries import Entry, Match
from raytm.model.settings import Choice
from raytm.text.capitals import follow_capitals
from raytm.text.language import Language
from raytm.text.placeholders import PlaceholderKind, find_placeholders
from raytm.text.words import WORD


@dataclass(frozen=True, slots=True)
class Constraint:
    """A span of the source, and what must stand for it. A placeholder is its own target."""

    entry: Entry
    start: int
    end: int
    targets: tuple[str, ...]
    """The entry's targets with this occurrence's capitals. The first goes in the tag."""
    kind: Literal["term"] | PlaceholderKind = "term"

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
    target: Language,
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
            constraints.append(_term(text, match, match.start in openings, target, choose))
    for found in placeholders:
        written = text[found.start : found.end]
        entry = Entry(written, (written,))
        constraints.append(Constraint(entry, found.start, found.end, entry.targets, found.kind))
    return sorted(constraints, key=lambda constraint: constraint.start)


def _term(text: str, match: Match, first: bool, language: Language, choose: Choice) -> Constraint:
    entry, written = match.entry, text[match.start : match.end]
    targets = [
        target
        if entry.case_sensitive
        else follow_capitals(
            target, entry.source, written, starts_sentence=first, language=language
        )
        for target in entry.targets
    ]
    if choose == "random":
        # Seeded by the line, so that its translation does not depend on the lines around it.
        random.Random(f"{match.start} {text}").shuffle(targets)
    return Constraint(entry, match.start, match.end, tuple(targets))


def without_markup(text: str) -> str:
    """The text with spaces in place of its inline tags."""
    for found in find_placeholders(text):
        if found.kind == "markup":
            text = text[: found.start] + " " * (found.end - found.start) + text[found.end :]
    return text
