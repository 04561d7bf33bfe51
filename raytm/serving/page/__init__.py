"""The page at /, as one response that may load nothing and talk only to its own server."""

import base64
import hashlib
from importlib.resources import files
from typing import get_args

from fastapi.responses import HTMLResponse

from raytm.segments.results import Doubt


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def make_page() -> HTMLResponse:
    html, style, script = (
        (files(__name__) / f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    html = html.replace("<style>", f"<style>{style}").replace("</script>", f"{script}</script>")
    html = html.replace("<body>", f'<body data-doubts="{" ".join(get_args(Doubt))}">')
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "connect-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'"
    )
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})
