"""Editing a start tag of HTML or XML."""

import re
from collections.abc import Iterator

_NAME = re.compile(r"<[^\s/>]+")
_ATTRIBUTE = re.compile(r"""([^\s=/>]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;"})


def tag_name(tag: str) -> str:
    """As it is written, with its prefix."""
    return found[0][1:] if (found := _NAME.match(tag)) else ""


def attributes_of(tag: str) -> Iterator[re.Match[str]]:
    """Each has its name, and perhaps its value with any quotes."""
    return _ATTRIBUTE.finditer(tag, len(tag_name(tag)) + 1)


def escape_attribute(value: str) -> str:
    return value.translate(_ESCAPES)


def with_attribute(tag: str, name: str, value: str) -> str:
    """The tag with this attribute changed or added, and the others as they are written."""
    return with_quoted(tag, name, f'"{escape_attribute(value)}"', tag)


def with_quoted(tag: str, name: str, quoted: str, masked: str) -> str:
    """`masked` is the tag at the same offsets, without anything that only looks like attributes."""
    end = len(tag_name(masked)) + 1
    for attribute in attributes_of(masked):
        end = attribute.end()
        if attribute[1].lower() == name.lower():
            return f"{tag[: attribute.end(1)]}={quoted}{tag[end:]}"
    return f"{tag[:end]} {name}={quoted}{tag[end:]}"
