"""What every bilingual format is read into."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from raytm.core.errors import InputError
from raytm.formats.grammar import Grammar
from raytm.formats.lines import Window

Status = Literal["preferred", "admitted", "forbidden", "do-not-translate", "not-a-term"]
Columns = tuple[int | str, int | str]
"""The source and target columns, by header name or counted from 1."""


class Fault(NamedTuple):
    """Why a glossary's row cannot be taken as it was read."""

    kind: Literal["split-cell", "merged-rows", "no-translation"]
    cause: str
    remedy: str


class Row(NamedTuple):
    """A source and its translation. A side that the file lacks is empty."""

    line: int
    """The line of a text file; the row or unit number in other formats."""
    source: str
    target: str
    status: Status = "admitted"
    case_sensitive: bool | None = None
    match: Literal["exact", "inflected"] | None = None
    distance: int = 0
    """How far the row's own language tags are from those asked for."""
    grammar: Grammar | None = None
    advisory: bool = False
    domains: frozenset[str] = frozenset()
    tagged: tuple[str, str] | None = None
    """The source and the target with tags for their inline codes, if they have any."""
    other_sources: tuple[str, ...] = ()
    """What else a plural form may be the translation of."""
    context: str = ""
    """What tells this source from another with the same words, as PO's msgctxt does."""
    fault: Fault | None = None
    id: str = ""
    """The unit's id, as a document of this format would name it."""
    date: datetime | None = None
    """When the translation was last changed, if the file says. Without a zone, it is in UTC."""
    numbers: tuple[int, ...] = ()
    """If it is a plural form, the counts below 200 for which it is shown."""
    locales: tuple[str, str] = ("", "")
    """The file's own tags for the source and the target, such as `en-US` and `pt_PT`."""
    limit: int | None = None
    """The most characters that the translation may have."""
    starts_memory: bool = False
    """In a file that joins several memories, whether it is the first row of one."""

    @property
    def is_complete(self) -> bool:
        """A forbidden target needs no source. It is then forbidden in every translation."""
        if self.status == "not-a-term":
            return bool(self.source)
        return bool(self.target and (self.source or self.status == "forbidden"))


@dataclass(frozen=True, slots=True)
class BilingualFile:
    """A file, and what to take from it."""

    path: Path
    source: str
    target: str
    columns: Columns | None = None
    encoding: str | None = None
    glossary: bool = False
    """Whether the file holds terms, with their statuses and synonyms, rather than sentences."""
    window: Window | None = None
    """The lines to take of a TSV file, if not all."""
    whole: bool = False
    """Whether to give inline codes and plural forms too."""
    drafts: bool = False
    """Whether to give the translations that nobody has reviewed."""

    def warn_of_unreviewed(self, count: int, remedy: str) -> None:
        if count and not self.glossary:
            logging.getLogger(__name__).warning(
                f"{self.path}: unreviewed translations are left out: {count:,}. {remedy}."
            )

    def lacks_pair(self, languages: Iterable[str], remedy: str = "") -> InputError:
        """The error for a file that is in other languages."""
        return InputError(
            f"{self.path} has nothing from {self.source} to {self.target}. "
            f"Its languages are: {', '.join(sorted(set(languages))) or 'none'}.\n"
            f"Check the source and target languages{remedy}."
        )


def weblate_status(flags: Iterable[str]) -> Status:
    """Weblate keeps a glossary's statuses as flags, whatever the format."""
    names = {flag.strip() for flag in flags}
    if "forbidden" in names:
        return "forbidden"
    return "do-not-translate" if "read-only" in names else "admitted"
