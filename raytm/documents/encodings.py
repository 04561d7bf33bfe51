"""A document's bytes as text, and back in the same encoding."""

import re
from dataclasses import dataclass

from raytm.core.errors import InputError
from raytm.formats.lines import codec_name

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKED = "utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"
XML_DECLARATION = rb"""\A<\?xml[^>]*encoding=["']([\w.:-]+)"""


@dataclass(frozen=True)
class Encoding:
    codec: str
    mark: bytes = b""

    def encode(self, text: str, references: bool) -> bytes:
        """What the encoding lacks is written as `references`, or else all is written as UTF-8."""
        try:
            return self.mark + text.encode(self.codec, "xmlcharrefreplace" * references or "strict")
        except UnicodeError:
            return text.encode()


def decode(
    content: bytes, name: object, given: str | None = None, declaration: bytes | None = None
) -> tuple[str, Encoding]:
    """By its byte-order mark, else its own declaration, else as it is `given`, else as UTF-8."""
    for codec in _MARKED:
        if content.startswith(mark := "\ufeff".encode(codec)):
            return _decode(content[len(mark) :], name, codec), Encoding(codec, mark)
    declared = re.search(declaration or XML_DECLARATION, content[:65_536], re.IGNORECASE)
    # A declaration that can be read as ASCII is wrong to say UTF-16.
    if declared and not declared[1].lower().startswith(b"utf-16"):
        codec = codec_name(declared[1].decode(), str(name))
        # As in browsers, Latin-1 stands for the Windows code page that extends it.
        is_windows = codec == "iso8859-1" and not re.search(b"[\x81\x8d\x8f\x90\x9d]", content)
        codec = "cp1252" if is_windows and re.search(b"[\x80-\x9f]", content) else codec
    else:
        codec = codec_name(given or "utf-8", str(name))
    return _decode(content, name, codec), Encoding(codec)


def _decode(content: bytes, name: object, codec: str) -> str:
    try:
        text = content.decode(codec)
        if "\0" not in text:
            return text
        line = text.count("\n", 0, text.index("\0")) + 1
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
    raise InputError(
        f"{name}, line {line}: this is not {codec.upper()} text.\n"
        "Save the file as UTF-8, or name its encoding, as in --input-encoding cp1252."
    )
