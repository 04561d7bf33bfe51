"""XLIFF 1.2 and 2, with the glossary module."""

from collections.abc import Iterator
from itertools import count

from raytm.formats.elements import Element, name_of, read_elements, text_of
from raytm.formats.rows import BilingualFile, Row, Status, weblate_status
from raytm.languages.tags import closest_pair

_UNTOUCHED = {"new", "needs-l10n", "initial"}
# `raytm document` leaves the last two, and its own output must not come back unreviewed.
_UNFINISHED = {"needs-translation", "needs-review-translation", "raytm:needs-review"}


def xliff_rows(file: BilingualFile) -> Iterator[Row]:
    """A row for each segment. As a glossary, a file with a glossary module gives only that."""
    if file.glossary and (terms := list(_rows(file, module=True))):
        return iter(terms)
    return _rows(file, module=False)


def _rows(file: BilingualFile, module: bool) -> Iterator[Row]:
    languages: set[str] = set()
    numbers = count(1)
    found = False
    for unit in read_elements(file, "trans-unit", "unit"):
        codes = _languages(unit, file)
        languages.update(codes)
        source, target, far = closest_pair(codes, file.source, file.target)
        if not (source and target):
            continue
        found = True
        for first, second in _terms(unit) if module else _segments(unit):
            pair = (first, second) if source == codes[0] else (second, first)
            yield Row(next(numbers), *pair, "admitted" if module else _status(unit), distance=far)
    if not found:
        raise file.lacks_pair(languages)


def _languages(unit: Element, file: BilingualFile) -> tuple[str, str]:
    """Version 1.2 puts them on <file> and version 2 on <xliff>. The target is optional."""
    for parent in unit.iterancestors("{*}file", "{*}xliff"):
        if source := parent.get("source-language") or parent.get("srcLang"):
            return source, parent.get("target-language") or parent.get("trgLang") or file.target
    return file.source, file.target


def _segments(unit: Element) -> Iterator[tuple[str, str]]:
    for segment in unit.iterchildren("{*}segment") if name_of(unit) == "unit" else [unit]:
        target = segment.find("{*}target")
        source, text = text_of(segment.find("{*}source")), text_of(target)
        marks = {state := segment.get("state")}
        # A reviewer's tool may raise the state, and leave the sub-state.
        marks |= set() if state in ("reviewed", "final") else {segment.get("subState")}
        marks |= set() if target is None else {target.get("state")}
        # Tools fill an untranslated target with a copy of the source.
        is_copy = text == source and not marks.isdisjoint(_UNTOUCHED)
        yield source, "" if is_copy or not marks.isdisjoint(_UNFINISHED) else text


def _terms(unit: Element) -> Iterator[tuple[str, str]]:
    for entry in unit.iter("{*}glossEntry"):
        for translation in entry.findall("{*}translation") or [None]:
            yield text_of(entry.find("{*}term")), text_of(translation)


def _status(unit: Element) -> Status:
    if unit.get("translate") == "no" and not any(target for _, target in _segments(unit)):
        return "do-not-translate"
    return weblate_status(unit.get("weblate-flags", "").split(","))
