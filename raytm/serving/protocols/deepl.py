"""DeepL's routes for text and languages."""

from typing import Annotated, Any, Literal

from fastapi import Body, Query, Response
from pydantic import BaseModel, ConfigDict, field_validator

from raytm.serving.limits import MAX_REQUEST_GLOSSARIES, NoEngine, Refusal
from raytm.serving.orders import Order
from raytm.serving.protocols.wording import Names, Texts, flags_of, language_name, name_versions
from raytm.serving.routing import Call, guarded_router
from raytm.serving.texts import TextFormat

# DeepL's own clients refuse these targets without a region.
_REGIONS = {"en": ["en-GB", "en-US"], "pt": ["pt-BR", "pt-PT"]}
_UNSUPPORTED = "style_id", "translation_memory_id", "custom_instructions"
_NO_LIMIT = 10**12


def word_error(refusal: Refusal) -> object:
    if isinstance(refusal, NoEngine):
        return {"message": f"Value for '{refusal.side}_lang' not supported. {refusal}"}
    return {"message": str(refusal)}


router = guarded_router("DeepL", word_error)


class Options(BaseModel):
    """What texts and documents have in common. Hints, such as `context`, are ignored."""

    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)

    target_lang: str
    source_lang: str | None = None
    """By default, the only source that has this target, or else the one that is detected."""
    glossary_id: str | None = None
    glossary_ids: Names = []
    """Where they disagree, the first wins."""
    formality: Literal["", "default", "prefer_more", "prefer_less", "more", "less"] = "default"
    """No engine can be told a formality, so `more` and `less` are refused."""

    def order(self, owner: str) -> Order:
        if self.formality in ("more", "less"):
            raise Refusal(400, "'formality' is not supported for given 'target_lang'.")
        for name in filter((self.model_extra or {}).get, _UNSUPPORTED):
            raise Refusal(400, f"'{name}' is not supported.")
        if not self.target_lang:
            raise Refusal(400, "Value for 'target_lang' not supported.")
        glossaries = [*filter(None, [self.glossary_id]), *self.glossary_ids]
        if len(glossaries) > MAX_REQUEST_GLOSSARIES:
            raise Refusal(400, f"A request may name {MAX_REQUEST_GLOSSARIES} glossaries.")
        return Order(owner, self.source_lang, self.target_lang, glossaries)


class TextRequest(Options):
    text: Texts
    tag_handling: Literal["", "xml", "html"] = ""
    split_sentences: Literal["0", "1", "nonewlines"] | None = None
    """Whether a line break ends a sentence. Punctuation always does."""
    ignore_tags: Names = []
    splitting_tags: Names = []
    non_splitting_tags: Names = []
    outline_detection: bool = True
    show_billed_characters: bool = False
    model_type: str = ""
    """A pair has one model, which is reported as the type that was asked for."""

    @field_validator("split_sentences", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return str(int(value)) if isinstance(value, int) else value

    def format(self) -> TextFormat:
        splitting = self.split_sentences or ("nonewlines" if self.tag_handling == "html" else "1")
        return TextFormat(
            self.tag_handling or None,
            splitting == "1",
            set(self.ignore_tags),
            set(self.splitting_tags),
            set(self.non_splitting_tags),
            self.outline_detection,
        )


@router.post("/v2/translate")
async def translate(call: Call, request: TextRequest, response: Response) -> Any:
    """Translate texts. A translation that needs reading also has `flags`."""
    order = request.order(call.owner)
    texts = await call.service.translate_texts(order, request.text, request.format())
    name_versions(response, texts)
    model_type = request.model_type.removeprefix("prefer_")
    translations = [
        {"detected_source_language": _bare(text.source).upper(), "text": text.text}
        | ({"billed_characters": len(source)} if request.show_billed_characters else {})
        | ({"model_type_used": model_type} if model_type else {})
        | ({"flags": flags_of(text)} if text.flags else {})
        for source, text in zip(request.text, texts, strict=True)
    ]
    return {"translations": translations}


@router.get("/v2/translate", include_in_schema=False)
async def translate_query(
    call: Call, request: Annotated[TextRequest, Query()], response: Response
) -> Any:
    return await translate(call, request, response)


def _bare(tag: str) -> str:
    return tag.partition("-")[0]


def _sources(call: Call) -> list[str]:
    return sorted({_bare(pair.source) for pair in call.service.pairs})


def _targets(call: Call) -> list[str]:
    targets = {pair.target for pair in call.service.pairs}
    return sorted({tag for target in targets for tag in _REGIONS.get(target, [target])})


@router.get("/v2/languages")
def languages(call: Call, type: Literal["source", "target"] = "source") -> Any:
    """List the source or the target languages."""
    formality = {"supports_formality": False} if type == "target" else {}
    tags = _targets(call) if type == "target" else _sources(call)
    return [{"language": tag.upper(), "name": language_name(tag), **formality} for tag in tags]


@router.post("/v2/languages", include_in_schema=False)
def languages_by_post(
    call: Call, type: Annotated[Literal["source", "target"], Body(embed=True)] = "source"
) -> Any:
    return languages(call, type)


@router.get("/v3/languages")
def languages_v3(call: Call) -> Any:
    """List the languages, and say of each whether it is a source or a target."""
    sources, targets = _sources(call), _targets(call)
    targets += map(_bare, targets.copy())
    return [
        {
            "lang": tag,
            "name": language_name(tag),
            "usable_as_source": tag in sources,
            "usable_as_target": tag in targets,
            "status": "stable",
            "features": {name: {"status": "stable"} for name in ("glossary", "tag_handling")},
        }
        for tag in sorted({*sources, *targets})
    ]


@router.get("/v2/glossary-language-pairs")
async def glossary_language_pairs(call: Call) -> Any:
    """List the pairs that take a glossary, which is all of them."""
    pairs = sorted({(_bare(pair.source), _bare(pair.target)) for pair in call.service.pairs})
    return {"supported_languages": [{"source_lang": s, "target_lang": t} for s, t in pairs]}


@router.get("/v2/usage")
@router.post("/v2/usage", include_in_schema=False)
async def usage() -> Any:
    """There is no quota, so nothing is counted against one."""
    return {"character_count": 0, "character_limit": _NO_LIMIT}
