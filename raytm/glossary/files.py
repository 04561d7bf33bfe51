"""A glossary's file: its options, its limits, and the rows that it may be trusted for."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from raytm.core.errors import InputError
from raytm.core.storage import check_bucket
from raytm.formats.bilingual import FileOptions, counted_in, read_rows
from raytm.formats.fillers import is_filler
from raytm.formats.rows import BilingualFile, Columns, Fault, Row
from raytm.formats.sizes import unpacks_past
from raytm.glossary.entries import Entry, MatchKind
from raytm.glossary.merging import entries_of, tidy
from raytm.languages.language import Language

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 2_000_000_000
MAX_ROWS = 5_000_000
MAX_TERM_CHARACTERS = 5_000
_MOST_WARNINGS = 10
_SENTENCE = re.compile(r" \S+ .*\S{3}[.!?]$|[。！？]$")


class GlossaryFile(FileOptions):
    """A termbase or term list: CSV, TSV, XLSX, TBX, TMX, XLIFF or PO."""

    match: MatchKind | None = None
    """How the file's entries match, unless a row says so. The default depends on the language."""

    def with_defaults(self, columns: Columns | None, encoding: str | None) -> "GlossaryFile":
        """The file with these options, where it has none of its own."""
        own = self.model_dump(include={*GlossaryFile.model_fields}, exclude_none=True)
        return GlossaryFile.model_validate({"columns": columns, "encoding": encoding} | own)

    def rows(self, source: str, target: str) -> Iterator[Row]:
        """The file's rows for a language pair, tidied. One that cannot be used has a `fault`."""
        file = BilingualFile(self.path, source, target, self.columns, self.encoding, glossary=True)
        language = Language.of(target)
        for row in tidy(self._within_limits(file), source, target):
            if row.status == "admitted" and is_filler(row.target, row.source, language):
                cause = f"{row.target!r} is no translation of {row.source!r}"
                remedy = "Write its translation. If this is one, give it the status `preferred`."
                row = row._replace(fault=row.fault or Fault("no-translation", cause, remedy))
            yield row

    def sound_rows(self, source: str, target: str) -> list[Row]:
        """A row with no translation is left out. One that may be misread stops the reading."""
        rows, left_out = list[Row](), 0
        for row in self.rows(source, target):
            if not row.fault:
                rows.append(row)
            elif row.fault.kind != "no-translation":
                raise InputError(
                    f"{self._place(row)}: {row.fault.cause}.\n{row.fault.remedy} "
                    "`raytm glossary check` lists all such rows."
                )
            elif (left_out := left_out + 1) <= _MOST_WARNINGS:
                cause, remedy = row.fault[1:]
                log.warning(f"{self._place(row)}: {cause}, so the row is left out. {remedy}")
        if left_out > _MOST_WARNINGS:
            log.warning(
                f"{self.path}: {left_out:,} rows with no translation are left out in all. "
                "`raytm glossary check` lists them."
            )
        return rows

    def entries(self, rows: Iterable[Row], source: str, target: str) -> dict[str, Entry]:
        """The entries that the file's rows make, by their keys."""
        if not (entries := entries_of(rows, Language.of(source), Language.of(target))):
            raise InputError(
                f"{self.path} has no entries from {source} to {target}.\n"
                "Each entry needs a source term and a target term."
            )
        _warn_of_sentences(self.path, [*entries.values()])
        return entries

    def _place(self, row: Row) -> str:
        return f"{self.path}, {counted_in(self.path)} {row.line}"

    def _within_limits(self, file: BilingualFile) -> Iterator[Row]:
        remedy = "Export only the two languages and the subjects that you need."
        check_bucket(self.path)
        if self.path.is_file() and unpacks_past(self.path, MAX_FILE_BYTES):
            raise InputError(
                f"{self.path} is larger than {MAX_FILE_BYTES:,} bytes when unpacked.\n{remedy}"
            )
        for count, row in enumerate(read_rows(file), 1):
            if count > MAX_ROWS:
                raise InputError(f"{self.path} has more than {MAX_ROWS:,} rows.\n{remedy}")
            if len(row.source) > MAX_TERM_CHARACTERS or len(row.target) > MAX_TERM_CHARACTERS:
                raise InputError(
                    f"{self._place(row)}: a term is longer than {MAX_TERM_CHARACTERS:,} "
                    "characters.\nCheck the columns, or remove the row."
                )
            yield row._replace(match=self.match) if self.match and not row.match else row


def _warn_of_sentences(path: Path, entries: Sequence[Entry]) -> None:
    sample = entries[:: len(entries) // 2000 + 1]
    share = sum(bool(_SENTENCE.search(entry.source)) for entry in sample) / len(sample)
    if share >= 0.1:
        log.warning(
            f"{path} looks like a translation memory: {share:.0%} of its sources are sentences. "
            "As a glossary, its short labels are forced into other sentences. Give it as --memory "
            "or as a corpus, or take its terms with `raytm glossary extract`."
        )
