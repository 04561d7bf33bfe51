"""What a format is given to translate its segments with.

A format is one function from a file's content and a `Job` to the new content. It runs twice. The
first time, the job notes each segment and gives it back as it is. The second time, it has their
translations. So no format needs to keep places, and one segment may stand in another's code.
"""

import logging
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, Unpack

from raytm.core.errors import InputError
from raytm.documents.editing import Editor
from raytm.documents.found import Details, Found, words_hash
from raytm.documents.members import Member
from raytm.documents.pieces import write
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.languages.cldr import CATEGORIES
from raytm.languages.language import Language
from raytm.languages.plurals import Numbers
from raytm.languages.tags import distance, parse_code
from raytm.segments.plural_forms import numbers_of_form
from raytm.segments.results import Flag, NearMatch, Translation
from raytm.segments.segment import Segment
from raytm.segments.units import Unit

_LOG = logging.getLogger(__name__)
_MOST_LINES = 40
_Line = TypeVar("_Line")


class Translated(NamedTuple):
    segment: Segment
    flags: Sequence[Flag] = ()
    is_final: bool = False
    """Whether a person wrote it, and it has no fault."""
    matches: Sequence[NearMatch] = ()


@dataclass
class Job:
    path: Path
    source: str
    target: str
    answers: Mapping[str, Translation] | None = None
    """By id, with neutral tags. None in the first run. A unit that has none stays as it is."""
    text: str = ""
    """The text that spans are in. A catalogue's first run may give it the target's keys."""
    found: list[Found] = field(default_factory=list)
    """The segments of the first run. Those with neither a key nor words are left out."""
    results: dict[str, tuple[str, Translation]] = field(default_factory=dict)
    """By id, each answered segment's plain text, and its translation."""
    changes: int = 0
    """How many segments have changed so far."""
    segments: dict[str, Segment] = field(default_factory=dict)
    """By id, each answered segment's translation with the document's own codes."""
    output: str = ""
    """The text that the second run made."""
    members: list[Member] = field(default_factory=list)
    """Those of a catalogue."""
    editor: Editor | None = None
    """A catalogue's, from which an update takes the members that it needs."""
    parsed: Any = None
    """What a format keeps from its first run for its second."""
    original: Any = None
    """In a catalogue's translation, what was `parsed` of its source."""
    data: list[str] = field(default_factory=list)
    """The ids of a catalogue's strings that are no text."""
    relabelling: tuple[int, int, str] | None = None
    """The edit by which a catalogue would name the target language, if it does not yet."""
    known: Collection[str] = ()
    """In a translation, the hashes of the words that its units had when it was last seen."""
    times: Sequence[tuple[float, ...]] = ()
    """In a translation of subtitles, the times of each unit of its source."""
    _uses: dict[str, int] = field(default_factory=dict)
    _member_uses: dict[str, int] = field(default_factory=dict)
    _offset: int = 0

    def translate(self, segment: Segment, **details: Unpack[Details]) -> Translated:
        if "structure" in details and not _has_words(Found("", segment, details)):
            return Translated(segment)
        if self._offset and (span := details.get("span")):
            details["span"] = span[0] + self._offset, span[1] + self._offset
        id = self._identify(details)
        if self.answers is None:
            self.found.append(Found.hashed(id, segment, details))
        if not self.answers or id not in self.answers:
            return Translated(segment)
        translated, source, shown = Found(id, segment, details).restore(self.answers[id])
        self.results[id], self.segments[id] = (source, shown), translated
        self.changes += translated is not segment
        is_final = shown.origin is not None and not any(flag.is_fault for flag in shown.flags)
        return Translated(translated, shown.flags, is_final, shown.matches)

    def translate_message(self, unit: Unit, **details: Unpack[Details]) -> Translated:
        """Translate a unit of a bilingual file."""
        details |= {"id": unit.id, "context": unit.context, "notes": unit.notes}
        return self.translate(unit.source, **details | {"limit": unit.limit, "message": True})

    def rewrite(
        self, segment: Segment, escape: Callable[[str], str] = str, **details: Unpack[Details]
    ) -> str | None:
        """The translation in the document's markup, or None if it is the same as its source."""
        translated = self.translate(segment, **details).segment
        return None if translated is segment else write(translated, escape)

    @contextmanager
    def starting_at(self, offset: int) -> Iterator[None]:
        """Spans are given in a part of the text that starts here."""
        self._offset += offset
        yield
        self._offset -= offset

    def _identify(self, details: Details) -> str:
        if "id" in details:
            id = details["id"]
        elif "span" in details:
            id = f"line {bisect_right(self._line_starts, details['span'][0])}"
        else:
            id = f"unit {len(self._uses) + 1}"
        return _unique(id, self._uses)

    def identify(self, member: str) -> str:
        """An id that no other member has."""
        return _unique(member, self._member_uses)

    def wants(self, id: str) -> bool:
        """Whether a unit with a key has to be read at all, which in a large catalogue few have."""
        return self.answers is None or id in self.answers

    def regroup(
        self, groups: Iterable[list[_Line]], text_of: Callable[[_Line], str]
    ) -> Iterable[list[_Line]]:
        """Lines or cues that were one unit stay one, whatever their punctuation now suggests."""
        if not self.known:
            return groups
        lines = [
            (line, text_of(line), len(group) * (not at))
            for group in groups
            for at, line in enumerate(group)
        ]
        regrouped, at, is_open = list[list[_Line]](), 0, False
        while at < len(lines):
            # The guess comes first, and then the longest run.
            sizes = lines[at][2], *range(min(_MOST_LINES, len(lines) - at), 0, -1)
            texts = ((n, "".join(text for _, text, _ in lines[at : at + n])) for n in sizes if n)
            size = next((n for n, text in texts if words_hash(text) in self.known), 0)
            if size or lines[at][2] or not is_open:
                regrouped.append([])
            regrouped[-1] += (line for line, _, _ in lines[at : at + (size or 1)])
            at, is_open = at + (size or 1), not size
        return regrouped

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def numbers_of(self, category: str, is_ordinal: bool = False) -> Numbers:
        """The numbers of a plural form that a file names as CLDR does. Any other name has none."""
        if category not in CATEGORIES:
            return ()
        languages = Language.of(self.source), Language.of(self.target)
        return numbers_of_form(category, languages, is_ordinal)

    @property
    def knows_target(self) -> bool:
        return self.target != UNKNOWN_LANGUAGE

    def is_other_target(self, declared: str | None, has_translations: bool) -> bool:
        """Whether a bilingual file should be given the engine's target language as its own."""
        if not self.knows_target or (declared and is_language(declared, self.target)):
            return False
        if declared and has_translations:
            raise InputError(
                f"{self.path} has translations into {declared}, and the engine writes "
                f"{self.target}.\nUse an engine for {declared}, or a file for {self.target}."
            )
        if declared and not is_language(declared, self.source):
            self.warn(f"its target language was {declared}, and is now {self.target}")
        return True

    def warn(self, message: str) -> None:
        if self.answers is not None:
            _LOG.warning("%s: %s", self.path, message)


def is_language(code: str, wanted: str) -> bool:
    return distance(parse_code(code), wanted) is not None


def _unique(id: str, uses: dict[str, int]) -> str:
    while id in uses:
        uses[id] += 1
        id = f"{id} ({uses[id]})"
    uses[id] = 1
    return id


def _has_words(found: Found) -> bool:
    return any(map(str.isalpha, found.segment.text)) and found.neutral().input is not None
