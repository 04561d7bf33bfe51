"""Showing a command or a chat model which plural form is wanted, by a number that selects it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from raytm.checks.source import Constraint
from raytm.engines.engine import Candidate, Engine, Strategy
from raytm.engines.request import Request
from raytm.languages.language import Language
from raytm.segments.plural_forms import has_several_plurals
from raytm.segments.results import Flag

_UNNUMBERED = Flag(
    "grammar", "may be another plural form, since the engine did not keep its number"
)


def translate_numbered(
    engine: Engine, sources: Sequence[Request], strategy: Strategy, language: Language
) -> list[list[Candidate]]:
    """Given `%d files`, such an engine would write the same words for each of Russian's plurals.

    A model is shown its numbers by `engines.unknown_words`.
    """
    abilities = engine.abilities
    if not (abilities.markup and abilities.translating and has_several_plurals(language)):
        return engine.translate(sources, strategy)
    numbered = [*map(_numbered, sources)]
    answers = engine.translate([source for source, _ in numbered], strategy)
    restored = [_restored(a[0], fields) for a, (_, fields) in zip(answers, numbered, strict=True)]
    failed = [source for source, each in zip(sources, restored, strict=True) if each is None]
    again = iter(engine.translate(failed, strategy) if failed else ())
    return [
        [each or _doubted(next(again)[0], first[0])]
        for each, first in zip(restored, answers, strict=True)
    ]


def _numbered(source: Request) -> tuple[Request, dict[str, str]]:
    """The source with a number for each count, and the field that each number stands for."""
    fields, taken = dict[str, str](), set(re.findall(r"\d+", source.markup()))
    for count in reversed(source.constraints):
        free = (n for n in map(str, count.numbers) if n not in taken and n not in fields)
        # The singular says what 1 would, and an engine would spell that out.
        if count.numbers[:1] != (1,) and (number := next(free, None)):
            source, fields[number] = _with_text(source, count, number), count.targets[0]
    return source, fields


def _with_text(source: Request, field: Constraint, text: str) -> Request:
    start, end, shift = field.start, field.end, len(text) - (field.end - field.start)
    codes = (
        each.at(each.start + shift, each.end + shift) if each.start >= end else each
        for each in source.codes
        if (each.start, each.end) != (start, end)
    )
    constraints = (
        each.at(each.start + shift, each.end + shift) if each.start >= end else each
        for each in source.constraints
        if (each.start, each.end) != (start, end)
    )
    text = source.text[:start] + text + source.text[end:]
    return replace(source, text=text, codes=tuple(codes), constraints=tuple(constraints))


def _restored(candidate: Candidate, fields: dict[str, str]) -> Candidate | None:
    parts = re.split(r"(\d+)", candidate.text)
    if any(parts.count(number) != 1 for number in fields):
        return None
    return replace(candidate, text="".join(fields.get(part, part) for part in parts))


def _doubted(candidate: Candidate, first: Candidate) -> Candidate:
    usage = candidate.usage + first.usage if candidate.usage else first.usage
    return replace(candidate, flags=(*candidate.flags, _UNNUMBERED), usage=usage)
