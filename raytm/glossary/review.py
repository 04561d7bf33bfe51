"""What a terminologist would want to know: the faults in a file, and its changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import simplemma

from raytm.formats.rows import Row
from raytm.glossary.domains import rows_by_domain
from raytm.glossary.entries import Entry
from raytm.glossary.glossary import Glossary
from raytm.glossary.merging import group, keyed, rows_of
from raytm.languages.language import Language

_ACCESS_KEY = re.compile(r"\w*[_~&][^\W\d_]+")


class Finding(NamedTuple):
    line: int
    kind: str
    source: str
    detail: str


def find_faults(rows: Sequence[Row], source: str, target: str) -> list[Finding]:
    """Misread rows, empty sides, duplicates, conflicts, access keys and swapped columns."""
    findings = [
        Finding(row.line, fault.kind, row.source, f"{fault.cause}. {fault.remedy}")
        for row in rows
        if (fault := row.fault)
    ]
    rows = [row for row in rows if not row.fault]
    findings += [
        Finding(row.line, "empty-target" if row.source else "empty-source", row.source, row.target)
        for row in rows
        if not row.is_complete
    ]
    # Two domains may well give one source two targets.
    for part in rows_by_domain(rows).values() or [rows]:
        for same in group(part, Language.of(source)).values():
            findings += _disagreements(same)
    findings += [
        Finding(row.line, "access-key", row.source, row.target)
        for row in rows
        if _has_access_key(row)
    ]
    findings += _swapped(rows, Language.of(source).code, Language.of(target).code)
    return sorted(set(findings))


def _has_access_key(row: Row) -> bool:
    """Whether both sides mark a letter as menus do. A name such as R&D is the same on both."""
    source, target = _ACCESS_KEY.findall(row.source), _ACCESS_KEY.findall(row.target)
    return len(source) == len(target) == 1 and source != target


def _disagreements(rows: list[Row]) -> Iterator[Finding]:
    seen: dict[str, Row] = {}
    best: Row | None = None
    for row in rows:
        # "Rose" for "Pink" says the same as "rose" for "pink".
        capitalised = row.source[:1].isupper()
        earlier = seen.setdefault(
            row.target[:1].lower() + row.target[1:] if capitalised else row.target, row
        )
        if earlier is not row and earlier.status == row.status:
            detail = f"{row.target or row.status}, as in {earlier.line}"
            yield Finding(row.line, "duplicate", row.source, detail)
        elif earlier is not row:
            detail = f"{row.target} is {row.status} here and {earlier.status} in {earlier.line}"
            yield Finding(row.line, "conflict", row.source, detail)
        elif row.status != "forbidden":
            # Synonyms of one concept, or a preferred term and an admitted one, are meant.
            ranked = best and {best.status, row.status} == {"preferred", "admitted"}
            if best and best.line != row.line and not ranked:
                here, there = (each.target or each.status for each in (row, best))
                detail = f"{here} here and {there} in {best.line}"
                yield Finding(row.line, "conflict", row.source, detail)
            if best is None or (ranked and row.status == "preferred"):
                best = row


def _swapped(rows: Sequence[Row], source: str, target: str) -> list[Finding]:
    """The rows whose sides are each in the other's language, or one finding if most are."""

    def leaning(text: str) -> int:
        """Positive for the source language, negative for the target language."""
        in_source, in_target = _in_dictionary(text, source), _in_dictionary(text, target)
        if in_source is None:
            return 0 if in_target is None else 1 - 2 * in_target
        return 2 * in_source - 1 if in_target is None else in_source - in_target

    straight, swapped = 0, []
    for row in rows:
        if row.source and row.target:
            sides = leaning(row.source), leaning(row.target)
            straight += sides == (1, -1)
            if sides == (-1, 1):
                swapped.append(Finding(row.line, "swapped", row.source, row.target))
    if len(swapped) > max(straight, 1):
        detail = (
            f"{len(swapped):,} rows read as {target} to {source}, and {straight:,} the other way"
        )
        return [swapped[0]._replace(kind="swapped-columns", detail=detail)]
    return swapped


def _in_dictionary(text: str, code: str) -> bool | None:
    """Whether the language has all the text's words. None if there is no dictionary for it."""
    words = re.findall(r"[^\W\d_]{2,}", text) or [text]
    try:
        return all(simplemma.is_known(word, code) for word in words)
    except ValueError:
        return None


def changes(old: Glossary, new: Glossary) -> Iterator[tuple[str, Entry | None, Entry | None]]:
    """Each entry that was added, removed or changed, as (source, before, after), sorted."""
    before, after = (keyed(each, Language.of(each.source)) for each in (old, new))
    for key in sorted(before | after):
        was, now = before.get(key), after.get(key)
        # Capitals that do not matter to matching are no change.
        if not (was and now and replace(was, source=now.source) == now):
            yield (after.get(key) or before[key]).source, was, now


def describe_changes(old: Glossary, new: Glossary) -> Iterator[tuple[str, str, str, str]]:
    for term, before, after in changes(old, new):
        kind = "changed" if before and after else "removed" if before else "added"
        yield kind, term, _describe(before), _describe(after)


def _describe(entry: Entry | None) -> str:
    if entry is None:
        return ""
    parts = [
        row.target if row.status == "admitted" else f"{row.target} ({row.status})".lstrip()
        for row in rows_of(entry)
    ]
    if entry.case_sensitive is not None:
        parts.append("[case-sensitive]" if entry.case_sensitive else "[any case]")
    if entry.match:
        parts.append(f"[{entry.match}]")
    for _, (part_of_speech, gender, forms) in entry.grammar:
        parts.append(f"[{', '.join(filter(None, (part_of_speech, gender, *forms)))}]")
    if entry.advisory:
        parts.append("[advisory]")
    return " | ".join(parts)
