"""Editing a start tag of HTML or XML."""

import re

_NAME = re.compile(r"<[^\s/>]+")
_ATTRIBUTE = re.compile(r"""([^\s=/>]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;"})


def tag_name(tag: str) -> str:
    """As it is written, with its prefix."""
    return found[0][1:] if (found := _NAME.match(tag)) else ""


def with_attribute(tag: str, name: str, value: str) -> str:
    """The tag with this attribute changed or added, and the others as they are written."""
    quoted, end = f'"{value.translate(_ESCAPES)}"', len(tag_name(tag)) + 1
    for attribute in _ATTRIBUTE.finditer(tag, end):
        end = attribute.end()
        if attribute[1].lower() == name.lower():
            return f"{tag[: attribute.end(1)]}={quoted}{tag[end:]}"
    return f"{tag[:end]} {name}={quoted}{tag[end:]}"
