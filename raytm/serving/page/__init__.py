"""The page at /, as one response that may load nothing and talk only to its own server."""

from pathlib import Path

from fastapi.responses import HTMLResponse

from raytm.documents.review_page.bundle import bundle

_FILES = "page.css", "server.js", "text.js", "terms.js", "documents.js", "routes.js", "app.js"


def make_page() -> HTMLResponse:
    files = [Path(__file__).with_name(name) for name in _FILES]
    page = bundle("raytm", files, allow="connect-src 'self'")
    policy = f"{page.policy}; frame-ancestors 'none'"
    return HTMLResponse(page.html, headers={"Content-Security-Policy": policy})
