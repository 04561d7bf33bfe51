"""Which document each line of a corpus belongs to, for sets that are held out by document."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

import polars as pl
import xxhash

from raytm.core.errors import InputError
from raytm.core.storage import relative
from raytm.corpus.files.readers import expand, read_pairs
from raytm.corpus.settings import Corpus
from raytm.formats.bilingual import counted_in

_STARTS = pl.Schema({"line": pl.Int64, "document": pl.UInt64})
_Start = tuple[int, str]
"""A document's first line, and its name."""


def _pattern_and_folder(corpus: Corpus) -> tuple[Path, Path]:
    pattern = corpus.path or corpus.source or corpus.target or Path()
    return pattern, next(each for each in (pattern, *pattern.parents) if each.is_dir())


def file_names(corpus: Corpus) -> list[str]:
    """The names of the files that a glob matches, which stay the same if their folder moves."""
    pattern, folder = _pattern_and_folder(corpus)
    return [] if pattern == folder else [relative(path, folder) for path in expand(pattern)]


def with_documents(
    corpus: Corpus,
    languages: tuple[str, str],
    read: Callable[[dict[int, Path]], Iterator[pl.DataFrame]],
) -> Iterator[pl.DataFrame]:
    """Add a hash of each pair's `document` to the batches of `read`, which notes files' starts."""
    by_file, files = corpus.holdout.by == "file", dict[int, Path]()
    starts = _hashed(corpus, () if by_file else _column(corpus, languages))
    folder = _pattern_and_folder(corpus)[1]
    for pairs in read(files):
        if by_file:
            starts = _hashed(corpus, ((at, relative(path, folder)) for at, path in files.items()))
            # A last file that is empty is no document.
            starts = starts.filter(pl.col("line") <= pairs["line"].max())
        yield pairs.join_asof(starts, on="line").with_columns(pl.col("document").fill_null(0))
    if starts["document"].n_unique() < 2:
        raise InputError(
            f"{corpus.name} does not have two documents by holdout.by: {corpus.holdout.by}.\n"
            "Name the column that says which document a row is from, or give several files."
        )


def _hashed(corpus: Corpus, starts: Iterable[_Start]) -> pl.DataFrame:
    rows = (
        (line, xxhash.xxh3_64_intdigest(f"{corpus.name} {name}".encode())) for line, name in starts
    )
    return pl.DataFrame(rows, _STARTS, orient="row")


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
