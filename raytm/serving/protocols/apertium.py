"""Apertium's routes, which OmegaT can be pointed at."""

from typing import Annotated, Any

from fastapi import Query, Response

from raytm.serving.limits import Refusal
from raytm.serving.orders import Order
from raytm.serving.protocols.wording import flags_of, name_versions
from raytm.serving.routing import Call, guarded_router
from raytm.serving.texts import TextFormat


def _envelope(data: object, status: int = 200, details: str | None = None) -> dict[str, object]:
    return {"responseData": data, "responseDetails": details, "responseStatus": status}


def word_error(refusal: Refusal) -> object:
    return _envelope(None, refusal.status, str(refusal))


router = guarded_router("Apertium", word_error)


@router.get("/translate")
async def translate_pair(
    call: Call,
    q: str,
    langpair: Annotated[str, Query(pattern=r"^[\w-]+\|[\w-]+$", description="Such as en|fr.")],
    response: Response,
) -> Any:
    """Translate a text. If it needs reading, the answer also has `flags`."""
    source, target = langpair.split("|")
    texts = await call.service.translate_texts(Order(call.owner, source, target), [q], TextFormat())
    name_versions(response, texts)
    flags = {"flags": flags_of(texts[0])} if texts[0].flags else {}
    return _envelope({"translatedText": texts[0].text, **flags})


@router.get("/listPairs")
async def list_pairs(call: Call) -> Any:
    """List the language pairs."""
    pairs = call.service.pairs
    return _envelope([{"sourceLanguage": p.source, "targetLanguage": p.target} for p in pairs])
