"""Gettext catalogues."""

import re
from collections.abc import Iterator

import polib

from raytm.core.errors import InputError
from raytm.formats.lines import open_bytes, read_lines
from raytm.formats.rows import BilingualFile, Row, weblate_status
from raytm.languages.names import parse_name
from raytm.languages.tags import closest_pair, parse_code


def po_rows(file: BilingualFile) -> Iterator[Row]:
    """A row for each message, in the singular. A fuzzy translation is a guess, and is left out."""
    with open_bytes(file.path) as stream:
        charset = re.search(rb"Content-Type:.*charset=(?!CHARSET)([\w.:-]+)", stream.read(1 << 16))
    encoding = file.encoding or (charset[1].decode() if charset else None)
    # polib would also end a line at these characters.
    stray = re.compile("[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
    text = "".join(stray.sub(" ", line) + "\n" for line in read_lines(file.path, encoding))
    try:
        catalogue = polib.pofile(text + "\n", encoding="utf-8")
    except (OSError, ValueError, IndexError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise InputError(
            f"{file.path}{f', line {line[1]}' if line else ''}: this is not PO syntax.\n"
            "Check the file with `msgfmt --check`."
        ) from None
    backwards = _is_backwards(catalogue.metadata, file)
    messages = (message for message in catalogue if not message.obsolete)
    for number, message in enumerate(messages, 1):
        translation = "" if message.fuzzy else message.msgstr or message.msgstr_plural.get(0, "")
        source, target = (translation, message.msgid) if backwards else (message.msgid, translation)
        yield Row(number, source, target, weblate_status(message.flags))


def _is_backwards(header: dict[str, str], file: BilingualFile) -> bool:
    """Whether the translations are in the source language. Few catalogues name both languages."""
    name = header.get("Language", "")
    tag = parse_code(name) or parse_name(name, (file.source, file.target))
    if tag is None:
        return False
    for backwards, other in [(False, file.source), (True, file.target)]:
        codes = (header.get("X-Source-Language") or other, tag.alias or tag.language)
        source, target, _ = closest_pair(codes, file.source, file.target)
        if source and target:
            return backwards or source != codes[0]
    raise file.lacks_pair(filter(None, [header.get("X-Source-Language"), name]))
