"""`raytm.Translator`: lines in, checked translations out."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, overload

from raytm.checks.source import Source
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input
from raytm.engines.copy import COPY
from raytm.engines.engine import Engine
from raytm.engines.spec import (
    EngineSource,
    EngineSpec,
    check_can_force,
    languages_of,
    open_engine,
    parse_engine,
    pin_engine,
    trained_glossary,
)
from raytm.glossary.domains import DomainNames, chosen_domains
from raytm.glossary.glossary import Glossary, GlossarySource
from raytm.languages.calendar import calendar_name
from raytm.languages.language import Language
from raytm.memory import NEAR
from raytm.memory.memory import Memory
from raytm.nn.devices import Device
from raytm.segments.message import Message
from raytm.segments.results import TokenUsage, Translation
from raytm.segments.segment import Segment
from raytm.segments.selections import read_selections
from raytm.segments.units import Unit
from raytm.translation.inputs import Input, recalls_of
from raytm.translation.lines import Line
from raytm.translation.modes import MAX_BEAM, MODES, WIDE_BEAM, Mode
from raytm.translation.paragraphs import Context
from raytm.translation.reading import Reading, read_line
from raytm.translation.recall import Recall
from raytm.translation.rewriting import as_given
from raytm.translation.sentences import translate_sentences

if TYPE_CHECKING:
    from raytm.documents.memories import MemoryFiles

_STREAMED_LINES = 1000


class Translator:
    """An engine, and the glossary, mode and beam of the calls that do not bring their own.

    `model` is a run's output folder, a model folder, "hf:NAME", or any other engine as a recipe
    writes it, or an `Engine`. `source`, `target` and `prefix`
    are for an engine that does not know them.
    `glossary` is a `Glossary`, a mapping of terms, or files; by default it is the model's own.
    `domain` names one or several of its domains, and holds for each later glossary that has any.
    Without a `beam`, a model searches narrowly first, and widely for the doubtful sentences.
    `device` is "cpu" or "cuda"; by default a GPU is used if there is one.
    `memory` is one or more files whose translations are reused. Two documents or folders are
    given as `{"source": "en", "target": "fr"}`. `near` is the least score of a near match in them.
    Assign to `glossary` to change it. Any number of threads may share one translator.
    """

    def __init__(
        self,
        model: EngineSource | Engine,
        glossary: GlossarySource | None = None,
        *,
        terms: Mode = "guarantee",
        beam: int | None = None,
        source: str | None = None,
        target: str | None = None,
        prefix: str | None = None,
        device: Device | None = None,
        memory: "Memory | MemoryFiles | None" = None,
        near: int = NEAR,
        domain: DomainNames = None,
    ) -> None:
        self._mode, self._beam = _checked_mode(terms), _checked_beam(beam)
        # An engine that is already open is known to a document's record by its class.
        written = (
            {COPY: True, "version": type(model).__name__} if isinstance(model, Engine) else model
        )
        steps = pin_engine(parse_engine(written, prefix, device), source, target)
        if terms == "force":
            check_can_force(steps)
        self.source, self.target = languages_of(steps, needed=bool(glossary or memory))
        self._languages = Language.of(self.source), Language.of(self.target)
        self._domain = chosen_domains(domain)
        whole = trained_glossary(steps) if glossary is None else glossary
        self._glossary = Glossary.of(whole, self.source, self.target).within(self._domain)
        if memory and not isinstance(memory, Memory):
            from raytm.documents.memories import load_memory

            memory = load_memory(memory, self.source, self.target, near)
        self._memory = memory if isinstance(memory, Memory) else Memory(near=near)
        self._engine = model if isinstance(model, Engine) else open_engine(steps)
        self._steps = steps
        self._hashes: dict[tuple[Mode, int | None], str] = {}

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def glossary(self) -> Glossary:
        return self._glossary

    @glossary.setter
    def glossary(self, glossary: GlossarySource) -> None:
        self._glossary = self._in_domain(glossary)

    def _in_domain(self, given: GlossarySource) -> Glossary:
        glossary = Glossary.of(given, self.source, self.target)
        return glossary.within(self._domain) if self._domain and glossary.domains else glossary

    @overload
    def translate(  # type: ignore[overload-overlap]
        self,
        lines: Input,
        *,
        terms: Mode | None = None,
        glossary: GlossarySource | None = None,
        beam: int | None = None,
    ) -> Translation: ...

    @overload
    def translate(
        self,
        lines: Iterable[Input],
        *,
        terms: Mode | None = None,
        glossary: GlossarySource | None = None,
        beam: int | None = None,
    ) -> list[Translation]: ...

    def translate(
        self,
        lines: Input | Iterable[Input],
        *,
        terms: Mode | None = None,
        glossary: GlossarySource | None = None,
        beam: int | None = None,
    ) -> Translation | list[Translation]:
        """Translate one line or several. A bad line gets an empty text and an `error`."""
        if isinstance(lines, str | Mapping | Segment | Unit):
            return next(self.stream([lines], terms=terms, glossary=glossary, beam=beam))
        return list(self.stream(lines, terms=terms, glossary=glossary, beam=beam))

    def stream(
        self,
        lines: Iterable[Input],
        *,
        terms: Mode | None = None,
        glossary: GlossarySource | None = None,
        beam: int | None = None,
    ) -> Iterator[Translation]:
        """Translate any number of lines in bounded memory, in order."""
        mode, rest = _checked_mode(terms or self._mode), iter(lines)
        if mode == "force" != self._mode:
            check_can_force(self._steps)
        beam = self._beam if beam is None else _checked_beam(beam)
        given = None if glossary is None else self._in_domain(glossary)
        while block := list(islice(rest, _STREAMED_LINES)):
            yield from self._translate(block, self.glossary if given is None else given, mode, beam)

    def translate_document(
        self,
        input: str | PathLike[str],
        output: str | PathLike[str],
        *,
        format: str | None = None,
        encoding: str | None = None,
        terms: Mode | None = None,
        glossary: GlossarySource | None = None,
        beam: int | None = None,
        overwrite: bool = False,
    ) -> list[tuple[str, Translation]]:
        """Translate a file, or update its translation if the output exists.

        Returns the text of each distinct segment, with its translation.
        """
        from raytm.documents.document import Document
        from raytm.documents.updating.basis import Basis, engine_hash
        from raytm.documents.updating.translating import translate_file

        given = self.glossary if glossary is None else self._in_domain(glossary)
        mode, beam = _checked_mode(terms or self._mode), self._beam if beam is None else beam

        def translate(batches: Iterable[Iterable[Input]]) -> Iterator[list[Translation]]:
            return (self.translate(each, terms=mode, glossary=given, beam=beam) for each in batches)

        check_not_input(Path(output), [Path(input)])
        languages = self.source, self.target
        if (mode, beam) not in self._hashes:
            self._hashes[mode, beam] = engine_hash(self._steps, mode, beam or WIDE_BEAM)
        basis = Basis(languages, self._hashes[mode, beam], given, self._memory, mode != "off")
        document = Document(Path(input), languages, format, encoding)
        outcome = translate_file(document, Path(output), basis, translate, format, overwrite)
        for notice in outcome.notices:
            logging.getLogger(__name__).warning("%s", notice)
        return outcome.segments

    def estimate(self, lines: Iterable[Input], *, terms: Mode | None = None) -> TokenUsage:
        """About what a chat engine would be paid for these lines, before any repair."""
        sentences = _sentences(self._read_all([*lines], self.glossary))
        told = (terms or self._mode) != "off"
        return self._engine.estimate([as_given(each, told) for each in sentences])

    def _translate(
        self, block: list[Input], glossary: Glossary, mode: Mode, beam: int | None
    ) -> Iterator[Translation]:
        lines = self._read_all(block, glossary)
        made = translate_sentences(self._engine, _sentences(lines), mode, beam, self._languages)
        finished = iter(made)
        for given, line in zip(block, lines, strict=True):
            result = line if isinstance(line, Translation) else line.assemble(finished)
            yield self._from_calendar(given, result) or result

    def _from_calendar(self, given: Input, result: Translation) -> Translation | None:
        """A listed weekday or month, unless the memory or the glossary has a word for it."""
        if not isinstance(given, Unit) or result.origin or result.terms:
            return None
        name = calendar_name(given.source.text, given.context, *self._languages)
        return Translation(name) if name and self._engine.abilities.translating else None

    def _read_all(self, block: list[Input], glossary: Glossary) -> list[Reading | Translation]:
        recalls = recalls_of(block, self._memory, self._languages)
        return [self._read(given, glossary, next(recalls)) for given in block]

    def _read(
        self, given: Input, glossary: Glossary, recall: Recall | None
    ) -> Reading | Translation:
        given = given.source if isinstance(given, Unit) else given
        try:
            line = Line.of(given.markup() if isinstance(given, Segment) else given)
            glossary, placed = line.find_terms(glossary)
            context = Context(
                self._engine, self._languages, glossary, placed, bool(line.terms), recall
            )
            is_line = isinstance(given, Message) or not isinstance(given, Segment)
            if recall and is_line and (recall.occurrence.numbers or read_selections(line.text)):
                if isinstance(whole := recall.message(line.text, glossary), Translation):
                    return whole
                context = replace(context, refusals=whole)
            return read_line(given if isinstance(given, Segment) else line.text, context)
        except InputError as error:
            return Translation("", error=str(error))


def warm_up(translator: Translator, engine: Sequence[EngineSpec], glossary: Glossary) -> None:
    """Load what is loaded on first use. A command or a server is not called for that."""
    glossary.match("")
    if all(step.path or step.hf for step in engine):
        translator.translate("Test 1.", terms="off", beam=1)


def _sentences(lines: Iterable[Reading | Translation]) -> list[Source]:
    return [
        each for line in lines if not isinstance(line, Translation) for each in line.sentences()
    ]


def _checked_mode(mode: Mode) -> Mode:
    if mode not in MODES:
        raise InputError(f"{mode!r} is not a way to use terms.\nUse one of {', '.join(MODES)}.")
    return mode


def _checked_beam(beam: int | None) -> int | None:
    if beam is not None and not 1 <= beam <= MAX_BEAM:
        raise InputError(f"the beam is {beam}.\nGive a number from 1 to {MAX_BEAM}.")
    return beam
