"""`raytm.check`: every segment of a translation, from its files to its flags."""

import signal
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

from raytm.checks.checker import Checker
from raytm.core.errors import InputError
from raytm.core.storage import locate
from raytm.formats.bilingual import counted_in, read_rows
from raytm.formats.cells import row_lines
from raytm.formats.rows import BilingualFile, Columns
from raytm.glossary.domains import DomainNames
from raytm.glossary.glossary import Glossary, GlossarySource
from raytm.segments.markup import read_markup
from raytm.segments.results import Flag, Translation

Text = str | PathLike[str] | Iterable[str]
"""A file's path, or the lines themselves."""
MAX_SEGMENT_CHARACTERS = 50_000
_BATCH_SEGMENTS = 1000
_BATCHES_FOR_A_WORKER = 3
"""With fewer, a process takes longer to load its languages than it saves."""


@dataclass(frozen=True, kw_only=True)
class CheckedSegment(Translation):
    line: int
    """Counted from 1: the line of a text file, and the row, unit or message of another."""
    source: str


class _Pair(NamedTuple):
    sources: tuple[str, ...]
    """More than one for a plural form, which may translate any of them."""
    text: str


class _Unit(NamedTuple):
    line: int
    pair: _Pair
    context: str = ""


def check(
    source: Text,
    target: Text | None,
    source_language: str,
    target_language: str,
    glossary: GlossarySource | None = None,
    *,
    columns: Columns | None = None,
    encoding: str | None = None,
    workers: int = 1,
    domain: DomainNames = None,
) -> list[CheckedSegment]:
    """Check anyone's translation. Each text is a list of lines, or the path of a file.

    If `target` is None, `source` is a file with both languages: XLIFF, TMX, PO or a table, whose
    `columns` may be named. A long text is shared among `workers` processes. `domain` names one
    or several of the glossary's domains.

    >>> [each.flags for each in check(["Take 5 mg."], ["Prenez 5 mg."], "en", "fr")]
    [[]]
    """
    terms = Glossary.of({} if glossary is None else glossary, source_language, target_language)
    checker = Checker(terms.within(domain))
    if target is not None:
        units = list(_parallel(source, target, encoding))
    elif isinstance(source, str | PathLike):
        languages = source_language, target_language
        file = BilingualFile(locate(source), *languages, columns, encoding, whole=True, drafts=True)
        units = list(_bilingual(file))
    else:
        raise InputError("the source's lines have no translation.\nGive its lines as `target`.")
    pairs = list(dict.fromkeys(unit.pair for unit in units))
    results = dict(zip(pairs, _check_pairs(checker, pairs, workers), strict=True))
    differences, segments = _inconsistencies(units), []
    for at, (line, pair, _) in enumerate(units):
        best, found = results[pair] or (0, Translation(pair.text))
        flags = found.flags + differences.get(at, [])
        segments.append(
            CheckedSegment(
                pair.text,
                [*found.terms],
                flags,
                unapplied=[*found.unapplied],
                line=line,
                source=pair.sources[best],
            )
        )
    return segments


def _parallel(source: Text, target: Text, encoding: str | None) -> Iterator[_Unit]:
    names, sides = [], []
    for text, name in (source, "the source"), (target, "the translation"):
        if isinstance(text, str | PathLike):
            if counted_in(path := locate(text)) == "unit":
                raise InputError(f"{path} holds both languages.\nGive it as the only file.")
            name, text = str(path), row_lines(BilingualFile(path, "", "", encoding=encoding))
        names.append(name)
        sides.append(list(text))
    shorter, longer = sorted(sides, key=len)
    if not "".join(longer[len(shorter) :]).strip():
        del longer[len(shorter) :]
    else:
        raise InputError(
            f"{names[0]} has {len(sides[0]):,} lines but {names[1]} has {len(sides[1]):,}.\n"
            "Parallel files need one segment a line, in the same order."
        )
    for line, texts in enumerate(zip(*sides, strict=True), 1):
        for name, text in zip(names, texts, strict=True):
            _refuse_long(text, f"{name}, line {line}")
        yield _Unit(line, _Pair(texts[:1], texts[1]))


def _bilingual(file: BilingualFile) -> Iterator[_Unit]:
    place, found = f"{file.path}, {counted_in(file.path)}", False
    for row in read_rows(file):
        if row.source.strip() and row.status != "do-not-translate":
            source, text = row.tagged or (row.source, row.target)
            _refuse_long(max(source, text, key=len), f"{place} {row.line}")
            found = True
            context = f"{row.context} {row.numbers}"
            yield _Unit(row.line, _Pair((source, *row.other_sources), text), context)
    if not found:
        raise InputError(
            f"{file.path} has no segments from {file.source} to {file.target}.\n"
            "Check the file and the languages."
        )


def _refuse_long(text: str, place: str) -> None:
    if len(text) > MAX_SEGMENT_CHARACTERS:
        raise InputError(
            f"{place} has {len(text):,} characters, and the limit is {MAX_SEGMENT_CHARACTERS:,}.\n"
            "Give each paragraph a segment of its own."
        )


_Result = tuple[int, Translation] | None
"""The number of the source that fits best, and what was found. None if that is nothing."""
_worker_checker: Checker


def _check_pairs(checker: Checker, pairs: Sequence[_Pair], workers: int) -> list[_Result]:
    batches = [pairs[at : at + _BATCH_SEGMENTS] for at in range(0, len(pairs), _BATCH_SEGMENTS)]
    workers = min(workers, len(batches) // _BATCHES_FOR_A_WORKER)
    if workers < 2:
        return _check_batch(pairs, checker)
    from concurrent.futures import ProcessPoolExecutor

    # A forked worker inherits the tables that this loads.
    results = _check_batch(batches[0], checker)
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(checker,)) as pool:
        return results + [each for batch in pool.map(_check_batch, batches[1:]) for each in batch]


def _start_worker(checker: Checker) -> None:
    global _worker_checker
    _worker_checker = checker
    # Ctrl-C reaches every process, and the first one ends the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _check_batch(pairs: Sequence[_Pair], checker: Checker | None = None) -> list[_Result]:
    results = ((checker or _worker_checker).check_closest(*pair) for pair in pairs)
    return [
        (best, each) if best or each != Translation(each.text) else None for best, each in results
    ]


def _inconsistencies(units: Sequence[_Unit]) -> dict[int, list[Flag]]:
    """By their places, the units that do not have the commonest translation of their source."""
    places = defaultdict[tuple[str, str], list[int]](list)
    for at, unit in enumerate(units):
        if unit.pair.text.strip() and (source := unit.pair.sources[0].strip()):
            places[source, unit.context].append(at)
    flags: dict[int, list[Flag]] = {}
    for same in places.values():
        if len(same) > 1 and len({units[at].pair.text for at in same}) > 1:
            words = {at: " ".join(read_markup(units[at].pair.text).text.split()) for at in same}
            [(usual, _)] = Counter(words.values()).most_common(1)
            line = next(units[at].line for at in same if words[at] == usual)
            flag = Flag("inconsistent", f"segment {line} translates the same source as: {usual}")
            flags |= {at: [flag] for at in same if words[at] != usual}
    return flags
