"""LibreTranslate's routes."""

from typing import Any, Literal

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from raytm.serving.detection import rank_languages
from raytm.serving.limits import MAX_TEXTS, TEXTS, Refusal
from raytm.serving.orders import Order
from raytm.serving.protocols.wording import flags_of, language_name, name_versions
from raytm.serving.routing import Call, guarded_router
from raytm.serving.texts import TextFormat
from raytm.serving.uploads import SUFFIXES


def word_error(refusal: Refusal) -> object:
    return {"error": str(refusal)}


router = guarded_router("LibreTranslate", word_error)


class Languages(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    source: str = "auto"
    target: str = Field(min_length=1)

    def order(self, owner: str) -> Order:
        return Order(owner, None if self.source == "auto" else self.source, self.target)


class TextRequest(Languages):
    q: str | list[str]
    """A list gives a list back."""
    format: Literal["text", "html"] = "text"
    alternatives: int = 0
    """None are given, since only the best translation is checked."""


class Sample(BaseModel):
    q: str


@router.post("/translate")
async def translate(call: Call, request: TextRequest, response: Response) -> Any:
    """Translate a text or a list of texts. If one needs reading, the answer also has `flags`."""
    given = [request.q] if isinstance(request.q, str) else request.q
    if len(given) > MAX_TEXTS:
        raise Refusal(413, f"The request has more than {MAX_TEXTS:,} texts.")
    format = TextFormat("html", newlines_split=False) if request.format == "html" else TextFormat()
    texts = await call.service.translate_texts(request.order(call.owner), given, format)
    name_versions(response, texts)
    answer: dict[str, list[Any]] = {"translatedText": [text.text for text in texts]}
    if request.source == "auto":
        answer["detectedLanguage"] = await call.service.in_thread(
            sum(map(len, given)),
            lambda: [_detected(q, [text.source])[0] for q, text in zip(given, texts, strict=True)],
        )
    if request.alternatives:
        answer["alternatives"] = [[] for _ in texts]
    if any(text.flags for text in texts):
        answer["flags"] = [flags_of(text) for text in texts]
    return {key: each[0] for key, each in answer.items()} if isinstance(request.q, str) else answer


def _detected(text: str, tags: list[str]) -> list[dict[str, Any]]:
    ranked = rank_languages(text, tags)
    return [{"language": tag, "confidence": round(100 * score, 1)} for tag, score in ranked]


def _tags(call: Call) -> list[str]:
    pairs = call.service.pairs
    return list(dict.fromkeys([*(pair.source for pair in pairs), *(pair.target for pair in pairs)]))


@router.post("/detect")
def detect(call: Call, sample: Sample) -> Any:
    """Rank the languages of this server's engines as the language of a text."""
    return _detected(sample.q, _tags(call))


@router.get("/languages")
@router.post("/languages", include_in_schema=False)
def languages(call: Call) -> Any:
    """List the languages, each with its targets."""
    return [
        {
            "code": tag,
            "name": language_name(tag),
            "targets": [pair.target for pair in call.service.pairs if pair.source == tag],
        }
        for tag in _tags(call)
    ]


@router.get("/frontend/settings")
def frontend_settings(call: Call) -> Any:
    """Say what a front end should offer."""
    first = call.service.pairs[0]
    sides = {"source": first.source, "target": first.target}
    return {
        "apiKeys": bool(call.service.keys),
        "keyRequired": bool(call.service.keys),
        "charLimit": TEXTS.max_bytes,
        "frontendTimeout": 500,
        "suggestions": False,
        "filesTranslation": True,
        "supportedFilesFormat": SUFFIXES,
        "language": {side: {"code": t, "name": language_name(t)} for side, t in sides.items()},
    }
