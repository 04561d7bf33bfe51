"""A segment as a format finds it in its document, with all that the format knows of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self, TypedDict

from raytm.checks.assess import limit_flags
from raytm.documents.neutral import NeutralSegment
from raytm.documents.record import hash_of
from raytm.languages.plurals import Numbers
from raytm.segments.results import Translation
from raytm.segments.segment import Segment, Span
from raytm.segments.units import State, Unit


class PluralForm(NamedTuple):
    other: str
    """The id of its plural's form `other`."""
    counts: Numbers
    """All below 200 for which the target language shows it."""
    is_optional: bool
    """Whether a translation may do without it, as French does without its form for millions."""


class Details(TypedDict, total=False):
    """What a format knows of a segment. `Unit` says what the first five mean."""

    id: str
    """By default, the line on which its span starts. A repeated id gets a number."""
    context: str
    notes: tuple[str, ...]
    limit: int | None
    structure: str
    span: Span
    """Where the text writes it, or the segment in whose code it stands."""
    part: str
    """The member of an archive that the span is in."""
    message: bool
    """In a message of software, tags, entities and ICU syntax in the text are markup."""
    numbers: Numbers
    """The counts for which a plural form is shown."""
    form: PluralForm
    is_every_form: bool
    """Whether a translation has one text where its source has a plural."""
    is_data: bool
    """Whether a catalogue's string is a setting or a pattern, and no text."""
    fault: Callable[[], str | None]
    """Finds why a program could not use a catalogue's translation in place of its source."""
    printf: bool | None
    """Whether its file says that it goes to printf."""
    member: str
    """The list or the entry of a catalogue that holds it."""
    state: State
    """That of a bilingual file's translation. A person who approves it makes it their own."""
    earlier: tuple[str, str] | None
    """In a bilingual file, a person's translation, after the source that it was written for."""
    layout: str
    """What its span has beside the segment, such as a paragraph's style."""
    times: tuple[float, ...]
    """When each of its cues starts."""


class Found(NamedTuple):
    """A segment as its document has it, with the document's own codes."""

    id: str
    segment: Segment
    details: Details
    words: str = ""
    """A hash of its text."""
    whole: str = ""
    """A hash of its text with its markup."""
    is_value: bool = False
    """Whether it is a catalogue's member as it is written, and no text to translate."""

    @classmethod
    def hashed(cls, id: str, segment: Segment, details: Details) -> Self:
        text = written = segment.text
        if segment.codes and "part" in details:
            # Office writes the same codes in another way each time that it saves a file.
            codes = (each for each in segment.codes if each.pair is not None or each.kind != "open")
            written = repr([text, *((code.kind, code.start) for code in codes)])
        elif segment.codes:
            written = segment.markup()
        written += details.get("state", "") + details.get("layout", "")
        if written == text and "structure" not in details:
            return cls(id, segment, details, words := hash_of(text), words)
        words = words_hash(text) if "structure" in details else hash_of(text)
        return cls(id, segment, details, words, hash_of(written.replace("\r\n", "\n")))

    @property
    def is_placed(self) -> bool:
        """Whether it has only a place, and no key."""
        return "structure" in self.details

    @property
    def member(self) -> str:
        return self.details.get("member", self.id)

    @property
    def is_blank(self) -> bool:
        return not (self.segment.codes or self.segment.text.strip())

    @property
    def has_letters(self) -> bool:
        return not self.is_value and any(map(str.isalpha, self.segment.text))

    @property
    def fault(self) -> str | None:
        return self.details["fault"]() if "fault" in self.details else None

    def neutral(self) -> NeutralSegment:
        details = self.details
        return NeutralSegment(
            self.segment,
            details.get("message", False),
            details.get("numbers", ()),
            details.get("printf"),
        )

    def restore(self, answer: Translation) -> tuple[Segment, str, Translation]:
        """A translation with the document's codes, and both sides as a reviewer reads them."""
        neutral = self.neutral()
        segment, shown = neutral.restore(answer)
        if too_long := limit_flags(shown.text, self.details.get("limit")):
            shown = replace(shown, flags=[*shown.flags, *too_long])
        return segment, neutral.shown, shown

    def unit(self) -> Unit:
        """It is locked if it has no words to translate."""
        neutral, details = self.neutral(), self.details
        return Unit(
            self.id,
            neutral.source,
            context=details.get("context", ""),
            state="locked" if neutral.input is None else "untranslated",
            notes=details.get("notes", ()),
            limit=details.get("limit"),
            structure=details.get("structure", ""),
            tags=neutral.tags,
            earlier=details.get("earlier"),
        )


def words_hash(text: str) -> str:
    """It is the same wherever lines are broken."""
    return hash_of("".join(text.split()))
