"""The ids of headings. A generator makes each from its heading's words, and links depend on it."""

import re
import unicodedata
from collections import Counter
from functools import cached_property
from urllib.parse import unquote

from raytm.documents.job import Job

_FRAGMENT = re.compile(r"""(?:\]\(<?|\]:[ \t]*|href=["']?)[^\s#()"']*#([^\s()"'<>]+)""")
_ID = re.compile(r"""\b(?:id|name)=["']?([^\s"'<>]+)|\{:? ?#([^\s{}]+)""")
_OWN_ID = re.compile(r"(?:\{:? ?#[^{}]+\}|\{/\*.*\*/\}|\[\[[^\[\]]+\]\]|<!-- ?#.*-->)\s*\Z")
_READS_BRACES = re.compile(r"^#.*\{#[\w-]+\}\s*$|\{\{[<%]|\A\+\+\+", re.MULTILINE)
_SITE_FILES = "hugo.toml", "hugo.yaml", "hugo.json", "docusaurus.config.js", "docusaurus.config.ts"


class Anchors:
    """Any page may link to a heading, so each keeps its id. The title is the top of its page."""

    def __init__(self, page: str, job: Job) -> None:
        self._page, self._job = page, job
        self._linked = {unquote(fragment) for fragment in _FRAGMENT.findall(page)}
        self._taken = {id for ids in _ID.findall(page) for id in ids}
        self._counts = Counter[tuple[str, str]]()

    def of(self, text: str, written: str, level: str) -> tuple[list[str], bool]:
        """The ids that the next heading must keep, and whether its own page links to them."""
        if _OWN_ID.search(written):
            return [], False
        is_title, ids = level == "h1" and not self._counts, list[str]()
        for slug, joint in zip(_slugs(text), "-_", strict=True):
            count = self._counts[slug, joint]
            self._counts[slug, joint] += 1
            ids += [f"{slug}{joint}{count}" if count else slug] * bool(slug)
        ids = [id for id in dict.fromkeys(ids) if id not in self._taken]
        linked = sorted(each for each in self._linked if each.lower() in ids)
        return linked or ([] if is_title else ids), bool(linked)

    def kept(self, written: str, ids: list[str], old: str, new: str) -> str:
        """The heading as it is `written`, with the ids that its `new` words do not give it."""
        if not ids or _slugs(old) == _slugs(new):
            return written
        if self._reads_braces:
            return f"{written} {{#{ids[0]}}}"
        return "".join(f'<a id="{id}"></a>' for id in ids) + written

    @cached_property
    def _reads_braces(self) -> bool:
        """GitHub shows `{#id}` as text. Hugo drops HTML, and Docusaurus checks no link to it."""
        folders = self._job.path.absolute().parents
        return bool(_READS_BRACES.search(self._page)) or any(
            (folder / name).is_file() for folder in folders for name in _SITE_FILES
        )


def _slugs(text: str) -> tuple[str, str]:
    """As GitHub, Docusaurus, Hugo and Jekyll make it, and as MkDocs does."""
    text = re.sub(r"[^\w\s-]", "", text.strip().lower())
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"\s", "-", text), re.sub(r"[-\s]+", "-", plain.strip())
