"""A folder's mirror: which file goes where, the files that are only copied, and those that went."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import xxhash

from raytm.core.errors import InputError
from raytm.core.storage import copy_file
from raytm.documents.catalogues.names import translated_path
from raytm.documents.document import Document
from raytm.documents.folder_layout import lay_out
from raytm.documents.record import ENGINE, FOLDER, PERSON, SUFFIX, Entry, Record, origin_of
from raytm.documents.updating.update import is_all_own

_COPIES = "copies"
FIRST_RECORD = ".raytm-documents"
"""What raytm 0.2 kept. It has no hash of any output, and so proves no text to be raytm's."""


class Mirror:
    """`others` are the outputs of the same run for other languages.

    If the output is the source itself, only catalogues are translated, each beside its source.
    """

    def __init__(
        self,
        source: Path,
        output: Path,
        others: list[Path],
        languages: tuple[str, str],
        format: str | None = None,
        is_dry: bool = False,
    ) -> None:
        self._source, self.output, self._is_dry = source, output, is_dry
        if output.exists() and not output.is_dir():
            raise InputError(f"{source} is a folder, and {output} is not.\nName an output folder.")
        self._languages, self.is_beside = languages, source.resolve() == output.resolve()
        files = walk(source, {each.resolve() for each in (output, *others)})
        self.layout = lay_out(files, source, output, languages, format)
        self.files = [*self.layout.documents, *self.layout.copies]
        inputs = {path.resolve() for path in self.files}
        clashes = (self.output_of(path).resolve() in inputs for path in self.files)
        if not self.files if self.is_beside else any(clashes):
            raise InputError(
                f"the output {output} would overwrite files of the input.\nName another folder."
            )
        self._copies: dict[Path, tuple[Record, dict[str, Entry]]] = {}

    def output_of(self, path: Path) -> Path:
        return self.layout.documents.get(path) or self.output / path.relative_to(self._source)

    @property
    def has_first_record(self) -> bool:
        return (self.output / FIRST_RECORD).is_file()

    def _copies_in(self, folder: Path) -> dict[str, Entry]:
        """By the name of its source, each file of a folder that is no document."""
        if folder not in self._copies:
            record = Record(folder / FOLDER / _COPIES)
            self._copies[folder] = record, {entry.key: entry for entry in record.entries}
        return self._copies[folder][1]

    def is_copy(self, path: Path) -> bool:
        """Whether its output is a copy that raytm made, and nobody has changed."""
        output = self.output_of(path)
        entry = self._copies_in(output.parent).get(origin_of(path, output.parent))
        if not (entry and entry.writer != PERSON and output.is_file()):
            return False
        return entry.target == _digest(output)

    def copy(self, path: Path) -> str:
        """Returns "copied", "kept", or "outdated" for a person's file whose source has changed."""
        output, ours = self.output_of(path), _digest(path)
        copies, key = self._copies_in(output.parent), origin_of(path, output.parent)
        theirs = _digest(output) if output.is_file() else None
        if theirs in (None, ours) or self.is_copy(path):
            if theirs != ours and not self._is_dry:
                copy_file(path, output)
            copies[key] = Entry(key, ours, ours, ENGINE)
            return "kept" if theirs == ours else "copied"
        was = copies[key].source if key in copies else ours
        copies[key] = Entry(key, ours, "-", PERSON)
        return "kept" if was == ours else "outdated"

    def _folders(self) -> Iterator[tuple[Path, Path]]:
        """Each folder of the output, with the place of its sources."""
        for name, folders, _ in os.walk(self.output):
            folders[:] = sorted(each for each in folders if not each.startswith("."))
            yield Path(name), self._source / Path(name).relative_to(self.output)

    def orphans(self) -> Iterator[tuple[Path, Record]]:
        """The outputs whose records name a source that is gone. They may be gone too."""
        outputs = set(self.layout.documents.values())
        for folder, _ in self._folders():
            for path in sorted((folder / FOLDER).glob(f"*{SUFFIX}")):
                output = folder / path.name.removesuffix(SUFFIX)
                if output in outputs:
                    continue
                with suppress(ValueError):
                    origin = folder.resolve() / str(
                        json.loads((record := Record.of(output)).origin)
                    )
                    source = origin.resolve()
                    # Another run may write into the same folder from another source.
                    if not source.exists() and output.resolve() in self._outputs_of_gone(source):
                        yield output, record

    def _outputs_of_gone(self, source: Path) -> set[Path]:
        """Raises ValueError if it was not in the source folder."""
        path = source.relative_to(self._source.resolve())
        paths = path, translated_path(path, self._languages, self.is_beside)
        return {self.output.resolve() / each for each in paths}

    def remove_orphans(
        self, languages: tuple[str, str], encoding: str | None
    ) -> Iterator[tuple[Path, bool]]:
        """Each output whose source is gone, and whether it goes too. It stays if it was edited."""
        for output, record in self.orphans():
            is_own = not output.exists() or _is_own(output, record, languages, encoding)
            if output.exists():
                yield output, is_own
            if is_own and not self._is_dry:
                output.unlink(missing_ok=True)
                record.delete()
        for folder, home in self._folders():
            copies = self._copies_in(folder)
            for key in list(copies):
                with suppress(ValueError):
                    source = home / Path(str(json.loads(key))).name
                    if key == origin_of(source, folder) and not source.exists():
                        is_own = self.is_copy(source)
                        if (output := self.output_of(source)).exists():
                            yield output, is_own
                        if is_own and not self._is_dry:
                            output.unlink()
                        del copies[key]

    def save(self) -> None:
        """Write the records of the copies. One that is lost only makes a copy a person's."""
        for record, copies in self._copies.values():
            if copies:
                record.write("", "", copies.values())
            else:
                record.delete()

    def drop_first_record(self) -> None:
        (self.output / FIRST_RECORD).unlink(missing_ok=True)


def walk(source: Path, outputs: set[Path]) -> Iterator[Path]:
    """Hidden files stay behind, as do Office's lock files and an output inside the input."""
    for folder, folders, files in os.walk(source, onerror=_raise):
        visible = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in visible if Path(folder, name).resolve() not in outputs]
        paths = (Path(folder, name) for name in sorted(files) if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, paths)


def _digest(path: Path) -> str:
    """It is the same in a checkout that has given a script or a style sheet other line ends."""
    hasher = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 20) + file.readline(1 << 20):
            hasher.update(block.replace(b"\r\n", b"\n"))
    return hasher.hexdigest()


def _is_own(output: Path, record: Record, languages: tuple[str, str], encoding: str | None) -> bool:
    known = {entry.target_words for entry in record.entries if entry.target_words}
    try:
        document = Document(output, languages, encoding=encoding)
        return is_all_own(document.translation(output, document.content, known), record.entries)
    except InputError:
        return False


def _raise(error: OSError) -> None:
    raise error
