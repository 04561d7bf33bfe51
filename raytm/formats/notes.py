"""From the fields that describe a term or a concept to what they say."""

import logging
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.formats.dialects import NOTE_ROLES, Mark, Role, mark_of, role_of
from raytm.formats.domains import GENERAL, domains_of
from raytm.formats.grammar import parse_grammar

log = logging.getLogger(__name__)

_YES_AND_NO: dict[Role | None, tuple[Mark, Mark]] = {
    "forbidden": ("forbidden", "admitted"),
    "forbidden terms": ("forbidden", "admitted"),
    "allowed": ("admitted", "forbidden"),
    "preferred": ("preferred", "admitted"),
    "do-not-translate": ("do-not-translate", "admitted"),
    "translatable": ("admitted", "do-not-translate"),
    "translation note": ("admitted", "do-not-translate"),
    "case": ("case-sensitive", "any case"),
    "exact": ("exact", "admitted"),
    "advisory": ("advisory", "admitted"),
}
_KNOWN_VALUES: dict[Role | None, str] = {
    "status": "preferred, admitted, forbidden, do-not-translate or not-a-term",
    "match": "exact or inflected",
}
_LIKE_A_STATUS = re.compile(
    r"(?i)(?:status|forbid|deprecat|obsolet|prohibit|banned|bl[ao]ck.?list|reject|translatab"
    r"|not.?(?:use|transl)|approv|disabled|archived|verbot|interdit)(?!.*(?:by|date|at|on)$)"
)
_PARTS = re.compile(r"[;|,:/.()]")
_FIRST_WORDS = re.compile(r"[^\d;|,:/.()]{2,25}+(?=[;|,:/.()]|$)")
_RESTRICTIONS = "forbidden", "non-term", "do-not-translate", "not-a-term"
_MOST_WARNINGS = 30


class Field(NamedTuple):
    name: str
    role: Role | None
    value: str

    @classmethod
    def named(cls, name: str, value: str) -> "Field":
        return cls(name, role if (role := role_of(name)) in NOTE_ROLES else None, value)


class Notes(NamedTuple):
    marks: frozenset[Mark] = frozenset()
    part_of_speech: str = ""
    gender: str = ""
    forms: tuple[str, ...] = ()
    forbidden_terms: tuple[str, ...] = ()
    domains: frozenset[str] = frozenset()


NO_NOTES = Notes()


class NoteReader:
    """Reads the fields of one file, and warns once of each thing that it does not understand."""

    def __init__(self, place: str) -> None:
        """`place` is the file's name, with what its numbers count."""
        self._place, self._warned = place, set[tuple[str, str]]()

    def read(self, fields: Iterable[Field], line: int, outer: Notes = NO_NOTES) -> Notes:
        """The notes of a term add to those of its concept, which are `outer`."""
        marks, part, gender, forms, forbidden, domains = outer
        unknown = []
        for name, role, value in fields:
            if not (value := value.strip()):
                continue
            if role is None:
                unknown.append((name, value))
            elif role == "part of speech":
                part = value
            elif role == "gender":
                gender = value
            elif role == "forms":
                forms += (value,)
            elif role == "domain":
                domains = _narrowed(domains, value)
            elif role == "forbidden terms" and mark_of(value) not in ("yes", "no"):
                forbidden += tuple(re.split(r"[|;,\n]", value))
            elif said := _marks(role, value):
                marks |= said
            elif role not in ("options", "translation note"):
                self._doubt_value(name, role, value, line)
            if role == "options":
                part = next((w for w in value.split(";") if parse_grammar(w, "", [])), part)
                gender = next((w for w in value.split(";") if parse_grammar("", w, [])), gender)
        for name, value in unknown:
            self._doubt_field(name, value, marks, line)
        return Notes(marks, part, gender, forms, forbidden, domains)

    def _doubt_value(self, name: str, role: Role, value: str, line: int) -> None:
        if role == "forbidden":
            raise InputError(
                f"{self._place} {line}: {name!r} holds {value[:60]!r}.\n"
                "Write yes, no or nothing. If it lists terms, name it `forbidden terms`."
            )
        known = _KNOWN_VALUES.get(role, "yes or no")
        if role == "status":
            about, message = value, f"the status {value[:60]!r} is read as admitted"
        else:
            about, message = "", f"{name!r} holds {value[:60]!r}, which is ignored"
        self._warn((name, about), line, f"{message}. Write {known}.")

    def _doubt_field(self, name: str, value: str, marks: frozenset[Mark], line: int) -> None:
        mark = first_mark(value)
        is_lost = mark in _RESTRICTIONS and mark not in marks
        is_answer = mark in ("yes", "no") and 1 < len(value) < 10 and value.isalpha()
        is_short_usage = name.casefold() in ("state", "use", "usage") and len(value) <= 20
        if is_lost or is_answer or is_short_usage or _looks_like_status(name):
            self._warn(
                (name, ""),
                line,
                f"{name!r} holds {value[:60]!r} and looks like a status, but is not read. "
                "If it is one, name it `status`, `forbidden`, `allowed` or `do not translate`.",
            )

    def _warn(self, about: tuple[str, str], line: int, message: str) -> None:
        if about not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(about)
            log.warning(f"{self._place} {line}: {message}")


def first_mark(text: str) -> Mark | None:
    """What a remark such as `Deprecated: use the other` starts by saying."""
    words = _FIRST_WORDS.match(text)
    return mark_of(words[0]) if words else None


@lru_cache(1024)
def _narrowed(domains: frozenset[str], value: str) -> frozenset[str]:
    """The fields add up, but `General` beside a subdomain does not make an entry general."""
    more = domains_of(value)
    return (domains | more) - {GENERAL} if domains or more == {GENERAL} else more


@lru_cache(1024)
def _looks_like_status(name: str) -> bool:
    return bool(_LIKE_A_STATUS.search(name))


@lru_cache(1024)
def _marks(role: Role, value: str) -> frozenset[Mark]:
    """What a value such as `TRUE`, `Do not use` or `CaseSense;NonTerm` says."""
    whole = mark_of(value)
    if role in _YES_AND_NO and whole in ("yes", "no"):
        return frozenset([_YES_AND_NO[role][whole == "no"]])
    marks: set[Mark | None] = {whole} if whole else {*map(mark_of, _PARTS.split(value))}
    if "non-term" in marks:
        marks.add("forbidden")
    # Among memoQ's options it only ever bans a term.
    if role == "options":
        marks.discard("non-term")
    return frozenset(mark for mark in marks if mark and mark not in ("yes", "no"))
