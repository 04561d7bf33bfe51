"""Gettext catalogues: their entries, the units of each entry, and those units as rows."""

import gettext
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.encodings import NAME_THE_ENCODING, PO_DECLARATION, decode
from raytm.formats.rows import BilingualFile, Row, weblate_status
from raytm.languages.names import parse_name
from raytm.languages.tags import closest_pair, parse_code
from raytm.segments.plural_forms import source_of_form
from raytm.segments.segment import Segment, Span
from raytm.segments.units import State, Unit

OWN_COMMENT = "# raytm: "
DRAFT_MARK = f"{OWN_COMMENT}draft for source "
"""With a checksum after it, by which a draft shows that msgmerge moved it to another source."""

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STRINGS = rf"(?:\s*+{_STRING})++"
_SOURCE = rf"""
    (?: msgctxt (?P<context>{_STRINGS}) \s*+ )?
    msgid (?P<singular>{_STRINGS}) \s*+ (?: msgid_plural (?P<plural>{_STRINGS}) \s*+ )?
    """
_ENTRY = re.compile(
    rf"""
    \s*+ (?P<comments> (?:\#[^\r\n]*+\s*+)*+ )
    (?: {_SOURCE} (?P<translations> (?: \s*+ msgstr (?:\[\d{{1,2}}\])? {_STRINGS} )++ ) | \Z )
    """,
    re.VERBOSE,
)
_PREVIOUS = re.compile(_SOURCE, re.VERBOSE)
_TRANSLATION = re.compile(rf"msgstr(?:\[(\d+)\])?({_STRINGS})")
_ONE_STRING = re.compile(_STRING)
_ESCAPE = re.compile(r"(?:\\[0-3]?[0-7]{1,2}|\\x[0-9a-fA-F]{1,2})+|\\(?P<sign>.)")
_SIGNS = dict(zip('ntrabfv"\\', '\n\t\r\a\b\f\v"\\', strict=True))
_ESCAPED = str.maketrans({sign: f"\\{letter}" for letter, sign in _SIGNS.items()})
_PLURAL_RULE = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_NUMBERS = range(200)
_COUNT = re.compile(r"%(?:\(\w+\)|\d\$)?l{0,2}[dius]|%1|\{\w*\}")
_PRINTF_FLAG = re.compile(r"(no-)?(?:c|objc|python|php|perl|ruby|awk|lua|tcl|java-printf)-format")
_LIMIT_FLAG = re.compile(r"max-length:(\d{1,9})")
_LIKE_SOURCES = 50
"""The share of characters, in percent, below which msgmerge takes no source for another."""

PluralForms = list[tuple[int, ...]]
"""For each form, the numbers below 200 that take it."""


class MessageKey(NamedTuple):
    context: str
    singular: str
    plural: str

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(chr(4).join(self).encode()):08x}"


@dataclass(frozen=True, slots=True)
class PoEntry:
    key: MessageKey
    translations: dict[int, str]
    comments: list[str]
    """Its lines that start with #."""
    flags: list[str]
    comments_span: Span
    translations_span: Span

    @property
    def is_translated(self) -> bool:
        return any(self.translations.values())

    @property
    def printf(self) -> bool | None:
        """Whether it is a format string of printf's kind, if a flag says."""
        found = next(filter(None, map(_PRINTF_FLAG.fullmatch, self.flags)), None)
        return not found[1] if found else None

    @property
    def previous(self) -> MessageKey | None:
        """The source that its translation was written for, as `msgmerge --previous` notes it."""
        found = _PREVIOUS.search("\n".join(c[2:] for c in self.comments if c.startswith("#|")))
        return _key(found) if found else None

    @property
    def drafted_for(self) -> str | None:
        """The checksum of the source that raytm translated."""
        marks = (each for each in self.comments if each.startswith(DRAFT_MARK))
        return next((mark.removeprefix(DRAFT_MARK).strip() for mark in marks), None)


class Catalogue:
    def __init__(self, text: str, name: object) -> None:
        """`name` is what an error calls the text."""
        self._text, entries = text, list(_entries(text, name))
        self.header = next((e for e in entries if not (e.key.context or e.key.singular)), None)
        self.entries = [entry for entry in entries if entry is not self.header]
        lines = self.header.translations.get(0, "").splitlines() if self.header else []
        parts = (line.partition(":") for line in lines if line.strip())
        self.fields = {key.strip(): value.strip() for key, _, value in parts}

    def language(self, likely: tuple[str, str]) -> str | None:
        """The code of its translations' language, which the header may give by its name."""
        name = self.fields.get("Language", "")
        tag = parse_code(name) or parse_name(name, likely)
        return tag and (tag.alias or tag.language)

    def state(self, entry: PoEntry) -> State:
        """An entry whose translation was written for another source is untranslated."""
        if weblate_status(entry.flags) == "do-not-translate":
            return "locked"
        if not entry.is_translated:
            return "untranslated"
        if "fuzzy" not in entry.flags:
            return "reviewed"
        return "untranslated" if self._is_stale(entry) else "draft"

    def units(self, entry: PoEntry, forms: PluralForms) -> list[tuple[Unit, tuple[int, ...]]]:
        """One unit, or else one for each plural form, with the numbers for which it is shown."""
        context, singular, plural = entry.key
        name = f"{context}|{singular}" if context else singular
        sources = {name: singular}
        if plural:
            sources = {
                f"{name}[{at}]": source_of_form(
                    singular if 1 in n and forms[1:] else plural, plural, n
                )
                for at, n in enumerate(forms)
            }
        written = (c for c in entry.comments if c[:2] in ("# ", "#."))
        notes = tuple(c[2:].strip() for c in written if not c.startswith(OWN_COMMENT))
        limit = next((int(f[1]) for f in map(_LIMIT_FLAG.fullmatch, entry.flags) if f), None)
        units, state, earlier = [], self.state(entry), None
        is_persons = state == "untranslated" and not (plural or entry.drafted_for)
        if is_persons and (theirs := entry.translations.get(0)) and (previous := entry.previous):
            earlier = previous.singular, theirs
        for form, (id, source) in enumerate(sources.items()):
            target = Segment(text) if (text := entry.translations.get(form)) else None
            unit = Unit(id, Segment(source), target, context, state, notes, limit, earlier=earlier)
            units.append((unit, forms[form] if plural else ()))
        return units

    def _is_stale(self, entry: PoEntry) -> bool:
        """A person's draft is fuzzy too, so it takes some proof that msgmerge made this one."""
        if checksum := entry.drafted_for:
            return checksum != entry.key.checksum
        if previous := entry.previous:
            return previous != entry.key
        from rapidfuzz import fuzz

        source = entry.key.singular
        others = self._sources_by_translation.get(entry.translations.get(0, ""), set())
        return source not in others and any(fuzz.ratio(source, o) >= _LIKE_SOURCES for o in others)

    @cached_property
    def _sources_by_translation(self) -> dict[str, set[str]]:
        """Of the entries from which msgmerge may have copied a translation."""
        obsolete = re.findall(r"(?m)^#~(?!\|)(.*)", self._text)
        try:
            entries = [*self.entries, *_entries("\n".join(obsolete), "")]
        except InputError:
            entries = self.entries
        sources = defaultdict[str, set[str]](set)
        for entry in entries:
            if "fuzzy" not in entry.flags and (text := entry.translations.get(0)):
                sources[text].add(entry.key.singular)
        return sources


def plural_forms(rule: str) -> PluralForms | None:
    if not (found := _PLURAL_RULE.match(rule)):
        return None
    try:
        taken = list(map(gettext.c2py(found[2]), _NUMBERS))
    except (ValueError, ZeroDivisionError):
        return None
    return [tuple(n for n in _NUMBERS if taken[n] == form) for form in range(int(found[1]))]


def quoted(value: str) -> str:
    return f'"{value.translate(_ESCAPED)}"'


def _entries(text: str, name: object) -> Iterator[PoEntry]:
    done = 0
    while (found := _ENTRY.match(text, done)) and found["singular"]:
        start, done = found.start("comments"), found.end()
        # Obsolete entries before it are comments too, with flags of their own.
        if "#~" in found["comments"]:
            start += max((o.end() for o in re.finditer(r"(?m)^#~.*\s*", found[1])), default=0)
        span = start, found.end("comments")
        comments = re.findall(r"#[^\r\n]*", text[slice(*span)])
        flags = [flag.strip() for c in comments if c.startswith("#,") for flag in c[2:].split(",")]
        texts = {int(n or 0): _value(s) for n, s in _TRANSLATION.findall(found["translations"])}
        yield PoEntry(_key(found), texts, comments, flags, span, found.span("translations"))
    if not found:
        skipped = re.compile(r"\s*(?:#[^\r\n]*\s*)*").match(text, done)
        line = text.count("\n", 0, skipped.end() if skipped else done) + 1
        raise InputError(
            f"{name}, line {line}: this is not PO syntax.\nCheck the file with `msgfmt --check`."
        )


def _key(found: re.Match[str]) -> MessageKey:
    return MessageKey(*(_value(found[name] or "") for name in MessageKey._fields))


def _value(strings: str) -> str:
    joined = "".join(string[1:-1] for string in _ONE_STRING.findall(strings))
    return _ESCAPE.sub(_unescaped, joined)


def _unescaped(escape: re.Match[str]) -> str:
    if escape["sign"]:
        return _SIGNS.get(escape["sign"], escape[0])
    codes = (int(c[1:], 16) if c[0] == "x" else int(c, 8) for c in escape[0].split("\\")[1:])
    return bytes(codes).decode(errors="replace")


def po_rows(file: BilingualFile) -> Iterator[Row]:
    """A row for each message, or for each of its forms if the file is wanted `whole`."""
    with open_bytes(file.path) as stream:
        # Many catalogues keep the charset of their template, so the user may overrule it.
        declaration = None if file.encoding else PO_DECLARATION
        text, _ = decode(stream.read(), file.path, file.encoding, declaration, NAME_THE_ENCODING)
    catalogue = Catalogue(text, file.path)
    fields, unreviewed = catalogue.fields, 0
    backwards = _is_backwards(catalogue, file)
    locales = fields.get("X-Source-Language", ""), fields.get("Language", "")
    declared = plural_forms(fields.get("Plural-Forms", ""))
    blank = Row(0, "", "", date=_date(fields), locales=locales[::-1] if backwards else locales)
    for number, entry in enumerate(catalogue.entries, 1):
        count = len(entry.translations)
        forms = declared or [(1,) if form == 0 < count - 1 else () for form in range(count)]
        units = catalogue.units(entry, forms)
        if not file.whole:
            # Arabic's first form is for zero.
            units = [next((each for each in units if 1 in each[1]), units[0])]
        is_left_out = "fuzzy" in entry.flags and not file.drafts
        unreviewed += is_left_out and entry.is_translated
        for unit, numbers in units:
            source, *others = _sources(entry, numbers, forms) if file.whole else entry.key[1:2]
            target = "" if is_left_out or not unit.target else unit.target.text
            if backwards:
                source, target, others = target, source, []
            yield blank._replace(
                line=number,
                source=source,
                target=target,
                status=weblate_status(entry.flags),
                other_sources=tuple(others),
                context=unit.context,
                id=unit.id,
                numbers=numbers,
                limit=unit.limit,
            )
    file.warn_of_unreviewed(unreviewed, "Remove `fuzzy` from each one that is right")


def _sources(entry: PoEntry, numbers: tuple[int, ...], forms: PluralForms) -> list[str]:
    """What a form may be the translation of."""
    _, singular, plural = entry.key
    if not plural:
        return [singular]
    sources = [plural]
    if 1 in numbers and len(forms) > 1:
        own = source_of_form(singular, plural, numbers)
        # Russian's first form is also for 21, which "One file" would not say.
        sources = [*dict.fromkeys([singular] * (max(numbers) == 1) + [own, plural])]
    if len(numbers) == 1:
        # The form of one number may spell it.
        sources.append(_COUNT.sub(str(numbers[0]), sources[0], count=1))
    return sources


def _date(fields: dict[str, str]) -> datetime | None:
    try:
        return datetime.fromisoformat(fields.get("PO-Revision-Date", ""))
    except ValueError:
        return None


def _is_backwards(catalogue: Catalogue, file: BilingualFile) -> bool:
    """Whether the translations are in the source language. Few catalogues name both languages."""
    header, language = catalogue.fields, catalogue.language((file.source, file.target))
    if language is None:
        return False
    for backwards, other in [(False, file.source), (True, file.target)]:
        codes = (header.get("X-Source-Language") or other, language)
        source, target, _ = closest_pair(codes, file.source, file.target)
        if source and target:
            return backwards or source != codes[0]
    raise file.lacks_pair(filter(None, [header.get("X-Source-Language"), header["Language"]]))
