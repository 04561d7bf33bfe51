"""Reusing a memory's translation. It outranks the glossary, and is flagged like any other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from raytm.checks.assess import assess
from raytm.checks.checker import Checker
from raytm.checks.codes import compare_codes
from raytm.checks.source import Source
from raytm.engines.engine import Engine
from raytm.formats.inline import TAG
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.memory.keys import line_key, text_key
from raytm.memory.memory import Memory
from raytm.memory.ranking import Rivals
from raytm.memory.retagging import bare, retag
from raytm.memory.units import Occurrence, StoredUnit
from raytm.segments.markup import read_markup
from raytm.segments.results import Flag, Translation, shift
from raytm.segments.segment import Segment
from raytm.translation.finishing import Finished, Placed, Plain, with_codes

_BREAKS = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]+ *")
_HARMLESS = re.compile(r"has a stray [^%{$<]")
"""A translator may add an address or an emoji, though not a field or a tag."""


class Recalled(NamedTuple):
    """A sentence's translation, or the reason why the memory's could not be used."""

    segment: Segment | None = None
    """It has its own codes if they are the source's. Otherwise it has none yet."""
    flags: Sequence[Flag] = ()
    is_part: bool = False


@dataclass(frozen=True)
class Recall:
    """A memory, as it is asked for one line."""

    memory: Memory
    languages: tuple[Language, Language]
    occurrence: Occurrence
    earlier: Memory | None = None
    """The unit's own translation from before its source changed."""

    def message(self, line: str, glossary: Glossary) -> Translation | list[Flag]:
        """A plural form or an ICU message as a whole, whose branches are the translator's own."""
        body, refusals = line.strip(), list[Flag]()
        rivals = self.memory.rivals(line_key(body), body, self.languages)
        for unit in rivals.ranked(self.occurrence):
            if text_key(body) in map(text_key, (unit.source, *unit.other_sources)):
                text = unit.target if "\n" in body else _BREAKS.sub(" ", unit.target)
            elif (text := _retagged(unit, body) or "") == "":
                continue
            start = line.index(body)
            sources = [body, *(each for each in unit.other_sources if each != body)]
            best, checked = Checker(glossary).check_closest(sources, text)
            if refusal := _refusal(unit, checked.flags):
                refusals += refusal
                continue
            if best:
                checked = replace(checked, terms=[], unapplied=[])
            return replace(
                checked.moved(shift(start), shift(start)),
                text=line[:start] + text + line[start + len(body) :],
                flags=[*checked.flags, *refusals[:1], *_doubts(unit, rivals, self.occurrence)],
                origin="memory",
            )
        return refusals[:1]

    def sentences(self, sentences: Sequence[Source]) -> list[Recalled]:
        """For the sentences of the line, in their order."""
        place = self.occurrence
        keys = [place.before, *(text_key(each.text) for each in sentences), place.after]
        return [
            self._sentence(each, keys[at + 1], replace(place, before=keys[at], after=keys[at + 2]))
            for at, each in enumerate(sentences)
        ]

    def _sentence(self, source: Source, key: str, place: Occurrence) -> Recalled:
        rivals, refusals = self.memory.rivals(key, source.markup(), self.languages), list[Flag]()
        for unit in rivals.ranked(place):
            if (segment := _with_own_codes(unit, source, self.languages)) is None:
                if key not in (text_key(unit.source), line_key(unit.source)):
                    continue
                segment = _without_codes(unit, source)
                flags = assess(source, segment.text, self.languages).flags
                if "\t" in source.text.strip():
                    flags.append(Flag("placeholder", "has no place for the source's breaks"))
                if refusal := _refusal(unit, flags):
                    refusals += refusal * (not unit.is_part)
                    continue
            return Recalled(segment, [*refusals[:1], *_doubts(unit, rivals, place)], unit.is_part)
        return Recalled(None, refusals[:1])


def finish_recalled(
    engine: Engine, source: Source, recalled: Recalled, languages: tuple[Language, Language]
) -> Finished:
    """The engine only aligns words, for the codes that the translation does not have yet."""
    assert recalled.segment
    placed = Placed(recalled.segment, [])
    if source.codes and not recalled.segment.codes:
        places = assess(source, recalled.segment.text, languages).placing.places
        [placed] = with_codes(engine, [source], [Plain(recalled.segment.text, places)])
    verdict = assess(source, placed.segment, languages)
    flags = [*verdict.flags, *placed.doubts, *recalled.flags]
    # Nobody has reviewed a paragraph's sentence among its new neighbours.
    return Finished(placed.segment, verdict.terms, flags, None, from_memory=not recalled.is_part)


def _retagged(unit: StoredUnit, markup: str) -> str | None:
    if unit.tagged and TAG.search(markup) and bare(unit.tagged[0]) == bare(markup):
        return retag(*unit.tagged, markup)
    return None


def _with_own_codes(
    unit: StoredUnit, source: Source, languages: tuple[Language, Language]
) -> Segment | None:
    """The translation with the source's codes where its reviewer put them, if it has them all."""
    if not source.codes:
        return None
    markup = source.markup()
    is_same = text_key(unit.source) == text_key(markup)
    text = _retagged(unit, markup) or (_BREAKS.sub(" ", unit.target) if is_same else None)
    if text is None or any(compare_codes(source, segment := read_markup(text, like=source))):
        return None
    return None if _refusal(unit, assess(source, segment.text, languages).flags) else segment


def _without_codes(unit: StoredUnit, source: Source) -> Segment:
    text = _BREAKS.sub(" ", unit.target)
    is_marked = text_key(unit.source) != text_key(source.text)
    return Segment(read_markup(text, like=source).text.strip() if is_marked else text)


def _refusal(unit: StoredUnit, flags: Sequence[Flag]) -> list[Flag]:
    """A translation that would break the program or the file is the only kind that is not used."""
    faults = [
        flag.message
        for flag in flags
        if flag.kind == "placeholder" and not _HARMLESS.match(flag.message)
    ][:1]
    return [
        Flag("match", f"the memory's translation is not used, as it {fault}: {unit.target}")
        for fault in faults
    ]


def _doubts(unit: StoredUnit, rivals: Rivals, wanted: Occurrence) -> list[Flag]:
    stored = unit.occurrence
    if not stored.context or stored.context == wanted.context:
        return []
    is_same_unit = stored.id and stored.id == wanted.id
    if wanted.context or (not is_same_unit and rivals.is_contested):
        return [Flag("match", f"the memory has this translation for the context {stored.context}")]
    return []
