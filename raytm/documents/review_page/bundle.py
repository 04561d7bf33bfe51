"""A page as one HTML text. Its scripts are joined in order, and so share their names."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
_LIBRARIES = "preact", "preact-hooks", "htm", "write-excel-file"
_SHARED = [
    HERE / "page.css",
    *(HERE / "vendor" / f"{name}.js" for name in _LIBRARIES),
    *(
        HERE / f"{name}.js"
        for name in ("basics", "texts", "matches", "filters", "exports", "review")
    ),
]
_CREDITS = (
    "Includes Preact (MIT, Jason Miller), htm (Apache 2.0, Google), "
    "write-excel-file (MIT, catamphetamine) and fflate (MIT, Arjun Barrett)."
)


class Page(NamedTuple):
    html: str
    policy: str
    """Its Content-Security-Policy, which lets it load nothing."""


def bundle(title: str, files: Sequence[Path], data: object = None, allow: str = "") -> Page:
    """`files` are its own styles and scripts, and `allow` adds to its policy."""
    style, script = (
        "\n".join(path.read_text("utf-8") for path in (*_SHARED, *files) if path.suffix == suffix)
        for suffix in (".css", ".js")
    )
    # A large spreadsheet is compressed by a worker.
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        f"worker-src blob:; img-src data:; form-action 'none'; {allow}"
    )
    # A browser reads a long comment twice as fast as an element. Only two hyphens could end it.
    written = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("--", r"-\u002d")
    html = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<body>
<noscript>This page needs JavaScript. Open it in a browser.</noscript>
<div id="page"></div>
<div id="data"><!--{written}--></div>
<!-- {_CREDITS} -->
<script>{script}</script>
</html>"""
    return Page(html, policy)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
