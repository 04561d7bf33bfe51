"""The limit on a translation's length that a developer's comment states."""

import re

_LIMIT = re.compile(
    r"""(?: \bchar(?:acter)?[ _-]limit | \bmax(?:imum)?[ _-]?(?:length|len|chars|characters) )
        \s*[=:]?\s* (\d{1,6})\b
    | \bmax(?:imum|\.)?\ (?:of\ )? (\d{1,6})\ char(?:acter)?s\b
    | \b(\d{1,6})\ char(?:acter)?s\ (?:max(?:imum)?|or\ (?:fewer|less))\b""",
    re.IGNORECASE | re.VERBOSE,
)


def limit_in(comment: str) -> int | None:
    found = _LIMIT.search(comment)
    return int(found[found.lastindex or 0]) if found else None
