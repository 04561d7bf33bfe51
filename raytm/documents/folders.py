"""A folder's mirror, and the note of which files in it are up to date."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from raytm.core.digests import digest
from raytm.core.errors import InputError
from raytm.core.stages import fingerprint_of
from raytm.core.storage import copy_file, relative

_NOTE = ".raytm-documents"
"""A line is added for each file that is done, and the last for a file counts."""
_NOTE_LINE = re.compile(r"^(\w+) (\w+) ([01])$", re.MULTILINE)


class Mirror:
    """`settings` is whatever else decides a translation."""

    def __init__(self, source: Path, output: Path, settings: object) -> None:
        self._source, self._output, self._settings = source, output, fingerprint_of(settings)
        if output.exists() and not output.is_dir():
            raise InputError(f"{source} is a folder, and {output} is not.\nName an output folder.")
        self.files = list(self._walk())
        inputs = {path.resolve() for path in self.files}
        if source.resolve() == output.resolve() or any(
            self.output_of(path).resolve() in inputs for path in self.files
        ):
            raise InputError(
                f"the output {output} would overwrite files of the input.\nName another folder."
            )
        note = output / _NOTE
        lines = _NOTE_LINE.findall(note.read_text("ascii", "replace")) if note.exists() else []
        self._done = {name: (fingerprint, faults == "1") for name, fingerprint, faults in lines}
        self._pending: dict[Path, str] = {}

    def _walk(self) -> Iterator[Path]:
        """Hidden files stay behind, as do Office's lock files and an output inside the input."""
        output = self._output.resolve()
        for folder, folders, files in os.walk(self._source, onerror=_raise):
            visible = (name for name in sorted(folders) if not name.startswith("."))
            folders[:] = [name for name in visible if Path(folder, name).resolve() != output]
            paths = (
                Path(folder, name) for name in sorted(files) if not name.startswith((".", "~$"))
            )
            yield from filter(Path.is_file, paths)

    def output_of(self, path: Path) -> Path:
        return self._output / path.relative_to(self._source)

    def copy(self, path: Path) -> None:
        """A newer file in the output stays, since it may be a localised image."""
        output = self.output_of(path)
        if not output.is_file() or output.stat().st_mtime < path.stat().st_mtime:
            copy_file(path, output)

    def is_current(self, path: Path) -> bool:
        """Whether its output was made from this content in this way. A reviewer's edits stay."""
        self._pending[path] = fingerprint_of(self._settings, digest(path))
        known, _ = self._done.get(self._name(path), ("", False))
        return known == self._pending[path] and self.output_of(path).is_file()

    def has_faults(self, path: Path) -> bool:
        return self._done[self._name(path)][1]

    def note(self, path: Path, has_faults: bool) -> None:
        with (self._output / _NOTE).open("a", encoding="ascii") as note:
            note.write(f"{self._name(path)} {self._pending.pop(path)} {has_faults:d}\n")

    def _name(self, path: Path) -> str:
        return fingerprint_of(os.fsencode(relative(path, self._source)).hex())


def _raise(error: OSError) -> None:
    raise error
