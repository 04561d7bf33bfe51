"""In a folder, a page that was renamed or moved takes its translation along."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from raytm.core.errors import InputError
from raytm.documents.document import Document
from raytm.documents.record import END, Record
from raytm.documents.saved import texts_path
from raytm.documents.updating.folders import Mirror


def find_renames(
    mirror: Mirror, documents: Iterable[Path], read: Callable[[Path], Document]
) -> Iterator[tuple[Path, Path]]:
    """Each output whose source is gone, with the output of the new page that has most of its texts.

    People may have moved the output themselves, and left its record behind.
    """
    holders, sizes = defaultdict[str, list[Path]](list), dict[Path, int]()
    for output, record in mirror.orphans():
        sources = {entry.source for entry in record.entries if entry.source and entry.key != END}
        sizes[output] = len(sources)
        for words in sources:
            holders[words].append(output)
    matches = list[tuple[float, Path, Path]]()
    for path in documents if sizes else ():
        new = mirror.output_of(path)
        if new.exists() and Record.of(new).entries:
            continue
        try:
            document = read(path)
        except (InputError, OSError):
            # Its own update names the problem.
            continue
        sources = {each.words for each in (*document.found, *document.values)}
        for old, shared in Counter(old for each in sources for old in holders[each]).items():
            share = shared / max(len(sources), sizes[old])
            if share > 0.5 and old.suffix == new.suffix and old.exists() != new.exists():
                matches.append((-share, old, new))
    taken = set[Path]()
    for _, old, new in sorted(matches):
        if taken.isdisjoint((old, new)):
            taken |= {old, new}
            yield old, new


def move_output(old: Path, new: Path) -> None:
    """The record goes first, so that a run that is stopped here is finished by the next one."""
    record = Record.of(old)
    Record.of(new).write(record.language, record.origin, record.entries)
    if old.exists():
        old.rename(new)
    if texts_path(old).exists() and not texts_path(new).exists():
        texts_path(old).rename(texts_path(new))
    record.delete()
