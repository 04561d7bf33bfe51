"""A reviewed translation as the memory holds it, and the place for which one is wanted."""

from dataclasses import dataclass

from raytm.languages.plurals import Numbers


@dataclass(frozen=True, slots=True)
class Occurrence:
    """Where a source stands. The neighbours are given by their keys, and are empty if unknown."""

    id: str = ""
    context: str = ""
    before: str = ""
    after: str = ""
    numbers: Numbers = ()
    """If it is a plural form, the counts for which it is shown."""


@dataclass(frozen=True, slots=True)
class StoredUnit:
    source: str
    target: str
    """Both are lines, which may have markup."""
    occurrence: Occurrence
    tagged: tuple[str, str] | None = None
    """Both with neutral tags, if their file has inline codes or line breaks there."""
    other_sources: tuple[str, ...] = ()
    """What else a plural form may be the translation of."""
    locale_distance: int | None = 0
    """How far its locale is from the wanted one. With None it is too far to be reused."""
    date: int = 0
    """In seconds since 1970, or 0 if its file does not say."""
    is_part: bool = False
    """Whether it is a sentence that was cut out of a stored paragraph."""
