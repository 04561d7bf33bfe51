"""The record beside an output, which says who wrote each of its units, and from what source.

It is sorted text with one unit a line. A merge may leave several lines for a unit, or conflict
markers, and neither does harm: a line counts only where its hash is that of the output's text.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple
from json.encoder import encode_basestring_ascii
from pathlib import Path
from typing import NamedTuple, TypeVar

import xxhash
from pydantic import TypeAdapter, ValidationError

from raytm.core.errors import InputError
from raytm.core.storage import check_writable, write_bytes
from raytm.segments.results import Flag, MatchUse, NearMatch

FOLDER, SUFFIX = ".raytm", ".record"
ENGINE, MEMORY, NOBODY, PERSON = "engine", "memory", "nobody", "person"
"""Who wrote a text. Where nobody did, the source stands in for a translation that failed."""
END = "end"
"""The key of what follows a file's last unit."""
_TITLE, _VERSION = "raytm record", 1
_ATTRIBUTES = b"*.record merge=union -text\n*.saved.csv merge=union -text\ncopies merge=union\n"
_LOCK = "lock"
_MARKERS = "<<<<<<<", "=======", ">>>>>>>", "|||||||"
_Value = TypeVar("_Value")
_TEXT, _PAIR = TypeAdapter(str), TypeAdapter(tuple[str, str])
_MATCHES = TypeAdapter(list[tuple[str, str, int, MatchUse]])


class Entry(NamedTuple):
    """The flags and the last three are JSON. Most of the others are hashes."""

    key: str
    """A key in quotes. A unit without one has the hash of its words, and a number."""
    source: str
    """The words of the source. It is empty in a unit that only the output has."""
    target: str
    writer: str
    engine: str = ""
    terms: str = ""
    """The glossary's entries and the memory's matches for this unit."""
    codes: str = ""
    """The markup inside the source."""
    flags: str = ""
    after: str = ""
    """The key before it. Its own number would change whenever a unit is added."""
    structure: str = ""
    source_sketch: str = ""
    target_sketch: str = ""
    target_words: str = ""
    source_frame: str = ""
    """What the source has between this unit and the one before."""
    target_frame: str = ""
    """What raytm wrote there."""
    near: str = ""
    """The memory's near matches for a unit that the engine wrote."""
    wording: str = ""
    """The source's plain text, which shows what a person's translation was written for."""
    earlier: str = ""
    """The person's text in the output that the engine was given as a near match."""
    matches: str = ""
    """What became of each near match."""

    @property
    def is_persons(self) -> bool:
        """What a reviewer sent back is recorded as the memory's, with no engine."""
        return self.writer == PERSON or (self.writer == MEMORY and not self.engine)

    def read_flags(self) -> list[Flag]:
        return [Flag(*each) for each in json.loads(self.flags)] if self.flags else []

    def read_wording(self) -> str:
        return _read_json(self.wording, _TEXT) or ""

    def read_earlier(self) -> tuple[str, str] | None:
        return _read_json(self.earlier, _PAIR)

    def read_matches(self) -> list[NearMatch]:
        return [NearMatch(*each) for each in _read_json(self.matches, _MATCHES) or ()]


def _read_json(text: str, kind: TypeAdapter[_Value]) -> _Value | None:
    """A unit can do without these texts, so one that is damaged counts as none."""
    try:
        return kind.validate_json(text) if text else None
    except ValidationError:
        return None


def hash_of(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode(errors="surrogatepass"))[:12]


def key_of(id: str) -> str:
    return encode_basestring_ascii(id)


def as_field(items: Iterable[Flag | NearMatch]) -> str:
    return json.dumps(listed) if (listed := [*map(astuple, items)]) else ""


def origin_of(source: Path, folder: Path) -> str:
    """How a record names its source, wherever the repository is checked out."""
    return key_of(Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix())


class Record:
    """`path` is its file, and `output` the file that it is replaced together with, if any."""

    def __init__(self, path: Path, output: Path | None = None) -> None:
        self.path, self._output = path, output
        self._next = path.with_name(f"{path.name}.next")
        self._staged = path.with_name(f"{path.name}.output")
        self._text = self._read_text()
        self.language = self.origin = ""
        self.entries = self._read()

    @classmethod
    def of(cls, output: Path, language: str = "") -> "Record":
        """An output that holds several languages has a record for each."""
        output = output.resolve()
        name = f"{output.name}.{language}" if language else output.name
        return cls(output.parent / FOLDER / f"{name}{SUFFIX}", output)

    def _read_text(self) -> str:
        # The staged output is there from before the next record until it replaces the output.
        is_ahead = self._next.exists() and not self._staged.exists()
        try:
            return (self._next if is_ahead else self.path).read_text("ascii", "replace")
        except (FileNotFoundError, NotADirectoryError):
            return ""

    def _read(self) -> list[Entry]:
        entries, damaged = list[Entry](), 0
        for number, line in enumerate(self._text.split("\n"), 1):
            fields = line.split("\t")
            if line.startswith(_TITLE):
                if fields[0] != f"{_TITLE} {_VERSION}":
                    raise InputError(
                        f"{self.path}, line {number}: this raytm does not know {fields[0]}.\n"
                        "Upgrade raytm."
                    )
                self.language, self.origin = [*fields, "", ""][1:3]
            elif 4 <= len(fields) <= len(Entry._fields) and _is_sound(entry := Entry(*fields)):
                entries.append(entry)
            elif line and not line.startswith(_MARKERS):
                damaged = damaged or number
        if damaged:
            logging.getLogger(__name__).warning(
                "%s, line %d is damaged. Any unit whose line is lost counts as a person's.",
                self.path,
                damaged,
            )
        return entries

    def write(
        self,
        language: str,
        origin: str,
        entries: Iterable[Entry],
        content: bytes | None = None,
        prepare: Callable[[], None] = lambda: None,
    ) -> None:
        """Replace the record, and the output if there is `content`. A kill leaves both or none.

        `prepare` is called first, when no other run can write any more.
        """
        lines = sorted(dict.fromkeys("\t".join(entry).rstrip("\t") for entry in entries))
        text = "\n".join([f"{_TITLE} {_VERSION}\t{language}\t{origin}", *lines, ""])
        is_settled = not (self._next.exists() or self._staged.exists())
        if content is None and text == self._text and is_settled:
            return
        with self._locked():
            if self._output and self._read_text() != self._text:
                raise InputError(
                    f"another run updated {self._output} while this one was at work.\nRun again."
                )
            prepare()
            self._replace(text, content)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        for name, content in (".gitattributes", _ATTRIBUTES), (".gitignore", f"{_LOCK}\n".encode()):
            if not self.path.with_name(name).exists():
                write_bytes(self.path.with_name(name), content)
        with FileLock(self.path.with_name(_LOCK)):
            self._settle()
            yield

    def _replace(self, text: str, content: bytes | None) -> None:
        if content is None or self._output is None:
            write_bytes(self.path, text.encode())
            return
        check_writable(self._output)
        try:
            write_bytes(self._staged, content)
            if self._output.exists():
                shutil.copymode(self._output, self._staged)
            write_bytes(self._next, text.encode())
            self._staged.replace(self._output)
        except OSError as error:
            raise type(error)(error.errno, error.strerror, str(self._output)) from None
        finally:
            self._settle()

    def delete(self) -> None:
        if self._text:
            with self._locked():
                self.path.unlink(missing_ok=True)

    def _settle(self) -> None:
        """Finish a replacement that got as far as the output, and undo any other."""
        if self._staged.exists():
            self._next.unlink(missing_ok=True)
            self._staged.unlink()
        elif self._next.exists():
            self._next.replace(self.path)


def _is_sound(entry: Entry) -> bool:
    try:
        return entry.writer in (ENGINE, MEMORY, NOBODY, PERSON) and (
            not entry.flags or bool(entry.read_flags())
        )
    except (ValueError, TypeError):
        return False
