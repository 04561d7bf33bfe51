"""What `raytm translate` and `raytm document` share: options, and the translator they set up."""

import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Self

import typer

from raytm.cli.options import load_glossary, memory_options, read_engine
from raytm.core.errors import InputError
from raytm.core.extras import require_extra
from raytm.core.storage import is_in_bucket
from raytm.memory import NEAR
from raytm.nn.devices import Device
from raytm.segments.results import TokenUsage, Translation
from raytm.translation.modes import MAX_BEAM, WIDE_BEAM, Mode

if TYPE_CHECKING:
    from raytm.engines.spec import EngineSpec
    from raytm.glossary.glossary import Glossary
    from raytm.memory.memory import Memory
    from raytm.translation.inputs import Input

EngineArgument = Annotated[
    str,
    typer.Argument(
        help="A run's output folder, a model folder, hf:NAME, or any engine as a recipe has it."
    ),
]
MemoryPaths = Annotated[
    list[str] | None,
    typer.Option(
        "--memory",
        metavar="FILE",
        help="A TMX, XLIFF, PO file or table whose translations are reused, or two "
        "documents or folders: '{source: en, target: fr}'. Later ones override.",
    ),
]
Near = Annotated[
    int,
    typer.Option(
        min=NEAR,
        max=100,
        metavar="PERCENT",
        help="The least score of a near match. 100 turns near matches off.",
    ),
]
Terms = Annotated[Mode, typer.Option(help="How to use the glossary.")]
Beam = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_BEAM, metavar="N", help="One beam size for every sentence."),
]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 3 if any flag is a fault.")]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Translate on this many Ray actors.")
]
EngineSourceLanguage = Annotated[
    str | None, typer.Option("--from", metavar="LANGUAGE", help="The engine's source.")
]
EngineTargetLanguage = Annotated[
    str | None, typer.Option("--to", metavar="LANGUAGE", help="The engine's target.")
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Only estimate a chat engine's requests and tokens.")
]
Prefix = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="What a Hugging Face model expects before a sentence."),
]


@dataclass(frozen=True)
class TranslatorSetup:
    """Everything but the model, which `translate` loads."""

    engine: list["EngineSpec"]
    languages: tuple[str, str]
    glossary: "Glossary"
    memory: "Memory"
    terms: Mode
    beam: int
    is_beam_given: bool
    """If not, `beam` is that of the doubtful sentences alone."""
    workers: int | None
    has_model: bool = True
    has_glossary: bool = True
    """False if it is that of a model that is not there."""

    @classmethod
    def of(
        cls,
        engine: str,
        *,
        glossary: list[str] | None,
        domain: list[str] | None,
        memory: list[str] | None,
        near: int,
        terms: Mode,
        beam: int | None,
        strict: bool,
        workers: int | None,
        source: str | None,
        target: str | None,
        prefix: str | None,
        device: Device | None,
        columns: str | None,
        encoding: str | None,
        needs_model: bool = True,
    ) -> Self:
        """Unless it `needs_model`, one that is not on this disk is neither fetched nor missed."""
        from raytm.engines.spec import (
            check_can_force,
            is_remote,
            languages_of,
            parse_engine,
            pin_engine,
            trained_glossary,
        )
        from raytm.glossary.glossary import Glossary

        steps = parse_engine(read_engine(engine), prefix, device)
        if workers and not is_remote(steps):
            require_extra("train", "--workers")
        has_model = needs_model or all(map(_is_at_hand, steps))
        if has_model:
            steps = pin_engine(steps, source, target)
            if terms == "force" and needs_model:
                check_can_force(steps)
        else:
            steps[0] = steps[0].model_copy(update={"source": _tag(source or steps[0].source)})
            steps[-1] = steps[-1].model_copy(update={"target": _tag(target or steps[-1].target)})
        has_glossary = bool(has_model or glossary or len(steps) > 1 or not steps[0].path)
        languages = languages_of(steps, needed=bool(glossary or memory))
        if (terms == "off" and not strict) or not has_glossary:
            entries = Glossary({}, *languages)
        elif glossary:
            entries = load_glossary(glossary, *languages, columns, encoding).within(domain)
        else:
            entries = trained_glossary(steps).within(domain)
        units = _load_memory(memory, languages, near)
        beams = beam or WIDE_BEAM, beam is not None
        return cls(
            steps, languages, entries, units, terms, *beams, workers, has_model, has_glossary
        )

    def print_estimate(self, batches: Iterable[Sequence["Input"]]) -> None:
        from raytm.engines.spec import is_remote
        from raytm.translation.translator import Translator

        if not is_remote(self.engine):
            print("This engine asks no chat server, and uses no tokens.")
            return
        translator = Translator(self.engine, self.glossary, terms=self.terms, memory=self.memory)
        usage = sum(map(translator.estimate, batches), TokenUsage())
        print(f"Estimate, before any repair: {usage}.")

    def translate(
        self, batches: Iterable[Sequence["Input"]]
    ) -> Generator[list[Translation], None, None]:
        """Also says what was paid for, even if the work then fails."""
        usage = TokenUsage()
        try:
            with closing(self._translate(batches)) as results:
                for translations in results:
                    usage = sum((each.usage for each in translations if each.usage), usage)
                    yield translations
        finally:
            if usage:
                print(f"Used {usage}.", file=sys.stderr)

    def _translate(
        self, batches: Iterable[Sequence["Input"]]
    ) -> Generator[list[Translation], None, None]:
        from raytm.engines.spec import is_remote

        beam = self.beam if self.is_beam_given else None
        if self.workers and not is_remote(self.engine):
            from raytm.cluster.cluster import Cluster
            from raytm.cluster.pool import check_workers
            from raytm.cluster.translating import translate_on_actors
            from raytm.engines.spec import wants_gpu

            with Cluster() as cluster:
                check_workers(cluster, self.workers, wants_gpu(self.engine))
                work = ((lines, self.terms) for lines in batches)
                settings = self.engine, self.glossary, beam
                done = translate_on_actors(cluster, self.workers, *settings, work, self.memory)
                with closing(done):
                    yield from (batch.translations for batch in done)
        else:
            from raytm.translation.translator import Translator

            translator = Translator(self.engine, self.glossary, beam=beam, memory=self.memory)
            yield from (translator.translate(lines, terms=self.terms) for lines in batches)


def _load_memory(texts: list[str] | None, languages: tuple[str, str], near: int) -> "Memory":
    from raytm.memory.memory import Memory

    if not texts:
        return Memory(near=near)
    # This imports the reader of every format, which plain lines can start without.
    from raytm.documents.memories import load_memory

    return load_memory(memory_options(texts), *languages, near)


def _is_at_hand(step: "EngineSpec") -> bool:
    from raytm.model.folder import find_model
    from raytm.model.hub import local_folder

    if step.hf:
        return bool((folder := local_folder(step)) and folder.is_dir())
    try:
        return not step.path or (not is_in_bucket(step.path) and bool(find_model(step.path)))
    except InputError:
        return False


def _tag(language: str | None) -> str | None:
    from raytm.languages.language import Language

    return language and Language.of(language).tag
