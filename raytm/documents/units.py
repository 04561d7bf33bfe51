"""Any document as a list of units."""

from pathlib import Path

from raytm.documents.document import Document
from raytm.segments.units import Unit


def read_units(
    path: Path, languages: tuple[str, str], format: str | None = None, encoding: str | None = None
) -> list[Unit]:
    """The units in their order, with the neutral tags that the translator sees.

    `source.markup()` is a unit as a line. A key whose string has no words, or is empty, gives a
    unit that is locked.
    """
    return [each.unit() for each in Document(path, languages, format, encoding).found]
