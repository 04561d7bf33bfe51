"""Plain text. Lines that were wrapped by hand are translated as one, and wrapped again."""

import re
import textwrap
from collections.abc import Iterator

from raytm.documents.editing import Editor
from raytm.documents.job import Details, Job
from raytm.segments.segment import Segment

_LINE = re.compile(
    r"(?P<indent>[ \t>]*+)(?P<bullet>(?:[-*+•#]++|\(?(?:\d{1,3}|[a-z])[.)])[ \t]++)?"
    r"(?P<text>\S(?:[^\r\n\f]*\S)?)?"
)
_ENDED = re.compile(r"""[.!?:。！？]["'”’)]*$""")
_COLUMNS = re.compile(r"\t|\S {3,}")


def translate_text(text: str, job: Job) -> str:
    editor = Editor(text)
    for lines in job.regroup(_paragraphs(text), lambda line: line["text"]):
        joined = " ".join(line["text"] for line in lines)
        # Wide gaps part the columns of a table.
        cells = re.split(r"( {3,})", joined)
        start, end = lines[0].start("text"), lines[-1].end("text")
        details = Details(
            span=(start, end), structure="item" if lines[0]["bullet"] else "paragraph"
        )
        new = "".join(job.rewrite(Segment(cell), **details) or cell for cell in cells)
        if new != joined:
            editor.replace(start, end, _wrap(new, lines) if lines[1:] else new)
    return str(editor)


def _paragraphs(text: str) -> Iterator[list[re.Match[str]]]:
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if line["text"]:
            if lines and not _continues(lines[-1], line):
                yield lines
                lines = []
            lines.append(line)
    if lines:
        yield lines


def _continues(last: re.Match[str], line: re.Match[str]) -> bool:
    gap = line.string[last.end() : line.start()].lstrip(" \t")
    if gap not in ("\n", "\r\n", "\r") or line["bullet"] or _ENDED.search(last["text"][-9:]):
        return False
    if _COLUMNS.search(last["text"]) or not any(map(str.isalpha, line["text"])):
        return False
    return (25 if line["text"][0].islower() else 55) <= len(last[0]) <= 120


def _wrap(text: str, lines: list[re.Match[str]]) -> str:
    first, second = lines[:2]
    lead = " " * (first.start("text") - first.start())
    wrapped = textwrap.wrap(
        text,
        max(len(line[0]) for line in lines),
        initial_indent=lead,
        subsequent_indent=second["indent"],
        break_long_words=False,
        break_on_hyphens=False,
    )
    return first.string[first.end() : second.start()].join(wrapped).removeprefix(lead)
