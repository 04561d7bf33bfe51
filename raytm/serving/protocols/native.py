"""raytm's own routes, which give each term's status."""

import json
from typing import Any

from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, ConfigDict, Field

from raytm.serving.limits import MAX_REQUEST_GLOSSARIES, MAX_TEXTS, Refusal, RequestLimits
from raytm.serving.orders import Order
from raytm.serving.protocols.wording import Names, language_name
from raytm.serving.routing import VERSION_HEADER, Call, guarded_router
from raytm.translation.modes import MAX_BEAM, Mode
from raytm.translation.streams import InputLine, write_translation


def word_error(refusal: Refusal) -> object:
    return {"message": str(refusal)}


router = guarded_router("raytm", word_error)
# A full queue must not hide the metrics that show it.
monitoring = guarded_router("raytm", word_error, RequestLimits("monitoring", 2**10, 100))


class LinesRequest(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    lines: list[str | dict[str, Any]] = Field(max_length=MAX_TEXTS)
    """Each is a text, or an object as `raytm translate --format jsonl` reads it."""
    source: str | None = Field(None, alias="from")
    target: str | None = Field(None, alias="to")
    glossaries: Names = Field([], max_length=MAX_REQUEST_GLOSSARIES)
    """The ids of uploaded glossaries. Where they disagree, the first wins."""
    terms: Mode | None = None
    beam: int | None = Field(None, ge=1, le=MAX_BEAM)


@router.post("/api/translate")
async def translate_lines(call: Call, request: LinesRequest, response: Response) -> Any:
    """Translate lines, and give for each what `raytm translate --format jsonl` writes."""
    service, lines = call.service, request.lines
    order = Order(
        call.owner, request.source, request.target, request.glossaries, request.terms, request.beam
    )
    text = " ".join(str(each.get("text", "")) if isinstance(each, dict) else each for each in lines)

    def work() -> dict[str, Any]:
        pair = service.choose_pair(order, text)
        translations, version = service.translate_lines(order, pair, lines)
        response.headers[VERSION_HEADER] = version
        written = [
            json.loads(write_translation(InputLine(line), translation, "jsonl"))
            for line, translation in zip(lines, translations, strict=True)
        ]
        return {"from": pair.source, "to": pair.target, "version": version, "lines": written}

    return await service.in_thread(len(text), work)


@router.get("/api/pairs")
def pairs(call: Call) -> Any:
    """List the language pairs, each with its live version and the size of its glossary."""
    return [
        {
            "from": pair.source,
            "to": pair.target,
            "name": f"{language_name(pair.source)} to {language_name(pair.target)}",
            "version": pair.live.version,
            "entries": len(pair.live.glossary),
        }
        for pair in call.service.pairs
    ]


@monitoring.get("/metrics")
async def metrics(call: Call) -> Response:
    """Give latency, the queue's length, and terms by status, for Prometheus."""
    return Response(generate_latest(call.service.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@monitoring.get("/openapi.json")
def openapi(request: Request) -> Any:
    """Describe the routes."""
    return request.app.openapi()
