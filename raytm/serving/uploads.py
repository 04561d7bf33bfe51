"""Uploaded documents, each in a folder of the state: for an hour, or a month for a review.

Nobody can tell that a download has arrived whole, so fetching a translation does not delete it.

A worker holds a folder's lock while it translates. The lock ends with its process, so another
replica, or the server after a restart, takes up what was left.
"""

import hmac
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path, PureWindowsPath
from threading import Event
from typing import BinaryIO, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from raytm.core.errors import InputError
from raytm.core.storage import write_bytes, write_json
from raytm.documents.formats import FORMATS
from raytm.segments.results import Translation
from raytm.serving.failures import unexpected, withholding_warnings
from raytm.serving.limits import DOCUMENT_SECONDS, MAX_STORED_DOCUMENTS, REVIEW_SECONDS, Refusal
from raytm.serving.orders import Order

Segments = list[tuple[str, Translation]]
TranslateFile = Callable[["Upload"], tuple[Segments, str]]
"""It gives the segments, and the version that translated them."""
SUFFIXES = sorted({".xml", *(s for each in FORMATS.values() for s in each.suffixes.split())})
_ID = re.compile("[0-9A-F]{32}")
_RECORD, _FETCHED, _ATTEMPTS = "upload.json", "fetched", 3


class Upload(BaseModel):
    id: str
    key: str
    name: str
    order: Order
    status: Literal["queued", "translating", "done", "error"] = "queued"
    attempts: int = 0
    error: str | None = None
    warnings: list[str] = []
    version: str = ""
    characters: int = 0
    flagged: int = 0
    """How many of its segments have a flag."""
    has_link: bool = False
    """Whether its own key is enough to fetch it, without its owner's."""
    has_review: bool = False
    """Whether it came from the page. It is then kept, with drafts in place of an output."""
    encoding: str | None = None

    @property
    def pair(self) -> tuple[str, str]:
        """Its languages, which one with a review has."""
        return self.order.source or "", self.order.target or ""

    @property
    def is_finished(self) -> bool:
        return self.status in ("done", "error")


class Uploads:
    def __init__(self, folder: Path, translate: TranslateFile) -> None:
        folder.mkdir(0o700, exist_ok=True)
        self._folder, self._translate = folder, translate
        self.arrived = Event()

    def add(
        self,
        order: Order,
        name: str,
        content: BinaryIO,
        has_link: bool = False,
        has_review: bool = False,
    ) -> Upload:
        name = PureWindowsPath(name).name[-200:]
        if Path(name).suffix.lower() not in SUFFIXES:
            raise Refusal(400, f"Invalid file type. The name must end in {', '.join(SUFFIXES)}.")
        self._make_room(order.owner)
        key = secrets.token_hex(32).upper()
        upload = Upload(id=self._new_folder(), key=key, name=name, order=order, has_link=has_link)
        upload.has_review = has_review
        try:
            with self.input(upload).open("wb") as file:
                shutil.copyfileobj(content, file)
            self._save(upload)
        except BaseException:
            self.delete(upload.id)
            raise
        self.arrived.set()
        return upload

    def _new_folder(self) -> str:
        # Ids sort by age, so the oldest is translated first.
        id = f"{time.time_ns():016X}{secrets.token_hex(8).upper()}"
        (self._folder / id).mkdir()
        return id

    def _make_room(self, owner: str) -> None:
        """An owner's oldest fetched document gives way to a new one."""
        theirs = [each.id for each in self._of(owner)]
        if len(theirs) >= MAX_STORED_DOCUMENTS:
            fetched = next((id for id in theirs if (self._folder / id / _FETCHED).exists()), None)
            if not fetched:
                held = f"The server holds {MAX_STORED_DOCUMENTS} of your documents."
                raise Refusal(429, f"{held} Fetch or delete one first.")
            self.delete(fetched)

    def _of(self, owner: str) -> list[Upload]:
        return [each for each in map(self._read, self._ids()) if each and each.order.owner == owner]

    def with_reviews(self, owner: str) -> list[Upload]:
        return [each for each in self._of(owner) if each.has_review]

    def queue_again(self, upload: Upload, order: Order, encoding: str | None) -> None:
        if upload.is_finished:
            fresh = {"status": "queued", "attempts": 0, "error": None}
            self._save(upload.model_copy(update=fresh | {"order": order, "encoding": encoding}))
            self.arrived.set()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for a text's files. One that a crash leaves goes when it is old."""
        id = self._new_folder()
        try:
            yield self._folder / id
        finally:
            self.delete(id)

    def find(self, owner: str | None, id: str, key: str) -> Upload:
        """Without an owner, only a document that has a link is found."""
        upload = self._read(id) if _ID.fullmatch(id) else None
        is_theirs = upload and (upload.has_link if owner is None else upload.order.owner == owner)
        if upload and is_theirs and hmac.compare_digest(upload.key.encode(), key.encode()):
            return upload
        raise Refusal(404, "There is no such document. One is deleted after an hour.")

    def find_review(self, owner: str, id: str) -> Upload:
        """An owner's people share these, so they need no key of their own. Each use renews one."""
        upload = self._read(id) if _ID.fullmatch(id) else None
        if not (upload and upload.has_review and upload.order.owner == owner):
            raise Refusal(404, "The server does not have this document.")
        os.utime(self._folder / id)
        return upload

    def note_fetched(self, upload: Upload) -> None:
        # A full disk must not stop a download.
        with suppress(OSError):
            (self._folder / upload.id / _FETCHED).touch()

    def input(self, upload: Upload) -> Path:
        return self._path(upload, "input")

    def drafts(self, upload: Upload) -> Path:
        return self._folder / upload.id / "drafts.json"

    def output(self, upload: Upload) -> Path:
        return self._path(upload, "output")

    def segments(self, upload: Upload) -> Path:
        """A JSON list of each distinct segment's translation, terms and flags."""
        return self._folder / upload.id / "segments.json"

    def delete(self, id: str) -> None:
        shutil.rmtree(self._folder / id, ignore_errors=True)

    def delete_old(self) -> None:
        for id in self._ids():
            with suppress(Timeout, FileNotFoundError):
                if self._is_old(id):
                    with self._holding(id):
                        self.delete(id)

    def _is_old(self, id: str) -> bool:
        if (age := time.time() - (self._folder / id).stat().st_mtime) <= DOCUMENT_SECONDS:
            return False
        return age > REVIEW_SECONDS or not ((upload := self._read(id)) and upload.has_review)

    def translate_waiting(self, stopping: Event) -> None:
        for id in self._ids():
            if stopping.is_set() or not self._unfinished(id):
                continue
            with suppress(Timeout), self._holding(id):
                if upload := self._unfinished(id):
                    self._work(upload)

    def count_waiting(self) -> int:
        return sum(bool(self._unfinished(id)) for id in self._ids())

    def _work(self, upload: Upload) -> None:
        input = self.input(upload)
        upload.status, upload.attempts = "translating", upload.attempts + 1
        self._save(upload)
        try:
            if upload.attempts > _ATTEMPTS:
                raise Refusal(500, f"The server stopped {_ATTEMPTS} times while translating it.")
            with withholding_warnings() as warnings:
                segments, upload.version = self._translate(upload)
            upload.warnings = [each.replace(str(input), upload.name) for each in warnings]
            if not upload.has_review:
                shown = [asdict(each, dict_factory=_without_tags) for _, each in segments]
                write_json(self.segments(upload), shown)
            upload.characters = sum(len(source) for source, _ in segments)
            upload.flagged = sum(bool(each.flags or each.error) for _, each in segments)
        except (InputError, Refusal) as error:
            upload.error = " ".join(str(error).replace(str(input), upload.name).split())
        except Exception as error:
            upload.error = str(unexpected(error))
        upload.status = "error" if upload.error else "done"
        if upload.error and not upload.has_review:
            # First, since the disk may be full.
            for path in input, self.output(upload), self.segments(upload):
                path.unlink(missing_ok=True)
        self._save(upload)
        if not upload.has_review:
            input.unlink(missing_ok=True)

    @contextmanager
    def _holding(self, id: str) -> Iterator[None]:
        with FileLock(self._folder / id / "lock", blocking=False):
            yield

    def _ids(self) -> list[str]:
        return sorted(path.name for path in self._folder.iterdir() if path.is_dir())

    def _path(self, upload: Upload, stem: str) -> Path:
        return self._folder / upload.id / f"{stem}{Path(upload.name).suffix.lower()}"

    def _read(self, id: str) -> Upload | None:
        try:
            return Upload.model_validate_json((self._folder / id / _RECORD).read_bytes())
        except FileNotFoundError:
            return None

    def _unfinished(self, id: str) -> Upload | None:
        return upload if (upload := self._read(id)) and not upload.is_finished else None

    def _save(self, upload: Upload) -> None:
        write_bytes(self._folder / upload.id / _RECORD, upload.model_dump_json().encode())


def _without_tags(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {name: value for name, value in fields if name != "tagged"}
