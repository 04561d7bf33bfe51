"""The routes of the page: what an owner has on this server, a typed text, and their memory."""

import hashlib
import io
import re
from collections.abc import Iterator
from typing import Any

from fastapi import Response
from pydantic import BaseModel

from raytm.core.errors import InputError
from raytm.documents.document import Document
from raytm.documents.review_page.notes import TITLES
from raytm.documents.review_page.rows import row_of, sides_of
from raytm.formats.tmx import can_hold, write_tmx
from raytm.segments.results import Translation
from raytm.serving.corrections import Correction
from raytm.serving.failures import in_page_words, withholding_warnings
from raytm.serving.limits import DOCUMENTS, Refusal
from raytm.serving.pairs import Pair
from raytm.serving.protocols.native import word_error
from raytm.serving.protocols.wording import language_name
from raytm.serving.reviews import make_drafts
from raytm.serving.routing import Call, guarded_router
from raytm.serving.uploads import Upload

router = guarded_router("The page", word_error)


class ForPair(BaseModel):
    pair: str


class Text(ForPair):
    text: str


class KeptCorrection(ForPair):
    correction: Correction


@router.get("/api/workspace")
def workspace(call: Call) -> Any:
    """Say what you have here: terms, corrections and documents. The page asks every few seconds."""
    settings, uploads = call.service.settings, call.service.uploads.with_reviews(call.owner)
    return {
        "owner": _digest(call.owner),
        # A key that has no owner's name is known by its own hash.
        "name": "" if re.fullmatch("[0-9a-f]{64}", call.owner) else call.owner,
        "has_keys": bool(call.service.keys),
        "temporary_state": _digest(str(settings.state)) if settings.is_temporary else None,
        "max_bytes": DOCUMENTS.max_bytes,
        "titles": TITLES,
        "pairs": [_describe_pair(call, pair) for pair in call.service.pairs],
        "documents": [*map(describe_upload, reversed(uploads))],
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _describe_pair(call: Call, pair: Pair) -> dict[str, Any]:
    termbase = call.service.termbase(call.owner, pair)
    revision, corrections = call.service.corrections.state(call.owner, pair.languages)
    return sides_of(pair.languages) | {
        "id": str(pair),
        "name": " to ".join(map(language_name, pair.languages)),
        "version": pair.live.version,
        "entries": len(pair.live.glossary),
        "glossary": termbase and termbase.id,
        "terms": termbase.size if termbase else 0,
        "corrections": corrections,
        "revision": f"{termbase and termbase.revision} {revision}",
    }


def describe_upload(upload: Upload) -> dict[str, Any]:
    return upload.model_dump(include={"id", "name", "status", "warnings", "attempts"}) | {
        "pair": ":".join(upload.pair),
        "error": upload.error and in_page_words(upload.error),
        # An id starts with its time in nanoseconds.
        "time": int(upload.id[:16], 16) // 10**6,
    }


@router.post("/api/text")
async def translate_text(call: Call, request: Text) -> Any:
    """Translate a text as a `.txt` file, with your terms, and give its units with their flags."""
    service = call.service

    def work() -> dict[str, Any]:
        pair = service.pair_named(request.pair)
        live = service.prepare(service.own_order(call.owner, pair), pair)
        with service.uploads.scratch() as folder, withholding_warnings():
            (path := folder / "text.txt").write_bytes(request.text.encode("utf-8-sig"))
            try:
                document = Document(path, pair.languages)
            except InputError:
                raise Refusal(400, "The text has a NUL character. Remove it.") from None
            _, job = document.fill(drafts := make_drafts(document, live))
        service.metrics.count(str(pair), drafts.values())
        return {"text": job.output, "parts": [*_parts(document, job.results)]}

    return await service.in_thread(len(request.text), work)


def _parts(
    document: Document, results: dict[str, tuple[str, Translation]]
) -> Iterator[str | dict[str, Any]]:
    """Each unit's row, and between them what needs no translation, such as a list's markers."""
    text, done = document.text, 0
    for unit in (each for each in document.found if each.id in results):
        source, translation = results[unit.id]
        # A wrapped line may start with the marks of a quotation.
        words = re.compile(r"[\s>]+?".join(map(re.escape, source.split())))
        if place := words.search(text, max(done, unit.details["span"][0])):
            yield text[done : place.start()]
            done = place.end()
        yield row_of(unit.id, source, translation)
    yield text[done:]


@router.get("/api/memory")
def export_memory(call: Call, pair: str) -> Response:
    """Get your corrections as TMX, for `--memory` or as a corpus for `raytm retrain`."""
    languages = call.service.pair_named(pair).languages
    rows = filter(can_hold, call.service.corrections.rows(call.owner, languages))
    write_tmx(content := io.BytesIO(), rows, *languages)
    return Response(content.getvalue(), media_type="application/x-tmx+xml")


@router.post("/api/memory", status_code=204)
def restore_correction(call: Call, request: KeptCorrection) -> None:
    """Put a correction back, which a browser kept while the server had no `--state`."""
    languages = call.service.pair_named(request.pair).languages
    call.service.corrections.save(call.owner, languages, request.correction, None)
