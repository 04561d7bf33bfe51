"""The formats of documents, and which one a file has."""

import re
from pathlib import Path
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.encodings import PO_DECLARATION


class Format(NamedTuple):
    function: str
    """Imported when a file needs it. `raytm.documents.job` says what it does."""
    suffixes: str
    is_archive: bool = False
    has_references: bool = False
    """Whether it can write any character as &#233;."""
    declaration: bytes | None = None
    """How a file names its encoding, if not as XML does."""
    holder: str = ""
    """In running text, the function of `splicing` that finds the whole of a unit's paragraph."""
    separator: str = ""
    """In a catalogue, what stands between two members."""
    reader: str = ""
    """In a bilingual file, a function like the first that finds the translations."""

    @property
    def is_catalogue(self) -> bool:
        return not (self.holder or self.is_archive)


FORMATS = {
    "text": Format("text:translate_text", ".txt .text", holder="whole_lines"),
    "html": Format(
        "html:translate_html",
        ".html .htm .xhtml",
        holder="whole_element",
        has_references=True,
        declaration=rb"""(?:<meta[^<>]+charset|\A<\?xml[^>]*encoding)\s*=\s*["']?([\w.:-]+)""",
    ),
    "markdown": Format("markdown:translate_markdown", ".md .markdown .mdx", holder="whole_lines"),
    "docx": Format("office:translate_office", ".docx .docm .dotx", is_archive=True),
    "pptx": Format("office:translate_office", ".pptx .pptm .potx .ppsx", is_archive=True),
    "xlsx": Format("office:translate_office", ".xlsx .xlsm .xltx", is_archive=True),
    "odt": Format("opendocument:translate_opendocument", ".odt .ott", is_archive=True),
    "odp": Format("opendocument:translate_opendocument", ".odp .otp", is_archive=True),
    "ods": Format("opendocument:translate_opendocument", ".ods .ots", is_archive=True),
    "xliff": Format(
        "xliff:translate_xliff",
        ".xlf .xliff .sdlxliff .mqxliff .mxliff",
        has_references=True,
        reader="bilingual:read_xliff",
    ),
    "po": Format(
        "po:translate_po", ".po .pot", declaration=PO_DECLARATION, reader="bilingual:read_po"
    ),
    "json": Format("json:translate_json", ".json", separator=","),
    "android": Format("android:translate_android", "", has_references=True),
    "srt": Format("subtitles:translate_srt", ".srt", holder="whole_cues"),
    "vtt": Format("subtitles:translate_vtt", ".vtt", holder="whole_cues"),
}
_BY_SUFFIX = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes.split()}
_BY_ROOT = {b"resources": "android", b"xliff": "xliff", b"html": "html"}
_ROOT = re.compile(rb"<!--.*?-->|<(?:\w+:)?(\w+)", re.DOTALL)
_REMEDIES = {
    ".pdf": "Translate the file that it was made from, or convert it to DOCX first.",
    **dict.fromkeys([".doc", ".rtf", ".fodt", ".pages"], "Open it, and save it as DOCX."),
    **dict.fromkeys([".ppt", ".fodp"], "Open it, and save it as PPTX."),
    **dict.fromkeys([".xls", ".fods"], "Open it, and save it as XLSX."),
}


def is_document(path: Path, only: str | None = None) -> bool:
    """Whether it is text for people, as an image is not, and in the `only` format if given."""
    if only:
        return _detect(path) == format_of(path, only)
    return path.suffix.lower() in _REMEDIES or _detect(path) is not None


def format_of(path: Path, given: str | None = None) -> str:
    names, suffix = ", ".join(FORMATS), path.suffix.lower()
    if given:
        name = _BY_SUFFIX.get(f".{given.lower()}", given.lower())
        if name not in FORMATS:
            raise InputError(f"{given!r} is not a format.\nUse one of {names}.")
        return name
    if suffix in _REMEDIES:
        raise InputError(f"{path}: raytm does not read {suffix} files.\n{_REMEDIES[suffix]}")
    if not (found := _detect(path)):
        raise InputError(f"{path}: its format is unknown.\nGive --format with one of {names}.")
    return found


def _detect(path: Path) -> str | None:
    if path.suffix.lower() != ".xml":
        return _BY_SUFFIX.get(path.suffix.lower())
    with open_bytes(path) as file:
        # Without its NULs, the markup of UTF-16 reads as ASCII.
        names = _ROOT.findall(file.read(65_536).replace(b"\0", b""))
    return _BY_ROOT.get(next(filter(None, names), b""))
