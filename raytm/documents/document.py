"""A file in one of the formats: its segments, and its content with their translations."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name

from raytm.core.errors import InputError
from raytm.documents.formats import FORMATS, format_of
from raytm.documents.job import Job
from raytm.formats.compression import open_bytes
from raytm.formats.encodings import Encoding, decode
from raytm.segments.results import Translation
from raytm.segments.units import Unit

MAX_TEXT_BYTES, MAX_OFFICE_BYTES = 100_000_000, 1_000_000_000


class Document:
    """Reading it finds whatever is wrong with it, before any of it is translated."""

    def __init__(
        self,
        path: Path,
        languages: tuple[str, str],
        format: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.path, self._languages, self._given = path, languages, encoding
        self._format = FORMATS[format_of(path, format)]
        limit = MAX_OFFICE_BYTES if self._format.is_archive else MAX_TEXT_BYTES
        with open_bytes(path) as file:
            self._content = b"" if path.stat().st_size > limit else file.read(limit + 1)
        if max(path.stat().st_size, len(self._content)) > limit:
            raise InputError(
                f"{path} is larger than {limit:,} bytes.\nSplit it into smaller documents."
            )
        job = Job(path, *languages)
        self._run(job)
        self.found = job.found

    @cached_property
    def units(self) -> list[Unit]:
        """Those that have words to translate, in their order."""
        return [unit for each in self.found if (unit := each.unit()).state != "locked"]

    def translated(
        self, answers: Mapping[str, Translation]
    ) -> tuple[bytes, dict[str, tuple[str, Translation]]]:
        """The new content, given translations with neutral tags by the ids of their units.

        A unit without one stays as it is. Each answered unit's plain text and translation come
        back too, as a reviewer reads them.
        """
        job = Job(self.path, *self._languages, answers)
        return self._run(job), job.results

    def _run(self, job: Job) -> bytes:
        translate = resolve_name(f"raytm.documents.{self._format.function}")
        if self._format.is_archive:
            return translate(self._content, job)
        text, encoding = decode(self._content, self.path, self._given, self._format.declaration)
        if "\n" in text or "\r" not in text:
            job.text = text
            new = translate(text, job)
        else:
            # A format need not know that a lone CR may end lines too.
            job.text = text.replace("\r", "\n")
            new = translate(job.text, job).replace("\n", "\r")
        if new == text:
            return self._content
        # A catalogue's new header says UTF-8, and gettext refuses a byte-order mark.
        encoding = Encoding("utf-8") if self._format is FORMATS["po"] else encoding
        return encoding.encode(new, self._format.has_references)
