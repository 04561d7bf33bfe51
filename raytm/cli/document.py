"""The `raytm document` command."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from raytm.cli import translating as shared
from raytm.cli.messages import complain
from raytm.cli.options import (
    Columns,
    DeviceOption,
    Domain,
    Encoding,
    GlossaryPaths,
    InputEncoding,
    ReviewPath,
    memory_options,
    paths_of,
)
from raytm.core.errors import InputError, storage_message
from raytm.core.storage import check_not_input
from raytm.segments.results import Translation

if TYPE_CHECKING:
    from raytm.documents.document import Document
    from raytm.documents.folders import Mirror
    from raytm.documents.translating import TranslatedDocument

_TRANSLATOR = "0.2.0"
"""A folder's record holds a hash of this. Were it the version, an upgrade would undo every edit."""


def document(
    engine: shared.EngineArgument,
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A file, or a folder whose tree is mirrored.")
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="OUTPUT", help="The new file or folder.")
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="text, html, markdown, docx, pptx, xlsx, xliff, po, json, android, srt or vtt. "
            "By default, a file's suffix says. In a folder, only such files are translated.",
        ),
    ] = None,
    review: ReviewPath = None,
    input_encoding: InputEncoding = None,
    glossary: GlossaryPaths = None,
    domain: Domain = None,
    memory: shared.MemoryPaths = None,
    terms: shared.Terms = "guarantee",
    beam: shared.Beam = 5,
    strict: shared.Strict = False,
    workers: shared.Workers = None,
    source_language: shared.EngineSourceLanguage = None,
    target_language: shared.EngineTargetLanguage = None,
    prefix: shared.Prefix = None,
    device: DeviceOption = None,
    columns: Columns = None,
    encoding: Encoding = None,
    dry_run: shared.DryRun = False,
) -> None:
    """Translate a file or a folder of files. Only their words change."""
    from raytm.documents.document import Document
    from raytm.documents.folders import Mirror

    resources = paths_of(glossary, memory)
    if not source.is_dir() and output.is_dir():
        output /= source.name
    check_not_input(output, [source, *resources])
    if review:
        check_not_input(review, [source, *resources])
        if review.resolve() == output.resolve():
            raise InputError(f"{review} is both the output and the review page.\nName two files.")
    setup = shared.TranslatorSetup.of(
        engine,
        glossary=glossary,
        domain=domain,
        memory=memory,
        terms=terms,
        beam=beam,
        strict=strict,
        workers=workers,
        source=source_language,
        target=target_language,
        prefix=prefix,
        device=device,
        columns=columns,
        encoding=encoding,
    )
    run = _Run(setup, kind, input_encoding)
    if source.is_dir():
        settings = _settings(setup, memory or [], output), input_encoding
        mirror = Mirror(source, output, settings)
        check_not_input(review, mirror.files)
        (run.estimate_folder if dry_run else run.translate_folder)(mirror)
    elif dry_run:
        units = Document(source, setup.languages, kind, input_encoding).units
        setup.print_estimate([[*dict.fromkeys(unit.source for unit in units)]])
    else:
        run.translate_file(source, output)
    if review and not dry_run and (run.results or not review.exists()):
        from raytm.documents.review import write_review

        write_review(review, run.results, *setup.languages)
    raise typer.Exit(
        2 if run.has_errors else 3 if run.has_gaps or (strict and run.has_faults) else 0
    )


def _settings(setup: shared.TranslatorSetup, memory: list[str], output: Path) -> object:
    """What decides a translation, beside its source."""
    from raytm.core.digests import Digests, digest
    from raytm.engines.spec import fingerprint

    engine = fingerprint(setup.engine, Digests(output)), setup.languages, setup.terms, setup.beam
    memories = [
        (*map(digest, each.files()), getattr(each, "columns", None), each.encoding)
        for each in memory_options(memory)
    ]
    return _TRANSLATOR, engine, setup.glossary.to_json(wording_only=True), memories


@dataclass
class _Run:
    setup: shared.TranslatorSetup
    format: str | None
    encoding: str | None
    results: dict[str, dict[str, tuple[str, Translation]]] = field(default_factory=dict)
    has_errors: bool = False
    has_faults: bool = False
    has_gaps: bool = False
    """Whether a segment got no translation, which fails the command even without --strict."""

    def estimate_folder(self, mirror: "Mirror") -> None:
        from raytm.documents.formats import is_document

        paths = [
            p for p in mirror.files if is_document(p, self.format) and not mirror.is_current(p)
        ]
        requests = (u.source for document, _ in self._read(paths, mirror) for u in document.units)
        self.setup.print_estimate([[*dict.fromkeys(requests)]])

    def translate_file(self, path: Path, output: Path) -> None:
        from raytm.documents.document import Document

        document = Document(path, self.setup.languages, self.format, self.encoding)
        for done in self._translate(iter([(document, output)]), 1):
            self._report(done)

    def translate_folder(self, mirror: "Mirror") -> None:
        from raytm.documents.formats import is_document

        wanted = []
        for path in mirror.files:
            with self._going_on():
                if not is_document(path, self.format):
                    mirror.copy(path)
                elif mirror.is_current(path):
                    self.has_faults |= mirror.has_faults(path)
                    print(f"{path}: unchanged")
                else:
                    wanted.append(path)
        for done in self._translate(self._read(wanted, mirror), len(wanted)):
            mirror.note(done.input, self._report(done))

    def _read(self, paths: list[Path], mirror: "Mirror") -> Iterator[tuple["Document", Path]]:
        from raytm.documents.document import Document

        for path in paths:
            with self._going_on():
                document = Document(path, self.setup.languages, encoding=self.encoding)
                yield document, mirror.output_of(path)

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        """Name a bad file, and let the others go on."""
        try:
            yield
        except (InputError, OSError) as error:
            self.has_errors = True
            complain(str(error) if isinstance(error, InputError) else storage_message(error))

    def _translate(
        self, documents: Iterator[tuple["Document", Path]], count: int
    ) -> Iterator["TranslatedDocument"]:
        from raytm.core.progress import progress_bar
        from raytm.documents.translating import translate_documents

        # With nothing to translate, no model is loaded.
        if not (first := list(islice(documents, 1))):
            return
        bar = progress_bar("translating", count) if sys.stderr.isatty() else None
        with bar or nullcontext(lambda **_: None) as update:

            def advance(document: "Document", share: float) -> None:
                update(advance=share, note=document.path.name)

            yield from translate_documents(
                chain(first, documents), self.setup.translate, bool(self.setup.memory), advance
            )
            update(completed=count, note="")

    def _report(self, done: "TranslatedDocument") -> bool:
        """Warn of its flags, and print its line. Returns whether any flag is a fault."""
        self.results[str(done.input)] = done.units
        translations = [translation for _, translation in done.units.values()]
        for id, (text, translation) in done.units.items():
            for flag in translation.flags:
                self.has_gaps |= flag.kind == "empty"
                start = " ".join(text[:50].split()) + "…" * (len(text) > 50)
                logging.getLogger(__name__).warning(
                    '%s, %s, "%s": %s', done.input, id, start, flag.message
                )
        counts = {
            "segment" if len(translations) == 1 else "segments": len(translations),
            "from the memory": sum(each.origin == "memory" for each in translations),
            "flagged": sum(bool(each.flags) for each in translations),
        }
        summary = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
        print(f"{done.input}: {summary or 'nothing to translate'}", flush=True)
        has_faults = any(flag.is_fault for each in translations for flag in each.flags)
        self.has_faults |= has_faults
        return has_faults
