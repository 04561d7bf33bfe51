"""A file in one of the formats: its units, and its content with their translations."""

import re
from collections.abc import Collection, Mapping
from copy import copy
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name

from raytm.core.errors import InputError
from raytm.documents.editing import Editor
from raytm.documents.formats import FORMATS, Format, format_of
from raytm.documents.found import Found
from raytm.documents.job import Job
from raytm.documents.record import hash_of
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.formats.compression import open_bytes
from raytm.formats.encodings import Encoding, decode, with_unicode_escapes
from raytm.segments.results import Translation
from raytm.segments.segment import Segment
from raytm.segments.units import Unit

MAX_TEXT_BYTES, MAX_OFFICE_BYTES = 100_000_000, 1_000_000_000
_NAMED = 5
_CHARSET = re.compile(r"(?<=charset=)[\w.:-]+")


def read_content(path: Path, format: Format) -> bytes:
    limit = MAX_OFFICE_BYTES if format.is_archive else MAX_TEXT_BYTES
    with open_bytes(path) as file:
        content = b"" if path.stat().st_size > limit else file.read(limit + 1)
    if max(path.stat().st_size, len(content)) > limit:
        raise InputError(
            f"{path} is larger than {limit:,} bytes.\nSplit it into smaller documents."
        )
    return content


class Document:
    """Reading it finds whatever is wrong with it, before any of it is translated."""

    def __init__(
        self,
        path: Path,
        languages: tuple[str, str],
        format: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self._languages, self._given = languages, encoding
        self.format = FORMATS[format_of(path, format)]
        self._read(
            path, read_content(path, self.format), self.format.function, Job(path, *languages)
        )
        self._starts = [each.details["times"] for each in self.found if "times" in each.details]
        if self.format.reader:
            outline = self.outline(self.text)
            self.members, holders = outline.members, {u.id: u.member for u in outline.found}
            for each in (each for each in self.found if "member" not in each.details):
                # A template need not have as many plural forms as its translation will.
                first = re.sub(r"\[\d+\]\Z", "[0]", each.id)
                each.details["member"] = holders.get(each.id) or holders[first]

    def _read(self, path: Path, content: bytes, function: str, job: Job) -> None:
        self.path, self.content, self.text = path, content, ""
        if not self.format.is_archive:
            text, self._encoding = self._decode(content, path)
            # A format need not know that a lone CR may end lines too.
            self._has_lone_cr = "\r" in text and "\n" not in text
            self.text = text.replace("\r", "\n") if self._has_lone_cr else text
        self._run(function, job)
        self.found, self.members, self._parsed = job.found, job.members, job.parsed
        # A catalogue is read with the keys that its translation needs.
        self.text, self._relabelling = job.text, job.relabelling

    def _decode(self, content: bytes, path: Path) -> tuple[str, Encoding]:
        try:
            return decode(content, path, self._given, self.format.declaration)
        except InputError:
            if self._given or self.format is not FORMATS["properties"]:
                raise
            # So Java reads a bundle that is not UTF-8.
            return decode(content, path, "latin-1")

    def translation(self, path: Path, content: bytes, known: Collection[str] = ()) -> "Document":
        """A translation of it, whose units are the translated texts even in a bilingual file.

        Where only a guess says which lines make one unit, those with `known` words do.
        """
        other = copy(self)
        vars(other).pop("units", None)
        vars(other).pop("values", None)
        # A bilingual file with nothing to translate is only copied, whatever its language.
        target = self._languages[1] if self.found else UNKNOWN_LANGUAGE
        job = Job(path, self._languages[0], target, known=known, times=self._starts)
        job.original = self._parsed
        try:
            other._read(path, content, self.format.reader or self.format.function, job)
        except InputError:
            if not self._given:
                raise
            # An output is UTF-8 if the input's encoding lacks some of its characters.
            other._given = None
            return other.translation(path, content, known)
        return other

    @cached_property
    def units(self) -> list[Unit]:
        """Those that have words to translate, in their order."""
        return [unit for each in self.found if (unit := each.unit()).state != "locked"]

    @cached_property
    def values(self) -> list[Found]:
        """A catalogue's members that are no units themselves: numbers, lists and whole entries."""
        ids, values = {each.id for each in self.found}, []
        for member in self.members:
            if not member.is_parent and member.id not in ids:
                text = self.text[member.start : member.end]
                hash = hash_of(" ".join(text.split()))
                text = "" if member.is_blank else text
                values.append(Found(member.id, Segment(text), {}, hash, hash, is_value=True))
        return values

    @property
    def comments(self) -> str:
        """Those of a catalogue, in one line."""
        if not self.format.comment:
            return ""
        return " ".join(
            word
            for each in re.findall(self.format.comment, self.text, re.MULTILINE)
            if not each.startswith("# raytm")
            for word in each.split()
        )

    @property
    def is_mislabelled(self) -> bool:
        """Whether a translation names its source's language as its own, as a copy of it does."""
        return self._relabelling is not None

    def editor(self) -> Editor:
        """For the text of a translation, which names the target language from now on."""
        editor = Editor(self.text)
        if self._relabelling:
            editor.replace(*self._relabelling)
        return editor

    def outline(self, text: str) -> Job:
        """A run that finds the members of a bilingual text."""
        job = Job(self.path, self._languages[0], UNKNOWN_LANGUAGE, text=text)
        resolve_name(f"raytm.documents.{self.format.reader}")(text, job)
        return job

    def fill(self, answers: Mapping[str, Translation]) -> tuple[bytes, Job]:
        """The new content, given translations with neutral tags by the ids of their units.

        A unit without one stays as it is. The job has the results.
        """
        job = Job(self.path, *self._languages, answers, parsed=self._parsed)
        new = self._run(self.format.function, job)
        if data := job.data:
            names = ", ".join(data[:_NAMED]) + ", …" * (len(data) > _NAMED)
            job.warn(f"settings, patterns and shortcuts stay as they are: {len(data):,} ({names})")
        if isinstance(new, bytes):
            return new, job
        job.output = new
        return self.encode(new), job

    def encode(self, text: str) -> bytes:
        """A new text for it, in its own encoding and line ends if it can be."""
        if text == self.text:
            return self.content
        encoding = self._encoding
        if self.format is FORMATS["po"]:
            # gettext refuses a byte-order mark.
            encoding, text = Encoding("utf-8"), _CHARSET.sub("UTF-8", text, count=1)
        elif self.format is FORMATS["properties"]:
            # Before version 9, Java reads only Latin-1.
            codec = "ascii" if self.content.isascii() and not self._given else encoding.codec
            text = with_unicode_escapes(text, codec) if codec in ("ascii", "iso8859-1") else text
        text = text.replace("\n", "\r") if self._has_lone_cr else text
        return encoding.encode(text, self.format.has_references)

    def _run(self, function: str, job: Job) -> str | bytes:
        job.text = self.text
        given = self.content if self.format.is_archive else self.text
        return resolve_name(f"raytm.documents.{function}")(given, job)
