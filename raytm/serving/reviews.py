"""A document on the page: the engine's drafts, with its owner's corrections in their place.

The drafts are made once. So a download has just what its reviewer read, whatever has changed since.
"""

import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from raytm.checks.checker import Checker
from raytm.core.storage import write_bytes
from raytm.documents.document import Document
from raytm.documents.found import Found
from raytm.documents.review_page.rows import review_of, row_of
from raytm.formats.inline import TAG
from raytm.segments.message import Message
from raytm.segments.results import Translation
from raytm.serving.corrections import Correction, Corrections
from raytm.serving.failures import withholding_warnings
from raytm.serving.glossaries import Languages
from raytm.serving.limits import Refusal
from raytm.serving.pairs import Live
from raytm.serving.uploads import Upload, Uploads

Drafts = dict[str, Translation]
"""By each unit's id, its translation with neutral tags."""
_DRAFTS = TypeAdapter(Drafts)
_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DOCUMENTS_KEPT = 4


def make_drafts(document: Document, live: Live) -> Drafts:
    translations = live.translator.translate(document.units, glossary=live.glossary)
    return {unit.id: each for unit, each in zip(document.units, translations, strict=True)}


def write_drafts(path: Path, drafts: Drafts) -> None:
    write_bytes(path, _DRAFTS.dump_json(drafts, exclude_defaults=True))


@lru_cache(_DOCUMENTS_KEPT)
def _units_of(path: Path, pair: Languages, encoding: str | None) -> dict[str, Found]:
    """Corrections come one after another, and each needs only its own unit."""
    found = Document(path, pair, encoding=encoding).found
    return {each.id: each for each in found if each.neutral().input is not None}


class Review:
    def __init__(
        self, upload: Upload, uploads: Uploads, corrections: Corrections, checker: Checker
    ) -> None:
        if upload.status != "done":
            raise Refusal(400 if upload.error else 503, upload.error or "Document not ready.")
        self._upload, self._uploads = upload, uploads
        self._corrections, self._checker = corrections, checker
        self._owner, self._pair = upload.order.owner, upload.pair
        self._input = uploads.input(upload)

    def page(self) -> dict[str, Any]:
        """What the review's scripts read."""
        review = review_of({self._upload.name: self._fill(self._answers())[1]}, self._pair)
        for row in review["rows"]:
            self._add_work(row)
        return review

    def content(self) -> bytes:
        return self._fill(self._answers())[0]

    def correct(
        self, id: str, text: str, status: Literal["edited", "approved"], replaces: str
    ) -> tuple[dict[str, Any], Correction]:
        """The unit's new row, and what joins the memory."""
        unit = self._found(id).unit()
        source = unit.source.markup()
        text = (text if "\n" in source else _LINE_BREAK.sub(" ", text)).strip(" \t\r\n")
        if not TAG.sub("", text).strip():
            raise Refusal(400, "The translation is empty.")
        if _CONTROL.search(text) and not _CONTROL.search(source):
            raise Refusal(400, "The translation has an invisible control character. Type it again.")
        plain, checked = self._result(id, self._checker.check(source, text))
        faults = [flag.message for flag in checked.flags if flag.kind == "placeholder"]
        if faults and isinstance(unit.source, Message):
            raise Refusal(400, f"It would break the program: {faults[0]}.")
        row = row_of(id, plain, checked, self._upload.name)
        if row["target"] != text:
            raise Refusal(400, "Its codes must be those of the source, and pairs may not cross.")
        correction = Correction(
            document=self._upload.id,
            unit=id,
            status=status,
            date=datetime.now(UTC),
            tagged=(source, text),
            plain=(" ".join(plain.split()), " ".join(checked.text.split()))
            if checked.tagged
            else (source, text),
            context=unit.context,
            numbers=unit.source.numbers if isinstance(unit.source, Message) else (),
            has_key=not unit.structure,
        )
        self._corrections.save(self._owner, self._pair, correction, replaces)
        return row | {"status": status, "memory": False}, correction

    def undo(self, id: str) -> dict[str, Any]:
        """The unit's row with its draft."""
        row = self._draft_row(id)
        self._corrections.remove(self._owner, self._pair, self._upload.id, id)
        return row

    def _draft_row(self, id: str) -> dict[str, Any]:
        return row_of(id, *self._found(id).restore(self._drafts[id])[1:], self._upload.name)

    def _add_work(self, row: dict[str, Any]) -> None:
        if correction := self._corrected.get(row["id"]):
            draft = self._draft_row(row["id"])["target"]
            row |= {"status": correction.status, "draft": draft, "memory": False}

    def _found(self, id: str) -> Found:
        if not (found := _units_of(self._input, self._pair, self._upload.encoding).get(id)):
            raise Refusal(404, "The document has no such unit.")
        return found

    def _result(self, id: str, checked: Translation) -> tuple[str, Translation]:
        found, answer = self._found(id), replace(checked, origin="memory")
        # Only its catalogue knows a message's syntax.
        if found.details.get("message"):
            return self._fill({id: answer})[1][id]
        return found.restore(answer)[1:]

    @cached_property
    def _drafts(self) -> Drafts:
        return _DRAFTS.validate_json(self._uploads.drafts(self._upload).read_bytes())

    @cached_property
    def _corrected(self) -> dict[str, Correction]:
        stored = self._corrections.of_document(self._owner, self._pair, self._upload.id)
        return {id: each for id, each in stored.items() if id in self._drafts}

    def _answers(self) -> Drafts:
        checked = {id: self._checker.check(*each.tagged) for id, each in self._corrected.items()}
        return self._drafts | {
            id: replace(each, origin="memory", matches=self._drafts[id].matches)
            for id, each in checked.items()
        }

    def _fill(self, answers: Drafts) -> tuple[bytes, dict[str, tuple[str, Translation]]]:
        with withholding_warnings():
            document = Document(self._input, self._pair, encoding=self._upload.encoding)
            content, job = document.fill(answers)
        return content, job.results
