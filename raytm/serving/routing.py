"""The one way in to every route: the access check, the limits, the parameters and the errors."""

import json
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message

from raytm.serving.access import refuse_foreign_pages
from raytm.serving.failures import unexpected
from raytm.serving.limits import TEXTS, Refusal, RequestLimits
from raytm.serving.parameters import from_body, from_query, limited
from raytm.serving.service import Service

VERSION_HEADER = "Raytm-Version"
_KEY_PARAMETERS = "auth_key", "api_key", "key"
_Handler = Callable[[Request], Coroutine[Any, Any, Response]]


@dataclass(frozen=True)
class Admitted:
    """A request that has passed the checks."""

    service: Service
    owner: str
    """Whose glossaries and documents it may see."""
    is_anonymous: bool
    """Whether it has no key, on a server that has keys."""
    upload: UploadFile | None


async def _admitted(request: Request) -> Admitted:
    return request.scope["raytm"]


Call = Annotated[Admitted, Depends(_admitted)]


def guarded_router(
    protocol: str,
    word_error: Callable[[Refusal], object],
    limits: RequestLimits = TEXTS,
    needs_key: bool = True,
) -> APIRouter:
    """Its routes read a GET's or a DELETE's parameters as a query, and any others as JSON."""

    class GuardedRoute(APIRoute):
        def get_route_handler(self) -> _Handler:
            handler = super().get_route_handler()

            async def guard(request: Request) -> Response:
                service, started = request.app.state.service, time.perf_counter()
                try:
                    async with _admitting(request, service, limits, needs_key) as admitted:
                        response = await handler(admitted)
                except Exception as error:
                    refusal = _as_refusal(error)
                    response = JSONResponse(word_error(refusal), refusal.status)
                response.headers["Cache-Control"] = "no-store"
                seconds = service.metrics.seconds.labels(self.path, response.status_code)
                seconds.observe(time.perf_counter() - started)
                return response

            return guard

    return APIRouter(route_class=GuardedRoute, tags=[protocol])


@asynccontextmanager
async def _admitting(
    request: Request, service: Service, limits: RequestLimits, needs_key: bool
) -> AsyncIterator[Request]:
    keys, request = service.keys, limited(request, limits.max_bytes)
    parameters = from_query(request.scope["query_string"])
    if not keys:
        refuse_foreign_pages(request.headers, service.settings.allowed_hosts)
    elif key := _key(request, parameters):
        # A wrong key is refused before the body is read.
        keys.owner(key)
    with service.counting(limits):
        try:
            parameters |= await from_body(request, limits.max_bytes)
            key = _key(request, parameters)
            files = [name for name, each in parameters.items() if isinstance(each, UploadFile)]
            upload = parameters.pop(files[0]) if files else None
            owner = keys.owner(key) if keys and (key or needs_key) else ""
            admitted = Admitted(service, owner, bool(keys and not key), upload)
            yield _restated(request, parameters, admitted)
        finally:
            await request.close()


def _key(request: Request, parameters: dict[str, Any]) -> str:
    # Another scheme is meant for a proxy in front.
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    header = key.strip() if scheme.lower() in ("deepl-auth-key", "bearer") else ""
    return header or str(next(filter(None, map(parameters.get, _KEY_PARAMETERS)), ""))


def _restated(request: Request, parameters: dict[str, Any], admitted: Admitted) -> Request:
    """The request with all its parameters in the one place where FastAPI will look."""
    in_query = request.method in ("GET", "DELETE")
    body = b"" if in_query else json.dumps(parameters, default=repr).encode()
    headers = [pair for pair in request.headers.raw if not pair[0].startswith(b"content-")]

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    changes = {
        "raytm": admitted,
        "query_string": urlencode(parameters, doseq=True).encode() if in_query else b"",
        "headers": [*headers, (b"content-type", b"application/json")],
    }
    return Request({**request.scope, **changes}, receive)


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case RequestValidationError():
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"][1:])) or "The request"
            status = 413 if problem["type"] == "too_long" else 400
            return Refusal(status, f"{place}: {problem['msg'].removeprefix('Value error, ')}.")
        case HTTPException():
            return Refusal(error.status_code, error.detail)
        case ClientDisconnect():
            return Refusal(400, "The request was cut short.")
    return unexpected(error)
