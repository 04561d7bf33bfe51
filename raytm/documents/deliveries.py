"""`raytm.check`: every segment of a translation, from its files to its flags."""

import signal
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from raytm.checks.assess import limit_flags
from raytm.checks.checker import Checker
from raytm.checks.codes import with_fault
from raytm.core.errors import InputError
from raytm.core.storage import locate
from raytm.documents.comparison import Compared, compare_documents
from raytm.documents.memories import MemoryFiles, load_memory
from raytm.documents.parallel import (
    FilePair,
    Text,
    are_documents,
    can_be_read,
    file_pairs,
    parallel_lines,
)
from raytm.documents.unedited import check_matches
from raytm.formats.bilingual import counted_in, read_rows
from raytm.formats.rows import BilingualFile, Columns, Row
from raytm.glossary.domains import DomainNames
from raytm.glossary.glossary import Glossary, GlossarySource
from raytm.languages.language import Language
from raytm.memory import NEAR
from raytm.memory.memory import Memory
from raytm.memory.units import Occurrence
from raytm.segments.markup import read_markup
from raytm.segments.message import Message
from raytm.segments.results import Flag, NearMatch, Translation
from raytm.segments.segment import Segment
from raytm.translation.recall import Recall

MAX_SEGMENT_CHARACTERS = 50_000
_BATCH_SEGMENTS = 1000
_BATCHES_FOR_A_WORKER = 3
"""With fewer, a process takes longer to load its languages than it saves."""


@dataclass(frozen=True, kw_only=True)
class CheckedSegment(Translation):
    line: int
    """Counted from 1: the line of a text file, and the row, unit or message of another."""
    source: str
    id: str = ""
    """The unit's key, XLIFF id or place, if its format gives it one."""
    file: str = ""
    """The translated file. With `line` 0, the flags or the `error` are about all of it."""


class _Pair(NamedTuple):
    sources: tuple[str, ...]
    """More than one for a plural form, which may translate any of them."""
    text: str
    prose: tuple[Segment, Segment] | None = None
    """Both as a document has them, where they are not to be read as lines with markup."""


class _Unit(NamedTuple):
    line: int
    pair: _Pair
    context: object = ""
    id: str = ""
    file: str = ""
    flags: tuple[Flag, ...] = ()
    is_paired: bool = True
    """If not, there are no two texts to compare."""
    error: str | None = None
    fault: str | None = None

    @property
    def name(self) -> str:
        return self.id or f"segment {self.line}"


_FLAGS = {
    "missing": Flag("missing", "the translation does not have this unit"),
    "mislabelled": Flag("untranslated", "the file names its source's language as its own"),
    "extra": Flag("extra", "the source does not have this unit"),
    "stale": Flag("update", "its source has changed since it was translated"),
    "doubtful": Flag("pairing", "this may be the translation of another source"),
}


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
    format: str | None = None,
    memory: Memory | MemoryFiles = (),
    near: int = NEAR,
) -> list[CheckedSegment]:
    """Check anyone's translation. Each text is a list of lines, or a file's or a folder's path.

    Documents are paired by key or structure, and plain text line by line. `format` is as for
    `translate_document`. In a folder, a file that cannot be read gets an `error`.
    If `target` is None, `source` is a file with both languages: XLIFF, TMX, PO or a table, whose
    `columns` may be named. A long text is shared among `workers` processes. `domain` names one
    or several of the glossary's domains. `memory` and `near` are as for `Translator`, and
    give each segment its near matches.

    >>> [each.flags for each in check(["Take 5 mg."], ["Prenez 5 mg."], "en", "fr")]
    [[]]
    """
    terms = Glossary.of({} if glossary is None else glossary, source_language, target_language)
    checker = Checker(terms.within(domain))
    languages = source_language, target_language
    memory = memory if isinstance(memory, Memory) else load_memory(memory, *languages, near)
    both = Language.of(source_language), Language.of(target_language)
    if target is not None:
        units = list(_parallel(source, target, languages, format, encoding))
    elif isinstance(source, str | PathLike):
        file = BilingualFile(locate(source), *languages, columns, encoding, whole=True, drafts=True)
        units = list(_bilingual(file))
    else:
        raise InputError("the source's lines have no translation.\nGive its lines as `target`.")
    pairs = list(dict.fromkeys(unit.pair for unit in units if unit.is_paired))
    results = dict(zip(pairs, _check_pairs(checker, pairs, workers), strict=True))
    differences, segments = _inconsistencies(units), []
    for at, unit in enumerate(units):
        result = results[unit.pair] if unit.is_paired else None
        best, found = result or (0, Translation(unit.pair.text))
        flags = [*unit.flags, *with_fault(found.flags, unit.fault), *differences.get(at, [])]
        matches, copies = list[NearMatch](), list[Flag]()
        if memory and unit.is_paired:
            recall = Recall(memory, both, Occurrence(unit.id))
            matches, copies = check_matches(unit.pair.sources[best], unit.pair.text, recall)
        segments.append(
            CheckedSegment(
                unit.pair.text,
                [*found.terms],
                flags + copies,
                unit.error,
                unapplied=[*found.unapplied],
                matches=matches,
                line=unit.line,
                source=unit.pair.sources[best],
                id=unit.id,
                file=unit.file,
            )
        )
    return segments


def _parallel(
    source: Text, target: Text, languages: tuple[str, str], format: str | None, encoding: str | None
) -> Iterator[_Unit]:
    paths = [locate(each) for each in (source, target) if isinstance(each, str | PathLike)]
    if len(paths) == 2 and (format or are_documents(*paths)):
        yield from _documents(paths[0], paths[1], languages, format, encoding)
        return
    names = [
        str(text) if isinstance(text, str | PathLike) else name
        for text, name in ((source, "the source"), (target, "the translation"))
    ]
    file = names[1] if isinstance(target, str | PathLike) else ""
    for line, texts in enumerate(parallel_lines(source, target, encoding), 1):
        for name, text in zip(names, texts, strict=True):
            _refuse_long(text, f"{name}, line {line}")
        yield _Unit(line, _Pair(texts[:1], texts[1]), file=file)


def _documents(
    source: Path, target: Path, languages: tuple[str, str], format: str | None, encoding: str | None
) -> Iterator[_Unit]:
    is_folder = source.is_dir()
    for pair in file_pairs(source, target, languages, format):
        if is_folder and not can_be_read(pair):
            continue
        if not (pair.source and pair.target):
            yield _lone_file(pair, source, target)
            continue
        try:
            compared = compare_documents(pair.source, pair.target, languages, format, encoding)
            yield from [_of_compared(each, pair.target) for each in compared]
        except InputError as error:
            if not is_folder:
                raise
            yield _whole_file(pair.target)._replace(error=str(error))


def _whole_file(path: Path, *flags: Flag) -> _Unit:
    return _Unit(0, _Pair(("",), ""), file=str(path), flags=flags, is_paired=False)


def _lone_file(pair: FilePair, source: Path, target: Path) -> _Unit:
    if pair.source:
        flag = Flag("missing", f"there is no translation of {pair.source}")
        return _whole_file(target / pair.source.relative_to(source), flag)
    return _whole_file(pair.target or target, Flag("extra", f"{source} has no such file"))


def _of_compared(compared: Compared, file: Path) -> _Unit:
    row, standing, unit, _, fault = compared
    made = _of_row(row, file)._replace(fault=fault)
    if unit and unit.target and not isinstance(unit.source, Message):
        lines = (unit.source.markup(),), unit.target.markup()
        made = made._replace(pair=_Pair(*lines, (unit.source, unit.target)))
    # A string with no words, such as a lone field, is rightly a copy.
    is_copy = unit and unit.state == "locked" and row.source == row.target
    is_paired = standing in ("paired", "doubtful", "stale") and not is_copy
    flags = *filter(None, [_FLAGS.get(standing)]), *made.flags
    return made._replace(flags=flags, is_paired=is_paired)


def _of_row(row: Row, file: Path) -> _Unit:
    source, text = row.tagged or (row.source, row.target)
    if len(longer := max(source, text, key=len)) > MAX_SEGMENT_CHARACTERS:
        _refuse_long(longer, f"{file}, {row.id[:80] or f'{counted_in(file)} {row.line}'}")
    pair = _Pair((source, *row.other_sources), text)
    flags = tuple(limit_flags(row.target, row.limit))
    return _Unit(row.line, pair, (row.context, row.numbers), row.id, str(file), flags)


def _bilingual(file: BilingualFile) -> Iterator[_Unit]:
    found = False
    for row in read_rows(file):
        if row.source.strip() and row.status != "do-not-translate":
            found = True
            yield _of_row(row, file.path)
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
    checker = checker or _worker_checker
    results = (
        (0, checker.check_segments(*prose)) if prose else checker.check_closest(sources, text)
        for sources, text, prose in pairs
    )
    return [
        (best, each) if best or each != Translation(each.text) else None for best, each in results
    ]


def _inconsistencies(units: Sequence[_Unit]) -> dict[int, list[Flag]]:
    """By their places, the units that do not have the commonest translation of their source."""
    places = defaultdict[tuple[str, object], list[int]](list)
    for at, unit in enumerate(units):
        if unit.is_paired and unit.pair.text.strip() and (source := unit.pair.sources[0].strip()):
            places[source, unit.context].append(at)
    flags: dict[int, list[Flag]] = {}
    for same in places.values():
        if len(same) > 1 and len({units[at].pair.text for at in same}) > 1:
            words = {at: " ".join(read_markup(units[at].pair.text).text.split()) for at in same}
            [(usual, _)] = Counter(words.values()).most_common(1)
            first = next(units[at] for at in same if words[at] == usual)
            for at in (at for at in same if words[at] != usual):
                name = first.name if first.file == units[at].file else f"{first.file}, {first.name}"
                flags[at] = [Flag("inconsistent", f"{name} translates the same source as: {usual}")]
    return flags
