"""Plain text. Lines that were wrapped by hand are translated as one, and wrapped again."""

import re
import textwrap
from collections.abc import Iterator

from raytm.documents.editing import Editor
from raytm.documents.found import Details
from raytm.documents.job import Job
from raytm.documents.line_ends import is_unfinished, starts_sentence
from raytm.documents.long_blocks import translate_block
from raytm.languages.language import Language
from raytm.segments.segment import Segment

_LINE = re.compile(
    r"(?P<indent>[ \t>]*+)(?P<bullet>(?:[-*+•#]++|\(?(?:\d{1,3}|[a-z])[.)])[ \t]++)?"
    r"(?P<text>\S(?:[^\r\n\f]*\S)?)?"
)
_ENDED = re.compile(r"""[.!?:。！？]["'”’)]*$""")
_COLUMNS = re.compile(r"\t|\S {3,}")
# A fenced block, a key or a certificate, and a command after its prompt.
_CODE = re.compile(
    r"^[ \t]*+(?:```.*\n(?:(?![ \t]*```).*\n)*+[ \t]*```|-----BEGIN [^-]+-----[^-]+-----END .*"
    r"|(?:\$ [a-z./]|>>> \w+(?:[.(]| = )|[A-Z]:\\\S*>).*)",
    re.MULTILINE,
)


def translate_text(text: str, job: Job) -> str:
    editor = Editor(text)
    for lines in job.regroup(_paragraphs(text, Language.of(job.source)), lambda line: line["text"]):
        joined = " ".join(line["text"] for line in lines)
        # Wide gaps part the columns of a table.
        cells = re.split(r"( {3,})", joined)
        start, end = lines[0].start("text"), lines[-1].end("text")
        details = Details(
            span=(start, end), structure="item" if lines[0]["bullet"] else "paragraph"
        )
        new = "".join(translate_block(job, Segment(cell), **details).text for cell in cells)
        if new != joined:
            editor.replace(start, end, _wrap(new, lines) if lines[1:] else new)
    return str(editor)


def _paragraphs(text: str, language: Language) -> Iterator[list[re.Match[str]]]:
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(_CODE.sub(lambda code: "\f" * len(code[0]), text)):
        if line["text"]:
            if lines and not _continues(lines[-1], line, language):
                yield lines
                lines = []
            lines.append(line)
    if lines:
        yield lines


def _continues(last: re.Match[str], line: re.Match[str], language: Language) -> bool:
    gap = line.string[last.end() : line.start()].lstrip(" \t")
    if gap not in ("\n", "\r\n", "\r") or line["bullet"] or _ENDED.search(last["text"][-9:]):
        return False
    if _COLUMNS.search(last["text"]) or not any(map(str.isalpha, line["text"])):
        return False
    if not (25 if line["text"][0].islower() else 55) <= len(last[0]) <= 120:
        return False
    is_new = starts_sentence(line["text"], last["text"], language)
    return not is_new or is_unfinished(last["text"], language)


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
