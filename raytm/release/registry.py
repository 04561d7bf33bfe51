"""Changing which version is live.

A change is one new record, which only one writer can create. run.json, which readers follow, is
written after it. A crash between the two leaves the old model live until the next writer.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from raytm.core.digests import digest
from raytm.core.errors import Damaged, InputError
from raytm.core.records import read_record, reading
from raytm.core.storage import check_bucket, create, write_json
from raytm.model.folder import DESCRIPTION_FILE, Description
from raytm.model.versions import RUN_FILE, Provenance, Record, RunRecord, Version, Versions
from raytm.release.lease import Lease


def check_model(folder: Path) -> None:
    """Raise `Damaged` unless the folder has each file that its description lists, unchanged."""
    for name, expected in read_record(Description, folder / DESCRIPTION_FILE).digests.items():
        with reading(folder / name):
            if digest(folder / name) != expected:
                raise Damaged(folder / name, "it has changed since it was saved")


class Registry:
    def __init__(self, output: Path) -> None:
        self.output, self._path = output, output / RUN_FILE
        self._read()

    @classmethod
    def of_run(cls, output: Path) -> "Registry":
        check_bucket(output)
        registry = cls(output)
        if not registry.versions.by_number:
            raise InputError(
                f"{output} has no model yet.\nGive the output folder of a finished run."
            )
        return registry

    @classmethod
    @contextmanager
    def changing(cls, output: Path) -> Iterator["Registry"]:
        """The registry of a finished run, under the run's lease."""
        cls.of_run(output)  # No lease is left in a folder that is not a run.
        with Lease(output).held():
            yield cls(output)

    def _read(self) -> None:
        # A model that run.json names is then in the records too.
        run = self.run_record()
        self.versions = Versions.read(self.output)
        self._stored = len(self.versions.records)
        if self._stored < 2 and run and run.model:
            # A run from before the registry. Its model is version 1, on paper until a change.
            provenance = Provenance(
                model=run.model, data=run.data, inputs=run.model.rpartition("/")[2]
            )
            adopted = [
                Record(action="add", version=1, provenance=provenance, scores=run.scores),
                Record(action="promote", version=1),
            ]
            for record in adopted[self._stored :]:
                self.versions.apply(record)

    def run_record(self) -> RunRecord | None:
        try:
            return read_record(RunRecord, self._path) if self._path.exists() else None
        except Damaged as error:
            if Versions.read(self.output).live:
                return None  # `settle` writes it again from the records.
            error.remedy = "Restore it from a backup, or delete it and run the recipe again."
            raise

    def point(self, **paths: str | None) -> None:
        old = self.run_record()
        new = RunRecord.model_validate((old.model_dump() if old else {}) | paths)
        if new != old:
            write_json(self._path, new.model_dump())

    def _append(self, record: Record) -> bool:
        """False if another writer came first, in which case `versions` now has its records."""
        self.versions.apply(record)
        for each in self.versions.records[self._stored :]:
            content = each.model_dump_json(indent=2, exclude_none=True) + "\n"
            if not create(self.versions.path_of(self._stored + 1), content.encode()):
                self._read()
                return False
            self._stored += 1
        return True

    def settle(self) -> None:
        """Make run.json name the live version."""
        while live := self.versions.live:
            run = self.run_record()
            paths = {"model": live.provenance.model, "scores": live.scores, "report": live.report}
            if not run or run.model != live.provenance.model:
                paths["data"] = live.provenance.data
            self.point(**paths)
            if not self.versions.path_of(self._stored + 1).exists():
                return
            self._read()

    def add(self, provenance: Provenance) -> Version:
        """The version of this model, which is new unless the model has one."""
        while True:
            for version in self.versions.by_number.values():
                if version.provenance.model == provenance.model and not version.pruned:
                    return version
            number = len(self.versions.by_number) + 1
            self._append(Record(action="add", version=number, provenance=provenance))

    def note(self, action: Any, version: int, **fields: Any) -> None:
        """Record something that holds whatever others have done meanwhile."""
        while not self._append(Record(action=action, version=version, **fields)):
            self.versions.get(version)
        self.settle()

    def change(self, action: Any, version: int, **fields: Any) -> None:
        """Record a decision that was made on the registry as it was last read."""
        if action in ("promote", "rollback"):
            check_model(self.output / self.versions.get(version).provenance.model)
        if not self._append(Record(action=action, version=version, **fields)):
            raise InputError(f"{self.output} was changed by someone else just now.\nRun again.")
        self.settle()

    def check_live(self) -> None:
        """Name what is wrong with the live model's files."""
        if live := self.versions.live:
            try:
                check_model(self.output / live.provenance.model)
            except Damaged as error:
                error.remedy = (
                    f"Version {live.number} is live, and cannot translate. Restore the folder from "
                    "a backup, make a model with `raytm run`, or use `raytm models rollback`."
                )
                raise

    def promote(self, number: int) -> None:
        if self.versions.get(number) is self.versions.live:
            self.settle()
        else:
            self.change("promote", number)

    def roll_back(self) -> Version:
        live, run = self.versions.live, self.run_record()
        interrupted = self.versions.records[-1].action == "rollback"
        if live and run and interrupted and run.model != live.provenance.model:
            self.settle()
            return live
        if not (previous := self.versions.previous):
            raise InputError(
                f"{self.output} has no earlier live version to go back to.\n"
                f"Choose one from `raytm models list {self.output}`, and promote it."
            )
        self.change("rollback", previous.number)
        return previous
