"""Tables as numbered rows of cells: TSV, CSV, Parquet and JSON Lines."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.lines import MAX_LINE_CHARACTERS, read_lines
from raytm.formats.rows import BilingualFile

Cells = tuple[int, list[str]]
"""A row's number and cells. Row 0 holds the field names of a format that has them."""

_SAMPLE_LINES = 100
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def tsv_cells(file: BilingualFile) -> Iterator[Cells]:
    for number, line in enumerate(row_lines(file), 1 + (file.window.first if file.window else 0)):
        cells = line.split("\t")
        # In a sentence quotes are text. Around a term, or if doubled inside, they are Excel's.
        if ('"' in line and file.glossary) or ('""' in line and file.whole):
            cells = [
                quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
                for cell in cells
            ]
        yield number, cells


def csv_cells(file: BilingualFile) -> Iterator[Cells]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    lines = (line.replace("\r", " ") + "\n" for line in row_lines(file))
    sample = list(islice(lines, _SAMPLE_LINES))
    # IATE's is |, which elsewhere stands inside cells.
    header = next((line for line in sample if line.count("|") > 1), "\t")
    delimiters = "\t;," if set(header) & set("\t;,") else "\t;,|"
    delimiter = max(delimiters, key=lambda delimiter: _fit(sample, delimiter))
    last = ""
    noted = ((last := line) for line in chain(sample, lines))
    # Strict, or a quote that is never closed would swallow the rest of the file in silence.
    reader = csv.reader(noted, delimiter=delimiter, skipinitialspace=True, strict=True)
    number, spaced = 1, f"{delimiter} "
    try:
        for cells in reader:
            # In a glossary, a space after a comma shows that the comma may belong to a term.
            if file.glossary and spaced in last and '"' not in last:
                cells = last[:-1].split(delimiter)
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file.path}, line {number}: a quoted cell is not closed properly ({error}).\n"
            'Put quotes around the whole cell, and write a quote inside it as "".'
        ) from None


def row_lines(file: BilingualFile) -> Iterator[str]:
    lines = read_lines(file.path, file.encoding, file.window)
    first = list(islice(lines, 2))
    # Excel's Macintosh formats end every row with CR alone.
    if len(first) == 1 and not file.window:
        first = first[0].removesuffix("\r").split("\r")
    return chain(first, lines)


def _fit(sample: list[str], delimiter: str) -> tuple[int, int]:
    """The right delimiter gives many rows of one width, and leaves few quotes in the cells."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0), -sum(cell.count('"') for row in rows for cell in row)


def parquet_cells(file: BilingualFile) -> Iterator[Cells]:
    import pyarrow
    import pyarrow.parquet

    with open_bytes(file.path) as stream:
        try:
            batches = pyarrow.parquet.ParquetFile(stream).iter_batches(batch_size=4096)
            yield from _record_cells(record for batch in batches for record in batch.to_pylist())
        except pyarrow.ArrowException as error:
            raise InputError(
                f"{file.path} is not a readable Parquet file ({error}).\nCopy it again."
            ) from None


def jsonl_cells(file: BilingualFile) -> Iterator[Cells]:
    return _record_cells(_json_records(file))


def _json_records(file: BilingualFile) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(read_lines(file.path, file.encoding), 1):
        try:
            record = json.loads(line, strict=False) if line.strip() else {}
            # An escape can spell half a surrogate pair, which no later stage could write.
            if "\\ud" in line or "\\uD" in line:
                json.dumps(record, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"{file.path}, line {number}: this is not a valid JSON object.\n"
                f'Write one a line, such as {{"{file.source}": "…", "{file.target}": "…"}}.'
            )
        yield record


def _record_cells(records: Iterator[dict[str, Any]]) -> Iterator[Cells]:
    # Hugging Face's translation sets nest the languages under "translation".
    flat = (
        record | nested if isinstance(nested := record.get("translation"), dict) else record
        for record in records
    )
    sample = list(islice(flat, _SAMPLE_LINES))
    nests = {
        key for record in sample for key, value in record.items() if isinstance(value, dict | list)
    }
    names = list(dict.fromkeys(key for record in sample for key in record if key not in nests))
    yield 0, names
    for number, record in enumerate(chain(sample, flat), 1):
        yield number, ["" if (value := record.get(name)) is None else str(value) for name in names]
