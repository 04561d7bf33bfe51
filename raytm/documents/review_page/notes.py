"""Flags in a reviewer's words, with the side that each quotation in them comes from."""

import re
from collections.abc import Iterator
from typing import Any

from raytm.segments.results import Flag, Kind

TITLES: dict[Kind, str] = {
    "term": "Missed term",
    "forbidden": "Forbidden word",
    "placeholder": "Code or placeholder",
    "number": "Number changed",
    "quantity": "Unit, sign or date changed",
    "empty": "No translation",
    "untranslated": "Not translated",
    "length": "Too long",
    "missing": "Missing unit",
    "negation": "Negation",
    "repetition": "Repeated words",
    "omission": "Words left out",
    "addition": "Words added",
    "character": "Doubtful character",
    "grammar": "Grammar",
    "unlikely": "Term may not fit",
    "glossary": "Term not used",
    "inconsistent": "Inconsistent",
    "match": "Doubtful match",
    "extra": "Extra unit",
    "pairing": "Doubtful pairing",
    "update": "Source changed",
}
_Part = str | tuple[str, str]
"""Words of the note, or a quotation with its side: `source`, `target` or `both`."""
_QUOTING = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"(?:has (?P<target_form>.+?), which .*?)?.*?\bterm (?P<source>.+) → (?P<target>[^,]+).*",
        r"(?:the order changed|the model left out): (?P<source>.+)",
        r"(?:lost or misplaced|has no words for|left untranslated:) (?P<both>.+?)…?",
        r"(?:has a stray|has the forbidden target|.* a letter of|.* the forbidden) (?P<target>.+)",
        r".*lost a negation: (?P<source_list>.+)",
        r".*added a negation: (?P<target_list>.+)",
        r".* is \d+% alike: (?P<source>.+)",
        r"repeats (?P<target>.+), \d+ times",
        r"(?:stops before|.* the same source as|the memory's translation).*?: (?P<target>.+)",
        r"(?P<target>.+) may not be (?:the sense|in the form) that (?P<source>.+) \w+ here",
        r"(?P<source>.+) (?:is|may be) a verb here, and (?P<target>.+) (?:is|may be) none",
        r"(?P<source>.+) is (?:singular|plural), and (?P<target>.+) is \w+",
        r"(?P<target>.+) stands beside (?P<both>.+), which .*",
        r"(?P<target>.+) ends the sentence, .*",
    )
]
_CHANGE = re.compile(r"(.+) changed: (.+) → (.+)")


def note_of(flag: Flag, source: str, target: str) -> dict[str, Any]:
    parts = [part for part in _parts(flag, source, target) if part]
    return {"kind": flag.kind, "fault": flag.is_fault, "parts": parts}


def _parts(flag: Flag, source: str, target: str) -> Iterator[_Part]:
    message, done = flag.message, 0
    if flag.kind == "number" and message.startswith("numbers changed: "):
        yield from _numbers(message.partition(": ")[2].split("; "), source, target)
        return
    if flag.kind == "quantity" and (change := _CHANGE.fullmatch(message)):
        yield from (f"{change[1]} changed: the source has ", (change[2], "source"))
        yield from (", and the translation has ", (change[3], "target"))
        return
    if found := next(filter(None, (each.fullmatch(message) for each in _QUOTING)), None):
        for name in sorted(filter(found.group, found.groupdict()), key=found.start):
            side, _, shape = name.partition("_")
            yield message[done : found.start(name)]
            for at, words in enumerate(found[name].split(", ", -1 if shape == "list" else 0)):
                yield from (", " * bool(at), (words, side))
            done = found.end(name)
    yield message[done:]


def _numbers(names: list[str], source: str, target: str) -> Iterator[_Part]:
    """The message lists the lost numbers and then the new ones, with nothing between the two."""
    lost, added = list[_Part](), list[_Part]()
    for name in names:
        written, bracket, reading = name.partition(" (in ")
        whole = re.compile(rf"(?<!\d)(?<!\d[.,]){re.escape(written)}(?![.,]?\d)")
        ours, theirs = len(whole.findall(source)), len(whole.findall(target))
        # The same digits may be another number in the other language.
        surplus = ours - theirs or bool(ours)
        is_lost = not added and (lost.count((written, "source")) < surplus or not (ours or theirs))
        parts, side = (lost, "source") if is_lost else (added, "target")
        parts += " and " * bool(parts), (written, side), bracket + reading
    if lost:
        yield from ("the source has ", *lost, ", and the translation ")
        yield from ("has ", *added) if added else ["does not"]
    else:
        yield from ("the translation has ", *added, ", and the source does not")
