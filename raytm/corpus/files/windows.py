"""Reading large plain files in parallel: count their lines, then give each task a window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path

import numpy as np

from raytm.core import digests
from raytm.core.digests import HashedFile
from raytm.corpus.files.readers import CorpusFiles, Pair, expand
from raytm.formats.bilingual import is_tsv, read_rows
from raytm.formats.compression import is_compressed
from raytm.formats.lines import Window, read_lines
from raytm.formats.rows import BilingualFile

LARGE_BYTES = 1 << 25


@dataclass(frozen=True)
class Part:
    """The same lines of a table, of a text, or of two aligned texts."""

    files: Sequence[HashedFile]
    windows: Sequence[Window]
    offset: int
    """The lines of the corpus's earlier files."""

    def pairs(self, corpus: CorpusFiles, source: str, target: str) -> Iterator[Pair]:
        if corpus.path:
            table = BilingualFile(
                self.files[0].path, source, target, corpus.columns, window=self.windows[0]
            )
            return ((self.offset + row.line, row.source, row.target) for row in read_rows(table))
        sides = [
            read_lines(file.path, None, at)
            for file, at in zip(self.files, self.windows, strict=True)
        ]
        numbers = count(self.offset + self.windows[0].first + 1)
        if sides[1:]:
            return zip(numbers, sides[0], sides[1], strict=False)
        return ((next(numbers), *corpus.one_side(text)) for text in sides[0])


def _can_be_cut(corpus: CorpusFiles, path: Path) -> bool:
    if corpus.encoding or is_compressed(path) or (corpus.path and not is_tsv(path)):
        return False
    with path.open("rb", buffering=0) as file:
        head = file.read(4096)
    # In UTF-16, the byte of a line feed is also half of other characters.
    return bool(head) and b"\0" not in head and not head.startswith((b"\xff\xfe", b"\xfe\xff"))


def find_parts(corpus: CorpusFiles, hashed: Sequence[HashedFile], lines: int) -> list[Part]:
    """Parts of this many lines, or none if the corpus is small or must be read from its start."""
    if corpus.documents():
        return []
    files = {file.path: file for file in hashed}
    sizes = {path: path.stat().st_size for path in files}
    if sum(sizes.values()) < LARGE_BYTES or not all(_can_be_cut(corpus, path) for path in files):
        return []
    before = {path: [0, *accumulate(digests.count_lines(file))] for path, file in files.items()}

    def window(path: Path, first: int) -> Window:
        block = max(0, int(np.searchsorted(before[path], first)) - 1)
        return Window(block * digests.BLOCK_BYTES, first - before[path][block], first, lines)

    sides = [expand(side) for side in (corpus.path, corpus.source, corpus.target) if side]
    totals = [[before[path][-1] for path in side] for side in sides]
    if totals[0] != totals[-1]:
        return []  # The plain reader says which files differ.
    return [
        Part([files[path] for path in paths], [window(path, first) for path in paths], offset)
        for *paths, total, offset in zip(
            *sides, totals[0], accumulate([0, *totals[0]]), strict=False
        )
        for first in range(0, total, lines)
    ]
