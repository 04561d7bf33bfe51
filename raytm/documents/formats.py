"""The formats of documents, and which one a file has."""

import re
from pathlib import Path
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.documents.catalogues.data import is_for_a_tool, names_a_locale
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
    is_indented: bool = False
    """In a catalogue, whether no value has white space of its own at the start of a line."""
    comment: str = r"(?s:<!--.*?-->)|^#[ ~][^\r\n]*"
    """How a catalogue writes one."""
    is_multilingual: bool = False
    """Whether one file holds the translations into every language."""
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
    "json": Format("catalogues.json:translate_json", ".json", is_indented=True, comment=""),
    "android": Format("catalogues.android:translate_android", "", has_references=True),
    "arb": Format("catalogues.arb:translate_arb", ".arb", is_indented=True, comment=""),
    "strings": Format(
        "catalogues.strings:translate_strings", ".strings", comment=r"(?s:/\*.*?\*/)|(?<!:)//.*"
    ),
    "stringsdict": Format(
        "catalogues.stringsdict:translate_stringsdict", ".stringsdict", has_references=True
    ),
    "xcstrings": Format(
        "catalogues.xcstrings:translate_xcstrings",
        ".xcstrings",
        is_indented=True,
        comment="",
        is_multilingual=True,
        reader="catalogues.xcstrings:read_xcstrings",
    ),
    "yaml": Format(
        "catalogues.yaml:translate_yaml", ".yml .yaml", is_indented=True, comment=r"(?<!\S)#.*"
    ),
    "properties": Format(
        "catalogues.properties:translate_properties", ".properties", comment=r"^[ \t]*[#!].*"
    ),
    "resx": Format(
        "catalogues.resx:translate_resx",
        ".resx .resw",
        has_references=True,
        comment=r"(?s:<!--.*?-->|<comment>.*?</comment>)",
    ),
    "qt": Format(
        "catalogues.qt:translate_qt", ".ts", has_references=True, reader="catalogues.qt:read_qt"
    ),
    "srt": Format("subtitles:translate_srt", ".srt", holder="whole_cues"),
    "vtt": Format("subtitles:translate_vtt", ".vtt", holder="whole_cues"),
}
_BY_SUFFIX = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes.split()}
_BY_ROOT = {b"resources": "android", b"xliff": "xliff", b"html": "html", b"TS": "qt"}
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


def is_for_people(path: Path, only: str | None = None) -> bool:
    """Whether a folder's file is a document, and not one such as package.json."""
    if not is_document(path, only) or is_for_a_tool(path):
        return False
    return bool(only) or _detect(path) != "yaml" or names_a_locale(path)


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
    # TypeScript has the suffix of Qt's files.
    if path.suffix.lower() not in (".xml", ".ts"):
        return _BY_SUFFIX.get(path.suffix.lower())
    with open_bytes(path) as file:
        # Without its NULs, the markup of UTF-16 reads as ASCII.
        start = file.read(65_536).replace(b"\0", b"")
    found = _BY_ROOT.get(next(filter(None, _ROOT.findall(start)), b""))
    is_qt = found == "qt" and start.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")
    return found if is_qt or path.suffix.lower() == ".xml" else None
