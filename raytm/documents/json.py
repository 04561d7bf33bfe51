"""JSON catalogues. Each string that is not a key is a message."""

import json
import re
from dataclasses import dataclass

from raytm.core.errors import InputError
from raytm.documents.editing import Editor
from raytm.documents.job import CATEGORIES, Details, Job
from raytm.documents.pieces import SegmentBuilder
from raytm.segments.segment import Segment
from raytm.segments.selections import may_select

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_VALUE = re.compile(
    rf"(?:(?P<key>{_STRING})\s*+:\s*+)?(?P<value>{_STRING}|[\[\]{{}}]|[^\s,\[\]{{}}]++)"
)
# Vue I18n parts its plural forms with a bar, quotes a sign in braces, and links to other messages.
_VUE = re.compile(r"( \| |\{'[^']+'\}|@(?:\.\w+)?:(?:\([\w.-]+\)|[\w.-]*\w))")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class _Parent:
    id: str
    structure: str
    """Empty outside a list. An item's number is only a place, which an insertion changes."""
    items: int = 0


def translate_json(text: str, job: Job) -> str:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{job.path}, line {error.lineno}: this is not JSON ({error.msg}).\nMend that line."
        ) from None
    except RecursionError:
        raise InputError(f"{job.path}: its values nest too deep.\nFlatten them.") from None
    is_escaped = text.isascii() and "\\u" in text
    editor, parents = Editor(text), [_Parent("", "")]
    for found in _VALUE.finditer(text):
        written, parent = found["value"], parents[-1]
        if written in "]}":
            parents.pop()
            continue
        if found["key"]:
            key = _read(found["key"])
            id = f"{parent.id}.{key}" if parent.id else key
            structure = parent.structure and f"{parent.structure}.{key}"
        elif parents[1:]:
            key, id, structure = (
                "",
                f"{parent.id}[{parent.items}]",
                f"{parent.structure or parent.id}[]",
            )
            parent.items += 1
        else:
            key = id = structure = ""
        if written in "[{":
            parents.append(_Parent(id, structure))
        elif written[0] == '"' and not _SURROGATE.search(value := _read(written)):
            details = Details(id=id, span=found.span("value"), message=True)
            if structure:
                details["structure"] = structure
            if "_" in key or key in CATEGORIES:
                # i18next names a plural form by the end of its key, as in `files_one`.
                details["numbers"] = job.numbers_of(key.rpartition("_")[2])
            if (new := job.rewrite(_segment(value), **details)) is not None:
                editor.replace(*found.span("value"), json.dumps(new, ensure_ascii=is_escaped))
    return str(editor)


def _read(string: str) -> str:
    return json.loads(string) if "\\" in string else string[1:-1]


def _segment(value: str) -> Segment:
    if not _VUE.search(value) or may_select(value):
        return Segment(value)
    builder = SegmentBuilder()
    for at, part in enumerate(_VUE.split(value)):
        if part == " | ":
            builder.boundary(part)
        elif at % 2:
            builder.placeholder(part, part)
        else:
            builder.text(part)
    return builder.segment()
