"""JSON catalogues. Each string that is not a key is a message."""

import json
import re
from dataclasses import dataclass

from raytm.core.errors import InputError
from raytm.documents.editing import Editor
from raytm.documents.job import CATEGORIES, Details, Job
from raytm.documents.members import Member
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


@dataclass(slots=True)
class _Parent:
    id: str
    structure: str = ""
    """Empty outside a list. An item's number is only a place, which an insertion changes."""
    member: int | None = None
    """Its number among the members. What stands in a list is part of that list."""
    is_list: bool = False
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
    editor, members, parents = Editor(text), job.members, list[_Parent]()
    for found in _VALUE.finditer(text):
        key, written = found.groups()
        if written in "]}":
            if (at := parents.pop().member) is not None:
                is_parent = written == "}" and at < len(members) - 1
                members[at] = members[at]._replace(end=found.end(), is_parent=is_parent)
            continue
        parent, key = parents[-1] if parents else None, _read(key) if key else ""
        if parent and parent.is_list:
            id, structure = f"{parent.id}[{parent.items}]", f"{parent.structure or parent.id}[]"
            parent.items += 1
        else:
            id = f"{parent.id}.{key}" if parent and parent.id else key
            structure = f"{parent.structure}.{key}" if parent and parent.structure else ""
        if not structure:
            id = job.identify(id)
            value = found.span("value") if written not in "[{" else None
            members.append(Member(id, parent.id if parent else None, *found.span(), False, value))
        if written in "[{":
            parents.append(
                _Parent(id, structure, None if structure else len(members) - 1, written == "[")
            )
        elif (
            written[0] == '"'
            and (structure or job.wants(id))
            and not _SURROGATE.search(string := _read(written))
        ):
            details = Details(id=id, message=True)
            if structure:
                details["structure"], details["member"] = structure, members[-1].id
            if "_" in key or (key in CATEGORIES and any(sign in string for sign in "%{$")):
                # i18next names a plural form by the end of its key, as in `files_one`.
                details["numbers"] = job.numbers_of(key.rpartition("_")[2])
            if (new := job.rewrite(_segment(string), **details)) is not None:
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
