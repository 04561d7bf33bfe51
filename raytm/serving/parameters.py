"""A request's parameters. Clients send them in the query, a form or JSON, with any method."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl

from pydantic_core import from_json
from starlette.requests import Request
from starlette.types import Message

from raytm.serving.limits import MAX_TEXTS, Refusal

_MAX_FIELDS = 2 * MAX_TEXTS


def limited(request: Request, max_bytes: int) -> Request:
    """The request, refused as soon as it declares or sends more than this."""
    too_large = Refusal(413, f"The request is larger than {max_bytes:,} bytes. Send it in parts.")
    received = len(request.scope["query_string"])
    if received + int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > max_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)


def from_query(query: bytes) -> dict[str, Any]:
    try:
        fields = parse_qsl(query.decode(), True, errors="strict", max_num_fields=_MAX_FIELDS)
    except UnicodeError:
        raise Refusal(400, "The parameters are not UTF-8 text.") from None
    except ValueError:
        raise Refusal(413, f"The request has more than {MAX_TEXTS:,} texts.") from None
    return _gathered(fields)


async def from_body(request: Request, max_bytes: int) -> dict[str, Any]:
    kind = request.headers.get("content-type", "").lower()
    if kind.startswith("multipart/form-data"):
        form = await request.form(max_files=1, max_fields=_MAX_FIELDS, max_part_size=max_bytes)
        return _gathered(form.multi_items())
    body = (await request.body()).removeprefix(b"\xef\xbb\xbf").strip()
    # curl calls whatever it sends a form.
    if not (body.startswith(b"{") or (body and "json" in kind)):
        return from_query(body)
    try:
        value = from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(400, f"The body is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise Refusal(400, "The body is not a JSON object.")
    return {name: each for name, each in value.items() if each is not None}


def _gathered(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A field that is repeated gives a list."""
    values: dict[str, list[Any]] = {}
    for name, value in fields:
        values.setdefault(name.removesuffix("[]"), []).append(value)
    return {name: each if len(each) > 1 else each[0] for name, each in values.items()}
