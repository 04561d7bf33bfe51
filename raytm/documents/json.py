"""JSON catalogues. Each string that is not a key is a message."""

import json
import re

from raytm.core.errors import InputError
from raytm.documents.job import Job
from raytm.documents.pieces import SegmentBuilder
from raytm.segments.selections import may_select

_STRING = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?')
# Vue I18n parts its plural forms with a bar, quotes a sign in braces, and links to other messages.
_VUE = re.compile(r"( \| |\{'[^']+'\}|@(?:\.\w+)?:(?:\([\w.-]+\)|[\w.-]*\w))")
_SURROGATE = re.compile("[\ud800-\udfff]")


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
    key = ""

    def translate(found: re.Match[str]) -> str:
        nonlocal key
        key = found["string"][1:-1] if found["colon"] else key
        if found["colon"] or _SURROGATE.search(value := json.loads(found["string"])):
            return found[0]
        builder = SegmentBuilder()
        for at, part in enumerate([value] if may_select(value) else _VUE.split(value)):
            if part == " | ":
                builder.boundary(part)
            elif at % 2:
                builder.placeholder(part, part)
            else:
                builder.text(part)
        # i18next names a plural form by the end of its key, as in `files_one`.
        numbers = job.numbers_of(key.rpartition("_")[2])
        new = job.rewrite(builder.segment(), message=True, numbers=numbers)
        return found[0] if new is None else json.dumps(new, ensure_ascii=is_escaped)

    return _STRING.sub(translate, text)
