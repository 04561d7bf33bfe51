"""JSON catalogues. Each string that is not a key is a message."""

import json
import re
from dataclasses import dataclass

from raytm.core.errors import InputError
from raytm.documents.editing import Editor
from raytm.documents.job import CATEGORIES, Details, Found, Job
from raytm.documents.members import Member
from raytm.documents.pieces import SegmentBuilder
from raytm.segments.segment import Segment, Span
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


_String = tuple[str, str, Span, str, str]
"""Its id, its key, its span, its structure, and the member that it is or stands in."""


def translate_json(text: str, job: Job) -> str:
    job.editor = editor = Editor(text)
    job.parsed = job.parsed or _parse(text, job)
    is_escaped = text.isascii() and "\\u" in text
    for id, key, (start, end), structure, member in job.parsed:
        if not (structure or job.wants(id)):
            continue
        written = text[start:end]
        if "\\u" in written and _SURROGATE.search(_read(written)):
            continue
        string, details = _read(written), Details(message=True)
        if structure:
            details["structure"], details["member"] = structure, member
        # i18next names a plural form by the end of its key, as in `files_one`.
        if key.endswith(CATEGORIES) and ("_" in key or any(sign in string for sign in "%{$")):
            details["numbers"] = job.numbers_of(key.rpartition("_")[2])
        if job.answers is None and not structure:
            # Most strings of a large catalogue are only ever compared with the record.
            job.found.append(Found.hashed(id, _segment(string), details))
        elif (new := job.rewrite(_segment(string), **details | {"id": id})) is not None:
            editor.replace(start, end, json.dumps(new, ensure_ascii=is_escaped))
    return str(editor)


def _parse(text: str, job: Job) -> list[_String]:
    """Its strings. The job is given its members."""
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{job.path}, line {error.lineno}: this is not JSON ({error.msg}).\nMend that line."
        ) from None
    except RecursionError:
        raise InputError(f"{job.path}: its values nest too deep.\nFlatten them.") from None
    strings, members, parents = list[_String](), job.members, list[_Parent]()
    for found in _VALUE.finditer(text):
        key, written = found.groups()
        if written in "]}":
            if (at := parents.pop().member) is not None:
                is_parent = written == "}" and at < len(members) - 1
                members[at] = members[at]._replace(end=found.end(), is_parent=is_parent, value=None)
            continue
        parent, key, span = parents[-1] if parents else None, _read(key or ""), found.span(2)
        if parent and parent.is_list:
            id, structure = f"{parent.id}[{parent.items}]", f"{parent.structure or parent.id}[]"
            parent.items += 1
        else:
            id = f"{parent.id}.{key}" if parent and parent.id else key
            structure = f"{parent.structure}.{key}" if parent and parent.structure else ""
        if not structure:
            id = job.identify(id)
            members.append(
                Member(id, parent.id if parent else None, found.start(), span[1], False, span)
            )
        if written[0] == '"':
            strings.append((id, key, span, structure, members[-1].id))
        elif written in "[{":
            parents.append(
                _Parent(id, structure, None if structure else len(members) - 1, written == "[")
            )
    return strings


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
