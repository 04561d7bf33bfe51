"""What the protocols' requests and answers have in common."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

import langcodes
from fastapi import Response
from pydantic import BeforeValidator, Field

from raytm.core.settings import listed
from raytm.serving.limits import MAX_TEXTS
from raytm.serving.routing import VERSION_HEADER
from raytm.serving.service import TranslatedText


def _split_at_commas(value: object) -> object:
    parts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        return value
    return [name.strip() for part in parts for name in part.split(",") if name.strip()]


Texts = Annotated[list[str], Field(min_length=1, max_length=MAX_TEXTS), BeforeValidator(listed)]
Names = Annotated[list[str], BeforeValidator(_split_at_commas)]


def language_name(tag: str) -> str:
    return langcodes.get(tag).display_name()


def name_versions(response: Response, texts: Sequence[TranslatedText]) -> None:
    response.headers[VERSION_HEADER] = ", ".join(dict.fromkeys(text.version for text in texts))


def flags_of(text: TranslatedText) -> list[dict[str, str | bool]]:
    return [asdict(flag) for flag in text.flags]
