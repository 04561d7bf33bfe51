"""Fingerprinted stages: a folder named by its inputs, whose manifest is written last."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

import xxhash
from pydantic_core import to_jsonable_python

from raytm.core.digests import Digests as Digests
from raytm.core.digests import digest as digest
from raytm.core.errors import Damaged
from raytm.core.storage import remove_tree, write_json

Result = TypeVar("Result")
STAGE_FORMAT = 1
"""Raise this when a stage gives other results for the same inputs, so that it is redone."""


def fingerprint_of(*values: object) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(to_jsonable_python(values), sort_keys=True).encode())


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

    def finish(self, manifest: object) -> None:
        write_json(self.manifest_path, to_jsonable_python(manifest))

    def receipt(self, task: str) -> Path:
        return self.folder / "receipts" / f"{task}.json"

    def reopen(self, shard: str | None = None) -> None:
        """Have the task of this shard run again, or every task if it has none."""
        self.manifest_path.unlink(missing_ok=True)
        if shard and self.receipt(shard).exists():
            self.receipt(shard).unlink()
        elif (self.folder / "receipts").exists():
            remove_tree(self.folder / "receipts")


def remaking(stages: Iterable[Stage], work: Callable[[], Result]) -> Result:
    """Do `work`, which makes these stages, and do it again if it meets a damaged file in one.

    First the file's shard is redone, and after more damage its whole stage. Then it is an error.
    """
    folders, failures = {stage.folder: stage for stage in stages}, Counter[Stage]()
    while True:
        try:
            return work()
        except Damaged as error:
            path = error.path
            stage = next((folders[each] for each in (path, *path.parents) if each in folders), None)
            if not stage or failures[stage] == 2:
                raise
            logging.getLogger(__name__).warning("%s. It is made again.", error.problem)
            if path == stage.manifest_path:
                path.unlink(missing_ok=True)
            else:
                stage.reopen(None if failures[stage] else path.stem)
            failures[stage] += 1
