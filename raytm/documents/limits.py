"""The limits on length that a PO or XLIFF file sets, for the rows that are read from it."""

import re
from collections.abc import Iterator

from raytm.formats.bilingual import format_of, is_xliff
from raytm.formats.compression import open_bytes
from raytm.formats.elements import read_elements
from raytm.formats.encodings import PO_DECLARATION, decode
from raytm.formats.inline import plain_text
from raytm.formats.po import Catalogue
from raytm.formats.rows import BilingualFile, Row
from raytm.formats.xliff import segments_by_unit

_FORM_NUMBER = re.compile(r"\[\d+\]\Z")


class Limits:
    """Where two files give one for the same unit, that of the later file counts."""

    def __init__(self, *files: BilingualFile) -> None:
        self._limits = {
            (_FORM_NUMBER.sub("", id), source): limit
            for file in files
            for id, source, limit in _read(file)
            if limit
        }

    def of(self, row: Row) -> int | None:
        return self._limits.get((_FORM_NUMBER.sub("", row.id), row.source))


def _read(file: BilingualFile) -> Iterator[tuple[str, str, int | None]]:
    if is_xliff(file.path):
        for _, segments in segments_by_unit(read_elements(file, "trans-unit", "unit")):
            yield from ((s.id, plain_text(s.source), s.limit) for s in segments if s.limit)
    elif format_of(file.path) in (".po", ".pot"):
        with open_bytes(file.path) as stream:
            declaration = None if file.encoding else PO_DECLARATION
            text, _ = decode(stream.read(), file.path, file.encoding, declaration)
        catalogue = Catalogue(text, file.path)
        for entry in catalogue.entries:
            [(unit, _)] = catalogue.units(entry, [()])
            yield from ((unit.id, source, unit.limit) for source in entry.key[1:])
