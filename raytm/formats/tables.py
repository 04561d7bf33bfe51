"""From a table's cells to its pairs."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, dropwhile
from typing import Any

from raytm.core.errors import InputError
from raytm.formats.cells import Cells
from raytm.formats.grammar import parse_grammar
from raytm.formats.layout import Layout, find_layout
from raytm.formats.rows import BilingualFile, Row, parse_status
from raytm.languages.tags import distance, parse_code

log = logging.getLogger(__name__)

_SAMPLE_ROWS = 100
_FLAGS = {
    **dict.fromkeys(["yes", "y", "true", "1", "x"], True),
    **dict.fromkeys(["no", "n", "false", "0"], False),
}
_CASES = _FLAGS | {"sensitive": True, "insensitive": False}
_MATCHES = {"exact": "exact", "inflected": "inflected"}


def table_rows(
    read: Callable[[BilingualFile], Iterator[Cells]], file: BilingualFile
) -> Iterator[Row]:
    """A row for each row below the header, but for those that say they are in other languages."""
    table, head, sample = read(replace(file, window=None)), [], []
    for row in table:
        head.append(row)
        if any(map(str.strip, row[1])):
            sample.append(row)
        if len(sample) == _SAMPLE_ROWS or len(head) == _SAMPLE_ROWS**2:
            break
    layout = find_layout(sample or [(1, [])], file)
    if file.window:
        body: Iterator[Cells] = dropwhile(lambda row: row[0] <= layout.header, read(file))
    else:
        body = chain((row for row in head if row[0] > layout.header), table)
    rows = _pairs(body, layout, file)
    if file.glossary and layout.roles.keys() - {"source", "target"}:
        return _with_term_columns(rows, layout.roles, file)
    return (row for row, _ in rows)


def _pairs(
    body: Iterator[Cells], layout: Layout, file: BilingualFile
) -> Iterator[tuple[Row, list[str]]]:
    source_column, *other_sources = layout.source
    target_column, *other_targets = layout.target
    needed = max(source_column, target_column) + 1
    width = max(*layout.source, *layout.target, *layout.roles.values()) + 1
    tagged = [layout.roles.get("source language"), layout.roles.get("target language")]
    other_languages: set[str] = set()
    widest, found = 0, False
    for number, cells in body:
        if widest < needed and any(cells):
            widest = max(widest, len(cells))
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        source, target, far = cells[source_column], cells[target_column], 0
        for column in other_sources:
            source = source if source.strip() else cells[column]
        for column in other_targets:
            target = target if target.strip() else cells[column]
        if tagged != [None, None]:
            codes = ["" if column is None else cells[column].strip() for column in tagged]
            if (forward := _distance(codes, file)) is not None:
                far = forward
            elif all(codes) and (backward := _distance(codes[::-1], file)) is not None:
                source, target, far = target, source, backward
            else:
                other_languages.update(filter(None, codes))
                continue
            found = found or bool(source and target)
        yield Row(number, source, target, distance=far), cells
    if other_languages and not (found or file.window):
        raise file.lacks_pair(other_languages)
    if 0 < widest < needed and not (file.window and file.window.first):
        raise InputError(
            f"{file.path}: no row has {needed} columns; the widest has {widest}.\n"
            "Check the column numbers. Tabs separate columns, or commas or semicolons in a file "
            "named .csv."
        )


def _distance(codes: list[str], file: BilingualFile) -> int | None:
    total = 0
    for code, wanted in zip(codes, (file.source, file.target), strict=True):
        far = distance(parse_code(code or wanted), wanted)
        if far is None:
            return None
        total += far
    return total


def _with_term_columns(
    rows: Iterator[tuple[Row, list[str]]], roles: dict[str, int], file: BilingualFile
) -> Iterator[Row]:
    statuses = {"": parse_status("admitted")}
    has_grammar = not roles.keys().isdisjoint(["part of speech", "gender", "plural", "forms"])

    def cell(role: str, cells: list[str]) -> str:
        return cells[roles[role]].strip() if role in roles else ""

    def read(role: str, meanings: Mapping[str, Any], row: Row, cells: list[str]) -> Any:
        value = cell(role, cells)
        if value and value.lower() not in meanings:
            raise InputError(
                f"{file.path}, line {row.line}: the {role} column holds {value!r}.\n"
                f"Write nothing or one of {', '.join(meanings)}; or else rename the column."
            )
        return meanings.get(value.lower())

    for row, cells in rows:
        spelling = cell("status", cells)
        if spelling not in statuses:
            statuses[spelling] = parse_status(spelling)
            if not statuses[spelling] and len(statuses) < 30:
                log.warning(
                    f"{file.path}, line {row.line}: the status {spelling!r} is read as "
                    "admitted. The others are preferred, forbidden and do-not-translate."
                )
        status = statuses[spelling] or "admitted"
        if read("do-not-translate", _FLAGS, row, cells):
            status = "do-not-translate"
        if read("forbidden", _FLAGS, row, cells):
            status = "forbidden"
        case, match = read("case", _CASES, row, cells), read("match", _MATCHES, row, cells)
        advisory, grammar = bool(read("advisory", _FLAGS, row, cells)), None
        if has_grammar:
            forms = [cell("plural", cells), cell("forms", cells)]
            grammar = parse_grammar(cell("part of speech", cells), cell("gender", cells), forms)
        # Google's term lists, known by their stringID column, put " : " between synonyms.
        for target in row.target.split(" : ") if "string id" in roles else [row.target]:
            yield Row(
                row.line, row.source, target, status, case, match, row.distance, grammar, advisory
            )
