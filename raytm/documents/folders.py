"""A folder's mirror, and the note of which files in it are up to date."""

import os
from collections.abc import Iterator
from pathlib import Path

from raytm.core.digests import digest
from raytm.core.errors import InputError
from raytm.core.records import read_note
from raytm.core.stages import fingerprint_of
from raytm.core.storage import copy_file, relative, write_json

_NOTE = ".raytm-documents.json"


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
        self._done = read_note(dict[str, tuple[str, bool]], output / _NOTE) or {}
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
        output = self.output_of(path)
        if not output.is_file() or digest(output) != digest(path):
            copy_file(path, output)

    def is_current(self, path: Path) -> bool:
        """Whether its output was made from this content in this way. A reviewer's edits stay."""
        self._pending[path] = fingerprint_of(self._settings, digest(path))
        known, _ = self._done.get(relative(path, self._source), ("", False))
        return known == self._pending[path] and self.output_of(path).is_file()

    def has_faults(self, path: Path) -> bool:
        return self._done[relative(path, self._source)][1]

    def note(self, path: Path, has_faults: bool) -> None:
        self._done[relative(path, self._source)] = self._pending.pop(path), has_faults
        write_json(self._output / _NOTE, self._done)


def _raise(error: OSError) -> None:
    raise error
