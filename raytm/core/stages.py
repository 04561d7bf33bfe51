"""Fingerprinted stages: a folder named by its inputs, whose manifest is written last."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import xxhash
from pydantic_core import to_jsonable_python

from raytm.core.storage import read_json, stamp, write_json

STAGE_FORMAT = 1
"""Raise this when a stage gives other results for the same inputs, so that it is redone."""


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def fingerprint_of(*values: object) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(to_jsonable_python(values), sort_keys=True).encode())


class Digests:
    """Hashes of input files, remembered by size and time or ETag, so a rerun reads no corpus."""

    def __init__(self, output: Path) -> None:
        self._path = output / "stages" / "digests.json"
        self._known: dict[str, str] = read_json(self._path) if self._path.exists() else {}
        self._new = False

    def of(self, path: Path) -> str:
        key = f"{path}:{stamp(path)}"
        if key not in self._known:
            self._known[key], self._new = digest(path), True
        return self._known[key]

    def save(self) -> None:
        if self._new:
            write_json(self._path, self._known)


@dataclass(frozen=True)
class Stage:
    folder: Path

    @classmethod
    def of(cls, parent: Path, *inputs: object) -> Self:
        """The stage under `parent` for these inputs: settings, file digests and other stages."""
        values = [item.fingerprint if isinstance(item, Stage) else item for item in inputs]
        return cls(parent / fingerprint_of(STAGE_FORMAT, parent.name, values))

    @property
    def fingerprint(self) -> str:
        return self.folder.name

    @property
    def manifest_path(self) -> Path:
        return self.folder / "manifest.json"

    @property
    def done(self) -> bool:
        return self.manifest_path.exists()

    def manifest(self) -> Any:
        return read_json(self.manifest_path)

    def finish(self, manifest: object) -> None:
        write_json(self.manifest_path, to_jsonable_python(manifest))
