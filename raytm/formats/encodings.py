"""Which encoding a file has: what its first bytes declare, else what the user gave, else UTF-8."""

import codecs
import re
from dataclasses import dataclass

from raytm.core.errors import InputError

XML_DECLARATION = rb"""\A<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)"""
PO_DECLARATION = rb"Content-Type:.*charset=(?!CHARSET)([\w.:-]+)"
DECLARED_WITHIN_BYTES = 65_536
NAME_THE_ENCODING = (
    "Save the file as UTF-8, or name its encoding: --encoding cp1252 on the command line, "
    "or `encoding: cp1252` in a recipe."
)
_NAME_A_DOCUMENTS = "Save the file as UTF-8, or name its encoding, as in --input-encoding cp1252."
# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKED = "utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"


@dataclass(frozen=True)
class Encoding:
    codec: str
    mark: bytes = b""
    """The byte-order mark that the file starts with."""
    is_declared: bool = False
    """Whether the file itself names it."""

    def encode(self, text: str, references: bool) -> bytes:
        """What the encoding lacks is written as `references`, or else all is written as UTF-8."""
        try:
            return self.mark + text.encode(self.codec, "xmlcharrefreplace" * references or "strict")
        except UnicodeError:
            return text.encode()

    def refusal(self, place: str, remedy: str = NAME_THE_ENCODING) -> InputError:
        """The error for bytes that are not in this encoding."""
        if self.is_declared:
            remedy = "Save the file in that encoding, or correct the encoding that it declares."
        return InputError(f"{place}: this is not {self.codec.upper()} text.\n{remedy}")


def encoding_of(
    start: bytes, name: object, given: str | None = None, declaration: bytes | None = None
) -> Encoding:
    """`declaration` is the pattern by which the file's format names an encoding."""
    for codec in _MARKED:
        if start.startswith(mark := "\ufeff".encode(codec)):
            return Encoding(codec, mark, is_declared=True)
        if declaration and codec != "utf-8" and start.startswith("<?xml".encode(codec)):
            return Encoding(codec, is_declared=True)
    found = re.search(declaration, start[:DECLARED_WITHIN_BYTES], re.I) if declaration else None
    # A declaration that can be read as ASCII is wrong to say UTF-16.
    if not found or found[1].lower().startswith(b"utf-16"):
        return Encoding(_codec_name(given or "utf-8", name))
    codec = _codec_name(found[1].decode(), name)
    # HTML defines this label as the Windows code page that extends it.
    is_windows = codec == "iso8859-1" and found[0].lower().startswith(b"<meta")
    return Encoding("cp1252" if is_windows else codec, is_declared=True)


def decode(
    content: bytes,
    name: object,
    given: str | None = None,
    declaration: bytes | None = None,
    remedy: str = _NAME_A_DOCUMENTS,
) -> tuple[str, Encoding]:
    """A whole file's text. Unless its format has another `declaration`, it may have XML's."""
    encoding = encoding_of(content, name, given, declaration or XML_DECLARATION)
    content = content[len(encoding.mark) :]
    try:
        text = content.decode(encoding.codec)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise encoding.refusal(f"{name}, line {line}", remedy) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise encoding.refusal(f"{name}, line {line}", remedy)
    return text, encoding


def with_unicode_escapes(text: str, codec: str) -> str:
    """The text with Java's \\uXXXX for each character that the encoding lacks."""

    def escaped(found: re.Match[str]) -> str:
        return "\\u" + found[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")

    return re.sub(r"[^\x00-\x7f]" if codec == "ascii" else r"[^\x00-\xff]", escaped, text)


def with_surrogates_joined(text: str) -> str:
    """Java and Apple escape a character beyond U+FFFF as two."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _codec_name(encoding: str, file: object) -> str:
    try:
        "a".encode(encoding)  # Unlike lookup, this refuses codecs such as base64.
    except (LookupError, ValueError):
        raise InputError(
            f"{file}: there is no encoding called {encoding!r}.\n"
            "Use a name such as utf-8, cp1252, cp1251, gb18030 or utf-16-le."
        ) from None
    # A mark is found before any name is asked for, so this codec would only add one.
    return codecs.lookup(encoding).name.removesuffix("-sig")
