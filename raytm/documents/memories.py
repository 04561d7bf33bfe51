"""Whatever may be a memory or a corpus of corrections, as the rows that people have reviewed."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from raytm.checks.text_flags import text_flags
from raytm.core.errors import InputError
from raytm.core.settings import Location, Section
from raytm.core.storage import writing
from raytm.documents.parallel import (
    are_documents,
    can_be_read,
    file_pairs,
    files_of,
    parallel_lines,
)
from raytm.documents.reviewing.sent import was_sent
from raytm.formats.bilingual import FileOptions, is_xliff
from raytm.formats.rows import Row
from raytm.languages.language import Language
from raytm.memory import NEAR
from raytm.memory.files import index_of, reviewed_rows
from raytm.memory.index import Index
from raytm.memory.memory import Memory


class ParallelFiles(Section):
    """Two files or two folders, of which one is the translation of the other."""

    source: Location
    target: Location
    encoding: str | None = None

    def files(self) -> list[Path]:
        return files_of(self.source, self.target)


MemorySource = FileOptions | ParallelFiles
_Given = str | PathLike[str] | Mapping[str, Any] | MemorySource
MemoryFiles = _Given | Iterable[_Given]


def load_memory(files: MemoryFiles, source: str, target: str, near: int = NEAR) -> Memory:
    memory = Memory(near=near)
    is_one = isinstance(files, str | PathLike | Mapping | Section)
    for each in map(memory_source, [files] if is_one else files):  # type: ignore[arg-type]
        if isinstance(each, FileOptions):
            index = index_of(each, source, target)
            if is_returned := is_xliff(each.path) and was_sent(each.path):
                memory.returned.append(each.path)
            if index or not is_returned:
                memory.add(index, str(each.path), target)
        else:
            rows = memory_rows(each, source, target)
            memory.add(Index.of(rows, target), str(each.target), target)
    return memory


def memory_source(given: _Given) -> MemorySource:
    is_pair = isinstance(given, Mapping) and not {"source", "target"}.isdisjoint(given)
    try:
        if is_pair or isinstance(given, ParallelFiles):
            return ParallelFiles.model_validate(given)
        file = FileOptions.model_validate(given)
    except ValidationError as error:
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InputError(
            f"a memory's {problem['loc'][0]}: {problem['msg'].lower()}.\n"
            "The keys are path, columns and encoding, or else source, target and encoding. "
            "Write a space after each colon."
        ) from None
    if file.path.is_dir() or _is_monolingual(file.path):
        raise InputError(
            f"{file.path} has only one language.\n"
            "Give it with its other side, as in --memory '{source: en, target: fr}'."
        )
    return file


def _is_monolingual(path: Path) -> bool:
    documents = ".docx", ".pptx", ".html", ".md", ".srt", ".vtt"
    catalogues = ".arb", ".strings", ".stringsdict", ".yml", ".yaml", ".properties", ".resx"
    return path.suffix.lower() in documents + catalogues


def memory_rows(given: MemorySource, source: str, target: str) -> Iterator[Row]:
    if isinstance(given, FileOptions):
        return reviewed_rows(given, source, target)
    if are_documents(given.source, given.target):
        rows = document_rows(given.source, given.target, (source, target), given.encoding)
        return (row for _, row in rows)
    lines = parallel_lines(given.source, given.target, given.encoding)
    return (Row(number, *pair) for number, pair in enumerate(lines, 1))


def export_tmx(memories: Iterable[MemorySource], output: Path, languages: tuple[str, str]) -> int:
    """Write their reviewed translations as one file. Returns how many there are."""
    from raytm.formats.tmx import write_tmx

    with writing(output) as stream:
        if not (count := write_tmx(stream, _translations(memories, languages), *languages)):
            raise InputError(
                f"there is no reviewed translation from {languages[0]} to {languages[1]}.\n"
                "Check the files and the languages."
            )
    return count


def _translations(memories: Iterable[MemorySource], languages: tuple[str, str]) -> Iterator[Row]:
    from raytm.formats.tmx import can_hold

    for number, memory in enumerate(memories):
        is_first = number > 0
        for row in memory_rows(memory, *languages):
            if not (row.source.strip() and row.target.strip()) or row.status == "forbidden":
                continue
            if can_hold(row):
                yield row._replace(starts_memory=True) if is_first else row
                is_first = False
            else:
                logging.getLogger(__name__).warning(
                    f"{row.source[:60]!r} is left out, as TMX cannot hold its control characters."
                )


def document_rows(
    source: Path, target: Path, languages: tuple[str, str], encoding: str | None
) -> Iterator[tuple[Path, Row]]:
    """Each source unit's file and row. A row has a target only if a person stands behind that."""
    # These would slow the start of every command that only reads a bilingual file.
    from raytm.documents.comparison import UnlikeSource, compare_documents
    from raytm.documents.updating.folders import FIRST_RECORD

    warn, doubtful = logging.getLogger(__name__).warning, 0
    both = Language.of(languages[0]), Language.of(languages[1])
    if (target / FIRST_RECORD).is_file():
        warn(f"{target}: its record is too old to say which texts are raytm's own, so all count.")
    for pair in file_pairs(source, target, languages):
        if not (pair.source and pair.target) or (source.is_dir() and not can_be_read(pair)):
            continue
        try:
            compared = compare_documents(
                pair.source, pair.target, languages, encoding=encoding, drafts=False
            )
        except UnlikeSource as error:
            if not source.is_dir():
                raise
            warn(f"{str(error).splitlines()[0]} The file is left out.")
            continue
        for row, standing, unit, is_own, _ in compared:
            doubtful += standing == "doubtful"
            if standing not in ("extra", "mislabelled") and not (unit and unit.state == "locked"):
                is_kept = standing == "paired" and not (is_own or _is_left_untranslated(row, both))
                yield pair.source, row if is_kept else row._replace(target="", tagged=None)
    if doubtful:
        warn(f"{target}: units that may translate another source are left out: {doubtful:,}.")


def _is_left_untranslated(row: Row, languages: tuple[Language, Language]) -> bool:
    """Tools fill a catalogue with copies of its source. A name may rightly be one."""
    return row.source == row.target and bool(text_flags(row.source, row.target, [], languages))
