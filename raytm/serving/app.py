"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException

from raytm import __version__
from raytm.serving.page import make_page
from raytm.serving.protocols import (
    apertium,
    deepl,
    deepl_glossaries,
    documents,
    libretranslate,
    native,
    page,
    page_documents,
    page_terms,
)
from raytm.serving.service import Service
from raytm.serving.settings import ServerSettings

ROUTERS = (
    native.router,
    native.monitoring,
    deepl.router,
    deepl_glossaries.router,
    documents.deepl_uploads,
    documents.deepl_results,
    libretranslate.router,
    documents.libre_uploads,
    documents.libre_links,
    apertium.router,
    page.router,
    page_terms.router,
    page_terms.uploads,
    page_documents.router,
    page_documents.uploads,
)


def make_app(settings: ServerSettings) -> FastAPI:
    """Load the engines. Only the routes that are added here need no key."""
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with service.running():
            yield

    # FastAPI's own pages of docs load their scripts from elsewhere, and would need no key.
    app = FastAPI(title="raytm", version=__version__, openapi_url=None, lifespan=lifespan)
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router)

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse({"message": error.detail, "error": error.detail}, error.status_code)

    @app.get("/health", tags=["raytm"])
    async def health() -> Any:
        """Answer once the engines are loaded. It needs no key."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    @app.get("/docs", include_in_schema=False)
    def show_page() -> HTMLResponse:
        return make_page()

    return app
