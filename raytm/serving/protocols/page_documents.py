"""The routes of the page for documents, which are kept for their review."""

from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from raytm.checks.checker import Checker
from raytm.core.errors import InputError
from raytm.documents.formats import format_of
from raytm.serving.limits import DOCUMENTS, Refusal
from raytm.serving.protocols.native import word_error
from raytm.serving.protocols.page import ForPair, describe_upload
from raytm.serving.reviews import Review
from raytm.serving.routing import Call, guarded_router
from raytm.serving.uploads import SUFFIXES
from raytm.translation.lines import MAX_LINE_CHARACTERS

router = guarded_router("The page", word_error)
uploads = guarded_router("The page", word_error, DOCUMENTS)
_READ = (
    "It reads Office and OpenDocument files, HTML, Markdown, text, XLIFF, subtitles and catalogues."
)


class Again(BaseModel):
    encoding: Annotated[str, Field(max_length=40)] | None = None


class NewCorrection(BaseModel):
    unit: str
    text: Annotated[str, Field(max_length=2 * MAX_LINE_CHARACTERS)]
    status: Literal["edited", "approved"]
    replaces: str


def _review(call: Call, id: str) -> Review:
    service = call.service
    upload = service.uploads.find_review(call.owner, id)
    pair = service.pair_named(":".join(upload.pair))
    glossary = service.prepare(service.own_order(call.owner, pair), pair).glossary
    return Review(upload, service.uploads, service.corrections, Checker(glossary))


@uploads.post("/api/documents")
def add(call: Call, request: ForPair) -> Any:
    """Translate the field `file` of a multipart form with your terms, and keep it for a review."""
    if not call.upload:
        raise Refusal(400, "Send the document as the field `file` of a multipart form.")
    name = call.upload.filename or ""
    if (suffix := Path(name).suffix.lower()) not in SUFFIXES:
        try:
            format_of(Path(name))
        except InputError as error:
            known = None if "--format" in str(error) else " ".join(str(error).split())
            unknown = f"raytm does not read {suffix or 'such'} files. {_READ}"
            raise Refusal(400, known or unknown) from None
    order = call.service.own_order(call.owner, call.service.pair_named(request.pair))
    return describe_upload(call.service.uploads.add(order, name, call.upload.file, has_review=True))


@router.get("/api/documents/{id}")
def review(call: Call, id: str) -> Response:
    """Get a document's units, with their translations, terms and flags."""
    return Response(to_json(_review(call, id).page()), media_type="application/json")


@router.get("/api/documents/{id}/result")
def result(call: Call, id: str) -> Response:
    """Get the translated document, with its corrections."""
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(_review(call, id).content(), 200, headers, "application/octet-stream")


@router.post("/api/documents/{id}/again", status_code=204)
def translate_again(call: Call, id: str, request: Again) -> None:
    """Make a document's drafts again, with your terms as they are now. Its corrections stay."""
    service = call.service
    upload = service.uploads.find_review(call.owner, id)
    order = service.own_order(call.owner, service.pair_named(":".join(upload.pair)))
    service.uploads.queue_again(upload, order, request.encoding or upload.encoding)


@router.delete("/api/documents/{id}", status_code=204)
def delete(call: Call, id: str) -> None:
    """Delete a document. Its corrections stay in your memory."""
    if not call.service.uploads.find_review(call.owner, id).is_finished:
        raise Refusal(503, "Document not ready.")
    call.service.uploads.delete(id)


@router.post("/api/documents/{id}/corrections")
def correct(call: Call, id: str, new: NewCorrection) -> Any:
    """Correct or approve a unit. `replaces` is the translation that you saw."""
    row, correction = _review(call, id).correct(new.unit, new.text, new.status, new.replaces)
    return {"row": row, "correction": correction}


@router.delete("/api/documents/{id}/corrections")
def undo(call: Call, id: str, unit: str) -> Any:
    """Take a correction out of its document and out of your memory."""
    return _review(call, id).undo(unit)
