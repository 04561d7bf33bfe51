"""From a table's cells to its pairs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile

from raytm.core.errors import InputError
from raytm.formats.cells import Cells
from raytm.formats.compression import format_suffix
from raytm.formats.dialects import key_of, status_of
from raytm.formats.layout import Layout, find_layout
from raytm.formats.misreadings import Misreadings
from raytm.formats.name_lists import filled, name_rows
from raytm.formats.rows import BilingualFile, Row
from raytm.formats.term_columns import Record, rows_of_concepts, rows_of_terms
from raytm.languages.tags import distance, parse_code, same_language

_SAMPLE_ROWS = 100
_PLAIN_STATUSES = {"dnt", "donottranslate", "donttranslate", "notaterm"}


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
    if file.glossary and not file.columns and _is_one_column(sample):
        for row in table:
            head.append(row)
            if len(filled(row[1])) > 1:
                break
        if _is_one_column(whole := [row for row in head if filled(row[1])]):
            return name_rows(whole, file)
    layout = find_layout(sample or [(1, [])], file)
    if file.window:
        body: Iterator[Cells] = dropwhile(lambda row: row[0] <= layout.header, read(file))
    else:
        body = chain((row for row in head if row[0] > layout.header), table)
    if not file.glossary:
        return _pairs(_records(body, layout, file), layout, file)
    if format_suffix(file.path) != ".csv":
        return _terms(_records(body, layout, file), layout, file)
    misread = Misreadings(sample, layout, file)
    return chain(_terms(_records(misread.sound(body), layout, file), layout, file), misread.rows)


def _is_one_column(rows: list[Cells]) -> bool:
    return len({at for _, cells in rows for at in filled(cells)}) == 1


def _terms(records: Iterator[Record], layout: Layout, file: BilingualFile) -> Iterator[Row]:
    if layout.has_a_row_for_each_term:
        return rows_of_terms(records, layout, file)
    is_bare = len(layout.labels) <= 2 and layout.source and layout.target
    rows = _bare_terms(records, layout) if is_bare else rows_of_concepts(records, layout, file)
    return _with_statuses_for_targets(rows, same_language(file.target, "en"))


def _with_statuses_for_targets(rows: Iterator[Row], is_into_english: bool) -> Iterator[Row]:
    """`Slack,DNT` gives a status. Into English, `ne pas traduire,do not translate` does not."""
    for row in rows:
        may_be_status = row.status == "admitted" and row.target.lstrip()[:1] in "dDnN(["
        if may_be_status and (said := key_of(row.target)) in _PLAIN_STATUSES:
            is_phrase = is_into_english and said != "dnt" and " " in row.source.strip()
            is_translation = is_phrase and said != "notaterm" and row.source[1:].islower()
            if not is_translation and (status := status_of(said)):
                row = row._replace(target="", status=status)
        yield row


def _bare_terms(records: Iterator[Record], layout: Layout) -> Iterator[Row]:
    """Two columns are read quickly, but someone may have added a row with a status further down."""
    [source], [target] = layout.source, layout.target
    for line, cells, _, _ in records:
        status = status_of(cells[2], bool(cells[target].strip())) if len(cells) > 2 else None
        yield Row(line, cells[source], cells[target], status or "admitted")


def _pairs(records: Iterator[Record], layout: Layout, file: BilingualFile) -> Iterator[Row]:
    source_column, *other_sources = layout.source
    target_column, *other_targets = layout.target
    tagged = layout.roles.get("source language"), layout.roles.get("target language")
    labels = dict(enumerate(layout.labels))
    headed = (
        _tag(labels.get(source_column), file.source),
        _tag(labels.get(target_column), file.target),
    )
    for number, cells, far, is_backward in records:
        source, target = cells[source_column], cells[target_column]
        for column in other_sources:
            source = source if source.strip() else cells[column]
        for column in other_targets:
            target = target if target.strip() else cells[column]
        locales = headed
        if tagged != (None, None):
            ours, theirs = ("" if column is None else cells[column].strip() for column in tagged)
            locales = ours, theirs
        if is_backward:
            source, target, locales = target, source, (locales[1], locales[0])
        yield Row(number, source, target, distance=far, locales=locales)


def _tag(label: str | None, language: str) -> str:
    """A column's name, if it is a code of the language."""
    return label.strip() if label and distance(parse_code(label), language) is not None else ""


def _records(body: Iterator[Cells], layout: Layout, file: BilingualFile) -> Iterator[Record]:
    columns, width = [*layout.source][:1] + [*layout.target][:1], len(layout.labels)
    needed = max(columns, default=0) + 1
    tagged = [layout.roles.get("source language"), layout.roles.get("target language")]
    other_languages: set[str] = set()
    widest, found = 0, False
    for number, cells in body:
        if widest < needed and any(cells):
            widest = max(widest, len(cells))
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        far, is_backward = 0, False
        if tagged != [None, None]:
            codes = ["" if column is None else cells[column].strip() for column in tagged]
            if (forward := _distance(codes, file)) is not None:
                far = forward
            elif all(codes) and (backward := _distance(codes[::-1], file)) is not None:
                far, is_backward = backward, True
            else:
                other_languages.update(filter(None, codes))
                continue
            found = found or all(cells[column] for column in columns)
        yield number, cells, far, is_backward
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
