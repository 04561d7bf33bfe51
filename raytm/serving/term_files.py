"""An owner's terms from any termbase that raytm reads, and as a workbook that it reads again."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.documents.review_tables import workbook_of
from raytm.formats.bilingual import counted_in
from raytm.glossary.domains import rows_by_domain
from raytm.glossary.files import GlossaryFile
from raytm.glossary.merging import group
from raytm.glossary.review import find_faults
from raytm.languages.language import Language
from raytm.serving.glossaries import Languages
from raytm.serving.limits import MAX_ENTRIES
from raytm.serving.term_rows import TermRow

_LEFT_OUT = "It is left out."
_FINDINGS = {
    "empty-target": f"It has no target. {_LEFT_OUT}",
    "empty-source": f"{{}} has no source. {_LEFT_OUT}",
    "duplicate": "It is there twice: {}.",
    "conflict": "Its rows disagree: {}. Both are kept.",
    "access-key": "It seems to mark a menu's access key, as does {}. Remove the marks.",
    "swapped": "It may have changed places with its target, {}.",
}
_HEADER = (
    "status",
    "domain",
    "case sensitive",
    "match",
    "advisory",
    "part of speech",
    "gender",
    "forms",
)


class Problem(NamedTuple):
    place: str
    source: str
    message: str


def read_terms(file: GlossaryFile, pair: Languages) -> tuple[list[TermRow], list[Problem]]:
    """The rows that can be used, and what `raytm glossary check` finds."""
    rows = [*islice(file.rows(*pair), MAX_ENTRIES + 1)]
    if len(rows) > MAX_ENTRIES:
        raise InputError(f"{file.path} has more than {MAX_ENTRIES:,} rows.\nExport fewer subjects.")
    problems, unit = [], counted_in(file.path)
    for line, kind, source, detail in find_faults(rows, *pair):
        if kind == "swapped-columns" and not file.columns:
            raise InputError(
                f"{file.path} seems to have its columns swapped: {detail}.\n"
                "Write 2,1 under Columns, or 1,2 if they are right."
            )
        wording = _FINDINGS.get(kind, "{}." if kind == "swapped-columns" else f"{{}} {_LEFT_OUT}")
        problems.append(Problem(f"{unit} {line}", source, wording.format(detail)))
    # A file may have several varieties of a language, of which each term takes the closest.
    parts = (group(part, Language.of(pair[0])) for part in rows_by_domain(rows).values() or [rows])
    kept = set(chain.from_iterable(same for part in parts for same in part.values()))
    usable = [row for row in rows if row in kept]
    # It refuses a file with no entries, and warns of one that holds sentences.
    file.entries(usable, *pair)
    return [*dict.fromkeys(map(TermRow.of, usable))], problems


def write_terms(rows: Sequence[TermRow], pair: Languages) -> bytes:
    def cell(value: str | bool | None) -> str:
        return ("no", "yes")[value] if isinstance(value, bool) else value or ""

    cells = (
        [*map(cell, (vars(row) | {"advisory": row.advisory or None}).values())] for row in rows
    )
    return workbook_of("terms", [(*pair, *_HEADER), *cells], (40, 40, *[16] * len(_HEADER)))
