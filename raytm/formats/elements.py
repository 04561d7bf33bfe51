"""Streaming XML, for TBX, TMX and XLIFF."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.encodings import XML_DECLARATION, encoding_of
from raytm.formats.rows import BilingualFile

Element: TypeAlias = etree._Element

# These hold the codes of the original document, such as <b>, and not its text.
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}


def read_elements(file: BilingualFile, *names: str) -> Iterator[Element]:
    """The elements with these names, in any namespace. Each is freed when the next is read."""
    with open_bytes(file.path) as stream:
        encoding = encoding_of(stream.read(200), file.path, file.encoding, XML_DECLARATION)
    with open_bytes(file.path) as stream:
        stream.read(len(encoding.mark))
        is_utf8 = encoding.codec == "utf-8"
        try:
            for _, element in etree.iterparse(
                stream if is_utf8 else codecs.EncodedFile(stream, "utf-8", encoding.codec),
                encoding="utf-8",
                tag=[f"{{*}}{name}" for name in names],
                resolve_entities="internal",
                load_dtd=False,
                no_network=True,
                remove_comments=True,
                remove_pis=True,
            ):
                yield element
                element.clear()
                for node in (element, *element.iterancestors()):
                    while node.getprevious() is not None:
                        del node.getparent()[0]
        except UnicodeError:
            raise encoding.refusal(str(file.path)) from None
        except etree.XMLSyntaxError as error:
            if "encoding" in str(error).lower():
                raise encoding.refusal(f"{file.path}, line {error.lineno or 1}") from None
            raise not_well_formed(file.path, error) from None


def parse_xml(text: str, name: object) -> Element:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise not_well_formed(name, error) from None


def not_well_formed(name: object, error: etree.XMLSyntaxError) -> InputError:
    reason = re.sub(r",? \(?line \d+(, column|\)).*", "", str(error), flags=re.S).strip()
    return InputError(
        f"{name}, line {error.lineno or 1}: this is not well-formed XML ({reason}).\n"
        "Export the file again, or mend that line."
        + " External entities are never read."
        * ("entity" in reason.lower())
    )


def root_name(path: Path) -> str:
    """The name of a file's first element, in lower case."""
    parser = etree.XMLPullParser(["start"], resolve_entities=False, recover=True)
    with open_bytes(path) as stream:
        parser.feed(stream.read(1 << 16))
    return next((name_of(element).lower() for _, element in parser.read_events()), "")


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def language_of(element: Element) -> str:
    """TMX 1.1 writes `lang`, and later formats `xml:lang`."""
    return element.get("{http://www.w3.org/XML/1998/namespace}lang") or element.get("lang", "")


def text_of(element: Element | None) -> str:
    """A segment's text without its inline codes."""
    if element is None:
        return ""
    text = element.text or ""
    for child in element:
        if name_of(child) not in _NATIVE_CODES:
            text += text_of(child)
        text += child.tail or ""
    return text
