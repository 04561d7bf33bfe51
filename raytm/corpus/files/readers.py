"""The files of a corpus, and the sentence pairs in them."""

import glob
from collections.abc import Iterator
from itertools import groupby, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Self

from pydantic import model_validator

from raytm.core.errors import InputError
from raytm.core.settings import Location, Section
from raytm.core.storage import check_bucket, is_remote, relative
from raytm.documents.parallel import are_documents, files_of
from raytm.formats.bilingual import ColumnPair, format_of, read_rows
from raytm.formats.cells import row_lines
from raytm.formats.lines import read_lines
from raytm.formats.rows import BilingualFile
from raytm.segments.selections import may_select

Pair = tuple[int, str, str]
_FilePairs = tuple[Path, Iterator[Pair]]


class CorpusFiles(Section):
    """Where a parallel corpus is. Each path may be a glob."""

    path: Location | None = None
    """A file with both languages: TSV, CSV, JSON Lines, Parquet, XLSX, TMX, XLIFF or PO."""
    source: Location | None = None
    """A text file with one source sentence a line, a document, or a folder of documents."""
    target: Location | None = None
    """The translation of `source`, in the same form, or monolingual text."""
    columns: ColumnPair | None = None
    """The source and target columns of `path`, by header name or counted from 1."""
    encoding: str | None = None
    """The encoding of text that is not UTF-8 and has no byte-order mark."""

    @model_validator(mode="after")
    def _one_kind_of_files(self) -> Self:
        if bool(self.path) == bool(self.source or self.target):
            raise ValueError("give either `path`, or `source` and `target`")
        if self.columns and not self.path:
            raise ValueError("`columns` goes with `path`, not with `source` and `target`")
        return self

    def one_side(self, text: str) -> tuple[str, str]:
        """The source and target of a line, in a corpus that has only one of them."""
        return (text, "") if self.source else ("", text)

    @property
    def sides(self) -> list[str]:
        """Those of `source` and `target` that its files have."""
        return [side for side in ("source", "target") if self.path or getattr(self, side)]

    def files(self) -> list[Path]:
        """Every file of the corpus, with globs expanded."""
        if documents := self.documents():
            return [file for pair in documents for file in files_of(*pair)]
        patterns = filter(None, (self.path, self.source, self.target))
        return [file for pattern in patterns for file in expand(pattern)]

    def documents(self) -> list[tuple[Path, Path]]:
        """Its pairs of documents or its two folders, if its units are not paired line by line."""
        if not (self.source and self.target):
            return []
        if all(not is_remote(side) and side.is_dir() for side in (self.source, self.target)):
            return [(self.source, self.target)]
        pairs = _matched(self.source, self.target)
        return pairs if all(are_documents(*pair) for pair in pairs) else []


def _matched(source: Path, target: Path) -> list[tuple[Path, Path]]:
    sources, targets = expand(source), expand(target)
    if len(sources) != len(targets):
        raise InputError(
            f"{source} matches {len(sources)} files but {target} matches "
            f"{len(targets)}.\nEach source file needs a target file, in the same order by name."
        )
    return [*zip(sources, targets, strict=True)]


def read_pairs(
    corpus: CorpusFiles,
    source_language: str,
    target_language: str,
    starts: dict[int, Path] | None = None,
) -> Iterator[Pair]:
    """Each pair as (line, source, target). Line numbers run on from one file to the next.

    `starts` gains each file's first line as the file is reached.
    """
    offset = 0
    for path, pairs in _pairs_by_file(corpus, (source_language, target_language)):
        if starts is not None:
            # The next file takes the place of one that has no pair.
            starts[offset + 1] = path
        line = 0
        for line, source, target in pairs:
            yield offset + line, source, target
        offset += line


def _pairs_by_file(corpus: CorpusFiles, languages: tuple[str, str]) -> Iterator[_FilePairs]:
    """Of two files that translate each other, the source stands for both."""
    if documents := corpus.documents():
        for pair in documents:
            yield from _documents(*pair, languages, corpus.encoding)
    elif corpus.source and corpus.target:
        for source, target in _matched(corpus.source, corpus.target):
            yield source, _aligned(source, target, corpus.encoding)
    elif not corpus.path:
        for path in corpus.files():
            yield path, _monolingual(path, corpus)
    else:
        for path in corpus.files():
            yield path, _bilingual(BilingualFile(path, *languages, corpus.columns, corpus.encoding))


def expand(pattern: Path) -> list[Path]:
    check_bucket(pattern)
    if pattern.is_dir():
        raise InputError(f"{pattern} is a folder.\nName a file, or a glob such as {pattern}/*.tsv.")
    if pattern.exists():
        return [pattern]
    # A folder that exists is meant literally, even if its name has brackets.
    folder = next((parent for parent in pattern.parents if parent.is_dir()), pattern.parent)
    rest = relative(pattern, folder)
    if is_remote(folder):
        found = list(folder.glob(rest))
    else:
        found = [folder / name for name in glob.glob(rest, root_dir=folder, recursive=True)]  # noqa: PTH207
    files = sorted(path for path in found if path.is_file())
    if not files:
        raise InputError(
            f"{pattern}: no such file.\nCheck the path. In a recipe it is relative to the recipe."
        )
    return files


def _bilingual(file: BilingualFile) -> Iterator[Pair]:
    if format_of(file.path) == ".tbx":
        raise InputError(f"{file.path} is a termbase.\nGive it as a glossary, not as a corpus.")
    return (row[:3] for row in read_rows(file))


def _documents(
    source: Path, target: Path, languages: tuple[str, str], encoding: str | None
) -> Iterator[_FilePairs]:
    from raytm.documents.memories import document_rows

    for path, rows in groupby(document_rows(source, target, languages, encoding), itemgetter(0)):
        # A model reads the branches of an ICU message, and never its syntax.
        pairs = (
            (number, row.source, "" if may_select(row.source) else row.target)
            for number, (_, row) in enumerate(rows, 1)
        )
        yield path, pairs


def _monolingual(path: Path, corpus: CorpusFiles) -> Iterator[Pair]:
    lines = row_lines(BilingualFile(path, "", "", encoding=corpus.encoding))
    return ((line, *corpus.one_side(text)) for line, text in enumerate(lines, 1))


def _aligned(source: Path, target: Path, encoding: str | None) -> Iterator[Pair]:
    pairs = zip_longest(read_lines(source, encoding), read_lines(target, encoding))
    for line, (left, right) in enumerate(pairs, 1):
        if left is None or right is None:
            shorter, longer = line - 1, line + sum(1 for _ in pairs)
            counts = (shorter, longer) if left is None else (longer, shorter)
            raise InputError(
                f"{source} has {counts[0]:,} lines but {target} has {counts[1]:,}.\n"
                "Parallel files need one sentence a line, in the same order."
            )
        yield line, left, right
