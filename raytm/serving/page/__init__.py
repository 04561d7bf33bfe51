"""The page at /, as one response that may load nothing and talk only to its own server."""

import base64
import hashlib
from importlib.resources import files

from fastapi.responses import HTMLResponse


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def make_page() -> HTMLResponse:
    html, style, script = (
        (files(__name__) / f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    html = html.replace("<style>", f"<style>{style}").replace("</script>", f"{script}</script>")
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "connect-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'"
    )
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})
