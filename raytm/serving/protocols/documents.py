"""DeepL's and LibreTranslate's routes for documents."""

import json
import math
import time
from pathlib import Path
from typing import Any

import anyio
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict

from raytm.serving.limits import DOCUMENTS, Refusal
from raytm.serving.orders import Order
from raytm.serving.protocols import deepl, libretranslate
from raytm.serving.routing import VERSION_HEADER, Call, guarded_router
from raytm.serving.uploads import Upload

deepl_uploads = guarded_router("DeepL documents", deepl.word_error, DOCUMENTS)
deepl_results = guarded_router("DeepL documents", deepl.word_error)
libre_uploads = guarded_router("LibreTranslate documents", libretranslate.word_error, DOCUMENTS)
# Clients fetch a link as it is, and pass it on to browsers and logs, so it holds no owner's key.
libre_links = guarded_router("LibreTranslate documents", libretranslate.word_error, needs_key=False)
# DeepL's clients sleep for 5 seconds if a document is not done when they first ask.
_HELD_SECONDS, _POLL_SECONDS = 3, 0.1


class NewDocument(deepl.Options):
    filename: str = ""
    """By default, the name that `file` came with."""
    output_format: str = ""
    """Only the document's own format can be written."""


class DocumentKey(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    document_key: str


class StatusRequest(DocumentKey):
    show_segments: bool = False
    """Whether to add each segment's translation, terms and flags."""


def _add(
    call: Call, order: Order, name: str = "", output_format: str = "", has_link: bool = False
) -> Upload:
    if not call.upload:
        raise Refusal(400, "Send the document as the field `file` of a multipart form.")
    name = name or call.upload.filename or ""
    if output_format and f".{output_format.lower()}" != Path(name).suffix.lower():
        raise Refusal(400, "A document is written in its own format. Leave out 'output_format'.")
    return call.service.add_document(order, name, call.upload.file, has_link)


async def _finished(call: Call, id: str, key: str, seconds: float) -> Upload:
    """The document once it is finished, or as it is after so many seconds."""
    deadline = time.monotonic() + seconds
    while True:
        upload = await run_in_threadpool(call.service.uploads.find, call.owner, id, key)
        if upload.is_finished or time.monotonic() > deadline:
            return upload
        await anyio.sleep(_POLL_SECONDS)


def _download(call: Call, id: str, key: str) -> FileResponse:
    uploads = call.service.uploads
    upload = uploads.find(None if call.is_anonymous else call.owner, id, key)
    if upload.status != "done":
        raise Refusal(400 if upload.error else 503, upload.error or "Document not ready.")
    uploads.note_fetched(upload)
    return FileResponse(
        uploads.output(upload),
        headers={VERSION_HEADER: upload.version, "X-Content-Type-Options": "nosniff"},
        media_type="application/octet-stream",
        filename=upload.name,
    )


@deepl_uploads.post("/v2/document")
def upload(call: Call, new: NewDocument) -> Any:
    """Upload a document, as the field `file` of a multipart form."""
    added = _add(call, new.order(call.owner), new.filename, new.output_format)
    return {"document_id": added.id, "document_key": added.key}


@deepl_results.post("/v2/document/{id}")
async def status(call: Call, id: str, request: StatusRequest, response: Response) -> Any:
    """Say how far a document is. When it is done, `flagged_segments` need reading."""
    upload = await _finished(call, id, request.document_key, _HELD_SECONDS)
    answer: dict[str, Any] = {"document_id": id, "status": upload.status}
    if upload.error:
        answer |= {"error_message": upload.error, "message": upload.error}
    elif upload.is_finished:
        response.headers[VERSION_HEADER] = upload.version
        answer |= {"billed_characters": upload.characters, "flagged_segments": upload.flagged}
        answer["warnings"] = upload.warnings
        if request.show_segments:
            path = call.service.uploads.segments(upload)
            answer["segments"] = await run_in_threadpool(lambda: json.loads(path.read_bytes()))
    return answer


@deepl_results.post("/v2/document/{id}/result")
def result(call: Call, id: str, request: DocumentKey) -> Response:
    """Fetch a translated document. It can be fetched again for an hour."""
    return _download(call, id, request.document_key)


@deepl_results.delete("/v2/document/{id}", status_code=204)
def delete(call: Call, id: str, document_key: str) -> None:
    """Delete a finished document before its hour is over."""
    if not call.service.uploads.find(call.owner, id, document_key).is_finished:
        raise Refusal(503, "Document not ready.")
    call.service.uploads.delete(id)


@libre_uploads.post("/translate_file")
async def translate_file(
    call: Call, languages: libretranslate.Languages, request: Request, response: Response
) -> Any:
    """Translate the field `file` of a multipart form, and say where to fetch the result."""
    added = await run_in_threadpool(_add, call, languages.order(call.owner), has_link=True)
    upload = await _finished(call, added.id, added.key, math.inf)
    if upload.error:
        call.service.uploads.delete(upload.id)
        raise Refusal(400, upload.error)
    response.headers[VERSION_HEADER] = upload.version
    url = f"{request.base_url}download_file/{upload.id}.{upload.key}{Path(upload.name).suffix}"
    notes = {"flaggedSegments": upload.flagged, "warnings": upload.warnings}
    return {"translatedFileUrl": url, **notes}


@libre_links.get("/download_file/{name}")
def download_file(call: Call, name: str) -> Response:
    """Fetch a translated document. It can be fetched again for an hour."""
    id, key, *_ = *name.split("."), ""
    return _download(call, id, key)
