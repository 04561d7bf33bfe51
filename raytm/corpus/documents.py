"""Which document each line of a corpus belongs to, for sets that are held out by document."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import polars as pl
import xxhash

from raytm.core.errors import InputError
from raytm.core.storage import relative
from raytm.corpus.files.readers import expand, pairs_by_file, read_pairs
from raytm.corpus.settings import Corpus
from raytm.documents.parallel import can_be_read, file_pairs
from raytm.formats.bilingual import counted_in

_STARTS = pl.Schema({"line": pl.Int64, "document": pl.UInt64})
_Start = tuple[int, str]
"""A document's first line, and its name."""


def file_names(corpus: Corpus) -> list[str]:
    """The names of the files that a glob matches, which stay the same if their folder moves."""
    pattern = corpus.path or corpus.source or corpus.target
    if not pattern or pattern.is_dir():
        return []
    folder = next(parent for parent in pattern.parents if parent.is_dir())
    return [relative(path, folder) for path in expand(pattern)]


def document_starts(corpus: Corpus, languages: tuple[str, str]) -> pl.DataFrame:
    """The `line` at which each run of a document's lines starts, and a hash for that `document`."""
    named = _files if corpus.holdout.by == "file" else _column
    rows = (
        (line, xxhash.xxh3_64_intdigest(f"{corpus.name} {name}".encode()))
        for line, name in named(corpus, languages)
    )
    starts = pl.DataFrame(rows, _STARTS, orient="row")
    if starts["document"].n_unique() < 2:
        raise InputError(
            f"{corpus.name} does not have two documents by holdout.by: {corpus.holdout.by}.\n"
            "Name the column that says which document a row is from, or give several files."
        )
    return starts


def with_documents(pairs: pl.DataFrame, starts: pl.DataFrame) -> pl.DataFrame:
    return pairs.join_asof(starts, on="line").with_columns(pl.col("document").fill_null(0))


def _column(corpus: Corpus, languages: tuple[str, str]) -> Iterator[_Start]:
    """A row whose cell is empty belongs to the document above it."""
    if any(counted_in(path) == "unit" for path in corpus.files()):
        raise InputError(f"{corpus.path} has no columns.\nSet its holdout.by to file.")
    table = corpus.model_copy(update={"columns": (corpus.holdout.by, 1)})
    cells = ((line, cell.strip()) for line, cell, _ in read_pairs(table, *languages))
    try:
        for name, run in groupby((cell for cell in cells if cell[1]), lambda cell: cell[1]):
            yield next(run)[0], name
    except InputError as error:
        raise InputError(f"holdout.by of {corpus.name}: {error}") from None


def _files(corpus: Corpus, languages: tuple[str, str]) -> Iterator[_Start]:
    if corpus.source and corpus.target and corpus.source.is_dir():
        sizes = _units_by_file(corpus.source, corpus.target, languages, corpus.encoding)
    else:
        files = zip(file_names(corpus), pairs_by_file(corpus, *languages), strict=True)
        sizes = ((name, max((pair[0] for pair in pairs), default=0)) for name, pairs in files)
    first = 1
    for name, size in sizes:
        if size:
            yield first, name
        first += size


def _units_by_file(
    source: Path, target: Path, languages: tuple[str, str], encoding: str | None
) -> Iterator[tuple[str, int]]:
    from raytm.documents.comparison import UnlikeSource
    from raytm.documents.memories import document_rows

    for pair in file_pairs(source, target, languages):
        if pair.source and pair.target and can_be_read(pair):
            # The folder's reader leaves such a file out too.
            with suppress(UnlikeSource):
                rows = document_rows(pair.source, pair.target, languages, encoding)
                yield relative(pair.source, source), sum(1 for _ in rows)
