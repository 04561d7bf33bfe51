"""The translation memory: exact matches that pass today's glossary, and close ones as examples."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import Self

from pydantic_core import to_json

from raytm.checks.assess import assess
from raytm.checks.codes import compare_codes
from raytm.checks.source import Source
from raytm.core.errors import InputError
from raytm.core.records import read_note
from raytm.core.stages import fingerprint_of
from raytm.core.storage import locate, stamp, write_bytes
from raytm.engines.engine import Candidate, Engine
from raytm.formats.bilingual import FileOptions, read_rows
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.language import Language
from raytm.model.cache import user_cache
from raytm.segments.markup import read_markup
from raytm.segments.segment import Segment
from raytm.translation.drafts import Attempt
from raytm.translation.finishing import Finished, Placed, Plain, with_codes
from raytm.translation.retagging import bare, retag, with_breaks_tagged

MemoryFiles = str | PathLike[str] | Iterable[str | PathLike[str] | FileOptions]
# Reading markup is slow, and only a unit with one of these signs can have any that hides text.
_MAY_HAVE_CODES = re.compile(r"[<*_~\\\xad]|&\S|\]\(|[{%]%")
_OPTION = re.compile(r"--\w+ \S+ on the command line, or `([^`]+)` in a recipe")
_BREAKS = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]+ *")
_Units = dict[str, str | tuple[str, ...]]
"""By a source's plain text, its target. A source that has codes stands beside its target.

After them come both with tags, if the file has inline codes or line breaks there. Under
`_tagged_key`, such a source leads to its plain text.
"""
_EXAMPLES, _CLOSE = 3, 65
"""The most examples for a segment, and the least share of characters in common, in percent."""
_CACHED_FROM_BYTES = 20_000_000
_INDEX_FORMAT = 6
"""Raise this when a reader or `_index` gives other units for the same file."""


class Memory:
    """Of several translations of one source, the last counts."""

    def __init__(self, units: Iterable[tuple[str, str]] = ()) -> None:
        self._units = _index(Row(0, *unit) for unit in units)

    @classmethod
    def load(cls, files: MemoryFiles, source: str, target: str) -> Self:
        memory = cls()
        for given in [files] if isinstance(files, str | PathLike) else files:
            file = given if isinstance(given, FileOptions) else FileOptions(path=locate(given))
            options = file.columns, file.encoding
            memory._units |= _cached(BilingualFile(file.path, source, target, *options, whole=True))
        return memory

    def __len__(self) -> int:
        return len(self._units)

    def find(self, source: Source, languages: tuple[Language, Language]) -> Attempt | None:
        """The source's translation, if it has one with every term and placeholder.

        It keeps its own codes if they are the source's. Otherwise it comes without any.
        """
        if not self._units:
            return None
        if source.codes and (attempt := self._find_tagged(source, languages)):
            return attempt
        if not (unit := self._units.get(_key(source.text))):
            return None
        marked, target = (None, unit) if isinstance(unit, str) else unit[:2]
        segment = Segment(target := _BREAKS.sub(" ", target.strip()))
        if marked:
            segment = read_markup(target, like=source)
            if marked != source.markup() or any(compare_codes(source, segment)):
                segment = Segment(segment.text.strip())
        # A boundary cannot be put back into a translation.
        if "\t" in source.text.strip() and not segment.codes:
            return None
        verdict = assess(source, segment.text, languages)
        return None if verdict.placing.violations else Attempt(segment, verdict, Candidate(target))

    def _find_tagged(self, source: Source, languages: tuple[Language, Language]) -> Attempt | None:
        key = self._units.get(_tagged_key(markup := source.markup()))
        match self._units.get(key) if isinstance(key, str) else None:
            case (_, _, str(marked), str(target)) if bare(marked) == bare(markup):
                segment = read_markup(target := retag(marked, target, markup), like=source)
                verdict = assess(source, segment.text, languages)
                if not (verdict.placing.violations or any(compare_codes(source, segment))):
                    return Attempt(segment, verdict, Candidate(target))
        return None

    def with_examples(self, source: Source) -> Source:
        """The segment with the units whose sources are the closest to it."""
        if not self._units:
            return source
        from rapidfuzz import fuzz, process

        close = process.extract(
            _key(source.text),
            self._sources,
            scorer=fuzz.ratio,
            limit=_EXAMPLES,
            score_cutoff=_CLOSE,
        )
        units = ((key, self._units[key]) for key, *_ in close)
        pairs = (
            (key, unit) if isinstance(unit, str) else (unit[0] or key, unit[1])
            for key, unit in units
        )
        return replace(source, examples=tuple(pairs))

    @cached_property
    def _sources(self) -> list[str]:
        return [key for key in self._units if not key.startswith(" ")]

    def recall(
        self, sentences: Sequence[Source], engine: Engine, languages: tuple[Language, Language]
    ) -> dict[int, Finished]:
        """The sentences that it has, by their numbers. The engine only aligns words for codes."""
        attempts = (self.find(sentence, languages) for sentence in sentences)
        found = {at: attempt for at, attempt in enumerate(attempts) if attempt}
        untagged = [at for at, attempt in found.items() if not attempt.segment.codes]
        texts = [Plain(found[at].segment.text, found[at].placing.places) for at in untagged]
        placed = with_codes(engine, [sentences[at] for at in untagged], texts)
        written = {at: Placed(attempt.segment, []) for at, attempt in found.items()}
        finished = {}
        for at, (segment, doubts) in (written | dict(zip(untagged, placed, strict=True))).items():
            verdict = assess(sentences[at], segment, languages)
            flags = verdict.flags + doubts
            finished[at] = Finished(segment, verdict.terms, flags, None, from_memory=True)
        return finished


def _index(rows: Iterable[Row]) -> _Units:
    index: _Units = {}
    for row in rows:
        source, target = row.source, row.target
        text = read_markup(source).text if _MAY_HAVE_CODES.search(source) else source
        if not ((key := _key(text)) and target.strip()) or row.status == "forbidden":
            continue
        if row.tagged or "\n" in source.strip():
            marked, translation = map(with_breaks_tagged, row.tagged or (source, target))
            index[key] = (source.strip() if text != source else "", target, marked, translation)
            index[_tagged_key(marked)] = key
        else:
            index[key] = target if text == source else (source.strip(), target)
    return index


def _read(file: BilingualFile) -> _Units:
    try:
        units = _index(read_rows(file))
    except InputError as error:
        # The readers name the options of a glossary.
        remedy = _OPTION.sub(r"--memory '{path: FILE, \1}'", str(error))
        raise InputError(remedy) from None
    if not units:
        logging.getLogger(__name__).warning(f"{file.path} has no translation to reuse.")
    return units


def _cached(file: BilingualFile) -> _Units:
    """A large file's index is kept, since it loads many times as fast as the file."""
    if not file.path.is_file() or file.path.stat().st_size < _CACHED_FROM_BYTES:
        return _read(file)
    # One name for each file, so that a memory that grows each day leaves no old copies.
    name = fingerprint_of(str(file.path.absolute()), file.source, file.target)
    path = user_cache() / "memories" / f"{name}.json"
    version = fingerprint_of(_INDEX_FORMAT, stamp(file.path), file.columns, file.encoding)
    with suppress(OSError):
        if (kept := read_note(tuple[str, _Units], path)) and kept[0] == version:
            return kept[1]
    units = _read(file)
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_bytes(path, to_json((version, units)))
    return units


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _tagged_key(markup: str) -> str:
    """It starts with a space, as no other key does."""
    return " " + _key(bare(markup))
