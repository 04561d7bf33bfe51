"""What decides a unit's translation beside its source, so that a change redoes only that unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import raytm
from raytm.checks.assess import limit_flags
from raytm.checks.checker import Checker
from raytm.checks.codes import with_fault
from raytm.core.digests import Digests
from raytm.core.stages import fingerprint_of
from raytm.documents.found import Found
from raytm.documents.lookups import look_up
from raytm.documents.pairing import with_target
from raytm.documents.record import hash_of
from raytm.documents.reviewing.corrections import Corrections
from raytm.engines.spec import EngineSpec, fingerprint, languages_of
from raytm.glossary.entries import Entry
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.memory.keys import line_key, text_key
from raytm.memory.memory import Memory
from raytm.memory.units import Occurrence
from raytm.model.cache import user_cache
from raytm.segments.results import Translation
from raytm.translation.near.precedents import near_matches
from raytm.translation.recall import Recall

_EDGE = re.compile(r"<r\d+/>")


def engine_hash(steps: Sequence[EngineSpec], terms: str, beam: int) -> str:
    engine = fingerprint(steps, Digests(user_cache()))
    return fingerprint_of(engine, languages_of(steps), terms, beam)[:8]


@dataclass(frozen=True)
class Basis:
    languages: tuple[str, str]
    engine: str | None
    """Its hash. A dry run that does not have the model takes it to be the same."""
    glossary: Glossary
    memory: Memory
    applies_terms: bool
    knows_glossary: bool = True
    """False if the glossary is that of a model that is not there."""

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.glossary)

    @cached_property
    def corrections(self) -> Corrections:
        return Corrections(self.memory.returned, self.languages[1], self.checker)

    @cached_property
    def language_pair(self) -> tuple[Language, Language]:
        return Language.of(self.languages[0]), Language.of(self.languages[1])

    @cached_property
    def near_version(self) -> str:
        """It changes whenever `near` may give another answer."""
        return hash_of(f"{raytm.__version__} {self.languages} {self.memory.digest()}")

    @cached_property
    def terms_version(self) -> str:
        """It changes whenever `terms` may give another answer."""
        return hash_of(self.near_version + (self.glossary.to_json() if self.applies_terms else ""))

    def check(self, source: Found, target: Found) -> tuple[str, Translation]:
        """The plain source, and its translation with the terms and flags that it has now."""
        neutral = source.neutral()
        if neutral.input is None:
            return neutral.shown, Translation(target.neutral().shown)
        unit = with_target(source.unit(), target.unit())
        ours, theirs = unit.source.markup(), unit.target.markup() if unit.target else ""
        # Word puts bookmarks of its own into a paragraph that was edited.
        checked = self.checker.check(ours, theirs if _EDGE.search(ours) else _EDGE.sub("", theirs))
        shown = neutral.restore(replace(checked, flags=[]))[1]
        flags = with_fault(checked.flags, target.fault)
        flags += limit_flags(shown.text, unit.limit)
        return neutral.shown, replace(shown, flags=flags)

    def terms(self, source: Found, neighbours: tuple[str, str]) -> str:
        """A hash of the unit's own entries and exact matches, which is empty if it has none."""
        own = list[str]()
        if self.glossary and self.applies_terms:
            own += (
                self._entry(match.entry) for match in self.glossary.match(key_of_source(source))
            )
        if self.memory:
            own += self._matches(source, neighbours)
        return hash_of("\n".join(own)) if own else ""

    def near(self, source: Found, neighbours: tuple[str, str]) -> str:
        """A hash of the near matches of the unit's sentences, which is empty if they have none."""
        key, recall = key_of_source(source), self._recall(source, neighbours)
        if recall.occurrence.numbers:
            return ""
        lookups = look_up(key, _markup(source), recall)
        texts = {each.sentence for each in lookups if not each.is_exact}
        # An engine that reads markup is given a paragraph whole.
        texts |= {key} if texts and not any(each.is_exact for each in lookups) else set()
        found = (
            unit for text in sorted(texts) for _, unit in islice(near_matches(text, recall), 1)
        )
        written = "\n".join(f"{unit.source}\t{unit.target}" for unit in found)
        return written and hash_of(written)

    def _recall(self, source: Found, neighbours: tuple[str, str]) -> Recall:
        context, numbers = source.details.get("context", ""), source.details.get("numbers", ())
        place = Occurrence(source.id, context, *neighbours, numbers)
        return Recall(self.memory, self.language_pair, place)

    def _entry(self, entry: Entry) -> str:
        if id(entry) not in self._entries:
            self._entries[id(entry)] = entry, fingerprint_of(entry)
        return self._entries[id(entry)][1]

    @cached_property
    def _entries(self) -> dict[int, tuple[Entry, str]]:
        return {}

    def _matches(self, source: Found, neighbours: tuple[str, str]) -> Iterator[str]:
        key, markup, languages = key_of_source(source), _markup(source), self.language_pair
        place = self._recall(source, neighbours).occurrence
        sentences = (key[start:end] for start, end in find_sentences(key, languages[0]))
        for each, line in ({text: text for text in sentences} | {key: markup}).items():
            yield from (
                unit.target for unit in self.memory.rivals(each, line, languages).ranked(place)[:1]
            )


def _markup(source: Found) -> str:
    return source.unit().source.markup() if source.segment.codes else source.segment.text


def key_of_source(source: Found) -> str:
    """Its plain text, as the memory and the glossary read it."""
    segment = source.unit().source if source.segment.codes else source.segment
    return line_key(segment.text) if source.details.get("message") else text_key(segment.text)
