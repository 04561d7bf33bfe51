"""Reading a line's markup into plain text and codes."""

import html
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html.entities import html5

import regex

from raytm.languages.morphology.dictionary import dictionary_of
from raytm.segments.icu import QUOTED_SIGN, read_branches
from raytm.segments.patterns import ACCELERATOR, BLOCK_TAGS, CODE, IDENTIFIER, SIGN
from raytm.segments.segment import Code, CodeKind, Segment, Span, blanked

_LABEL_WORDS = 8
_TWO_PARTS = regex.compile(r"\b[a-z]++(_)[a-z]++\b")
_NUMBER_SIGN = regex.compile(f"{QUOTED_SIGN}|#")
_RANGE_ID = regex.compile(r"""\br?id\s*=\s*["']?([^"'\s/>]+)""")
_LEADS = {"%": 2, "[": 1, "\n": 1}
"""How many characters of a code may stand before its first sign."""
_RANGE_TAGS = {"bx": "open", "ex": "close"}


@dataclass
class _Mark:
    """A code while the line is read, with offsets into the markup."""

    kind: CodeKind
    start: int
    end: int
    plain: str | None = ""
    """What the plain text has in its place. None is the markup itself."""
    name: str = ""
    """What an `open` and its `close` have in common."""
    pair: int | None = None
    branches: tuple[Span, ...] = ()


def read_markup(
    line: str, *, literal: Sequence[Span] = (), counted: bool = False, like: Segment | None = None
) -> Segment:
    """The segment whose markup is `line`.

    The `literal` spans hold only text and placeholders. In a branch of a plural, which is
    `counted`, # is a placeholder. A translation is read `like` its source: a tag without a partner
    stands for a word if it did there, and only the source's identifiers are any.
    """
    if not (counted or SIGN.search(line)):
        return Segment(line)
    marks = [
        mark
        for mark in _settled(list(_scan(line, counted, like)), line, like)
        if mark.plain is None or not any(a <= mark.start and mark.end <= b for a, b in literal)
    ]
    text, codes, done = "", [], 0
    for mark in marks:
        text, original = text + line[done : mark.start], line[mark.start : mark.end]
        plain = original if mark.plain is None else mark.plain
        end = len(text) + len(plain)
        codes.append(Code(mark.kind, len(text), end, original, mark.pair, mark.branches))
        text, done = text + plain, mark.end
    return Segment(text + line[done:], tuple(codes))


def is_identifier(text: str) -> bool:
    return regex.fullmatch(IDENTIFIER, text, flags=regex.VERBOSE) is not None


def _scan(line: str, counted: bool, like: Segment | None) -> Iterator[_Mark]:
    position, done = 0, 0
    while True:
        match = _search(line, position)
        mark = match and _mark(match, like)
        if mark or not match:
            between = done, mark.start if mark else len(line)
            signs = _NUMBER_SIGN.finditer(line, *between) if counted else ()
            yield from (_Mark("named", sign.start(), sign.end(), None) for sign in signs)
        if not match:
            return
        position = match.end()
        if mark:
            yield mark
            position = done = mark.end


def _search(line: str, position: int) -> regex.Match[str] | None:
    """What `CODE.search` finds, many times as fast."""
    for sign in SIGN.finditer(line, position):
        at = sign.start()
        # An address, a path, a formula or an identifier starts anywhere in its sign's word.
        in_word = line.startswith((*"@/\\._(-", "<su"), at) or line[at].isupper()
        first = line.rfind(" ", position, at) + 1 if in_word else at - _LEADS.get(sign[0], 0)
        for start in range(max(position, first), at + 1):
            if match := CODE.match(line, start):
                return match
        position = at + 1
    return None


def _mark(match: regex.Match[str], like: Segment | None) -> _Mark | None:
    line, (start, end) = match.string, match.span()
    match match.lastgroup:
        case "named" | "positional" as kind:
            return _Mark("named" if kind == "named" else "positional", start, end, None)
        case "identifier" if match[0] in like.text if like else not _is_word_with_key(match[0]):
            return _Mark("named", start, end, None)
        case "message" if found := read_branches(line, end):
            branches = tuple((a - start, b - start) for a, b in found[0])
            return _Mark("named", start, found[1], f"{{{match['argument']}}}", branches=branches)
        case "footnote":
            return _Mark("point", start, end)
        case "tag":
            return _tag(match)
        case "statement":
            return _Mark("boundary", start, end, "\t")
        case "line_break":
            return _Mark("point", start, end, "\n")
        case "entity" if not match["label"] or f"{match['label']};" in html5:
            return _entity(match)
        case "escape":
            return _Mark("escape", start, end, match[0][1:])
        case "emoji":
            return _Mark("point", start, end, name="emoji")
        case "link_start" | "link_end" as kind:
            return _Mark("open" if kind == "link_start" else "close", start, end, name="[]")
        case "emphasis":
            left, right = line[start - 1 : start], line[end : end + 1]
            if right.strip() and not left.isalnum() and right not in ".,;:!?)":
                return _Mark("open", start, end, name=match[0])
            if left.strip() and not right.isalnum():
                return _Mark("close", start, end, name=match[0])
    return None


def _is_word_with_key(written: str) -> bool:
    """Whether the underscore marks an accelerator, as in po_sition, and joins no two words."""
    if not _TWO_PARTS.fullmatch(written):
        return False
    words, parts = dictionary_of("en"), written.split("_")
    return "".join(parts) in words and not all(part[1:] and part in words for part in parts)


def _tag(match: regex.Match[str]) -> _Mark:
    name, (start, end) = match["name"].lower(), match.span()
    if BLOCK_TAGS.fullmatch(name):
        return _Mark("boundary", start, end, "\t")
    if name in ("br", "wbr"):
        return _Mark("point", start, end, "\n" * (name == "br"))
    if name in _RANGE_TAGS and (ids := _RANGE_ID.findall(match[0])):
        # XLIFF writes a pair that cannot nest as two empty tags.
        return _Mark("open" if name == "bx" else "close", start, end, name=f"<range {ids[-1]}")
    kind: CodeKind = "point" if match["empty"] else "close" if match["closes"] else "open"
    return _Mark(kind, start, end, name=f"<{name}")


def _entity(match: regex.Match[str]) -> _Mark:
    character, (start, end) = html.unescape(match[0]), match.span()
    if character.isspace():
        return _Mark("point", start, end, " ")
    if character == "\xad":
        return _Mark("escape", start, end)
    if len(character) == 1 and (unicodedata.category(character)[0] in "LP"):
        return _Mark("escape", start, end, character)
    # A model may drop a symbol such as © or <, so it is held to it.
    return _Mark("named", start, end, None)


def _settled(marks: list[_Mark], line: str, like: Segment | None) -> list[_Mark]:
    """The marks with their partners. Markdown's signs without one are only text."""
    waiting: list[_Mark] = []
    for number, mark in enumerate(marks):
        if mark.kind == "open":
            waiting.append(mark)
        elif mark.kind == "close":
            names = [each.name for each in waiting]
            if mark.name in names:
                # What opened inside this pair and is still open would cross it.
                depth = len(names) - 1 - names[::-1].index(mark.name)
                waiting[depth].pair = mark.pair = number
                del waiting[depth:]
    _settle_percents(marks, line, like)
    kept = []
    for mark in marks:
        if mark.pair is None and mark.name:
            if not mark.name.startswith(("<", "emoji")):
                continue
            _settle_alone(mark, line, like)
        kept.append(mark)
    return sorted([*kept, *_accelerator(line, kept, like)], key=lambda mark: mark.start)


def _settle_percents(marks: list[_Mark], line: str, like: Segment | None) -> None:
    """Beside a percent sign that is not doubled, %% is no escape, and is kept as it is."""
    if not (doubled := [mark for mark in marks if line[mark.start : mark.end] == "%%"]):
        return
    is_mixed = "%" in blanked(line, ((mark.start, mark.end) for mark in marks))
    if like:
        is_mixed = any(code.is_placeholder and code.original == "%%" for code in like.codes)
    for mark in doubled if is_mixed else ():
        mark.kind, mark.plain = "named", None


def _settle_alone(mark: _Mark, line: str, like: Segment | None) -> None:
    """Decide whether a tag or an emoji stands for a word, as in `Press <Enter> to go on`."""
    before, after = line[: mark.start][-40:], line[mark.end :][:40]
    last, first = before.rstrip()[-1:], after.lstrip()[:1]
    touches = before[-1:].isalnum() or after[:1].isalnum()
    is_word = not touches and (last.isalpha() or last == "," or first.islower())
    if like:
        original = line[mark.start : mark.end]
        is_word = any(code.is_placeholder and code.original == original for code in like.codes)
    if is_word:
        mark.kind, mark.plain = "named", None
    else:
        parts_words = before[-1:].strip() and after[:1].isalnum()
        mark.kind, mark.plain = "point", " " if parts_words else ""


def _accelerator(line: str, marks: Sequence[_Mark], like: Segment | None) -> list[_Mark]:
    """A label has one accelerator. In a longer text, only & marks one.

    A translation has one only if its source does, and then at any letter.
    """
    if not any(sign in line for sign in "&_~"):
        return []
    signs = [
        sign.start()
        for sign in ACCELERATOR.finditer(line)
        if sign[0] == "&" or like or len(line.split()) <= _LABEL_WORDS
    ]
    if not like and len(line.split()) <= _LABEL_WORDS:
        signs += (each.start(1) for each in _TWO_PARTS.finditer(line) if _is_word_with_key(each[0]))
    if like:
        if not (own := [code.original for code in like.codes if code.kind == "accelerator"]):
            return []
        if not signs and own[0] not in like.text:
            signs = [sign.start() for sign in regex.finditer(rf"{own[0]}\w", line)]
    signs = [at for at in signs if not any(mark.start <= at < mark.end for mark in marks)]
    return [_Mark("accelerator", signs[0], signs[0] + 1)] if len(signs) == 1 else []
