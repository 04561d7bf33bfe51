"""What a format is given to translate its segments with.

A format is one function from a file's content and a `Job` to the new content. It runs twice. The
first time, the job notes each segment and gives it back as it is. The second time, it has their
translations. So no format needs to keep places, and one segment may stand in another's code.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.documents.neutral import NeutralSegment
from raytm.documents.pieces import write
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.languages.language import Language
from raytm.languages.plurals import Numbers, numbers_for
from raytm.languages.tags import distance, parse_code
from raytm.segments.results import Flag, Translation
from raytm.segments.segment import Segment

Request = str | Segment
"""What the translator is asked: a line with markup, or a segment."""


class Translated(NamedTuple):
    segment: Segment
    flags: Sequence[Flag] = ()


@dataclass
class Job:
    path: Path
    source: str
    target: str
    answers: Mapping[Request, Translation] | None = None
    """None in the first run."""
    requests: dict[Request, None] = field(default_factory=dict)
    results: dict[Request, tuple[str, Translation]] = field(default_factory=dict)
    """Each distinct segment's plain text, and its translation."""
    changes: int = 0
    """How many segments have changed so far."""

    def translate(
        self,
        segment: Segment,
        *,
        message: bool = False,
        numbers: Numbers = (),
        printf: bool | None = None,
    ) -> Translated:
        """In a `message` of software, tags, entities and ICU syntax in the text are markup.

        One that is a plural form has its `numbers`. Its file may say whether it goes to `printf`.
        """
        neutral = NeutralSegment(segment, message, numbers, printf)
        if neutral.input is None:
            return Translated(segment)
        if self.answers is None:
            self.requests[neutral.input] = None
            return Translated(segment)
        translated, shown = neutral.restore(self.answers[neutral.input])
        self.results.setdefault(neutral.input, (neutral.shown, shown))
        self.changes += translated is not segment
        return Translated(translated, shown.flags)

    def rewrite(
        self,
        segment: Segment,
        escape: Callable[[str], str] = str,
        *,
        message: bool = False,
        numbers: Numbers = (),
        printf: bool | None = None,
    ) -> str | None:
        """The translation in the document's markup, or None if it is the same as its source."""
        translated = self.translate(
            segment, message=message, numbers=numbers, printf=printf
        ).segment
        return None if translated is segment else write(translated, escape)

    def numbers_of(self, category: str | None) -> Numbers:
        """The numbers of a plural form that a file names as CLDR does. Any other name has none."""
        if category not in ("zero", "one", "two", "few", "many", "other"):
            return ()
        return numbers_for(category, Language.of(self.source), Language.of(self.target))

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
            logging.getLogger(__name__).warning("%s: %s", self.path, message)


def is_language(code: str, wanted: str) -> bool:
    return distance(parse_code(code), wanted) is not None
