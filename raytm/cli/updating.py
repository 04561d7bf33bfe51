"""One language's run of `raytm document`: its files, what it prints, and its exit status."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TextIO

from raytm.cli.messages import complain, printable
from raytm.cli.outcomes import print_json, report_left_out, report_untranslated, summary, word_table
from raytm.cli.translating import TranslatorSetup
from raytm.core.errors import InputError, storage_message
from raytm.core.progress import progress_bar
from raytm.documents.analysis import Analysis, WordCounts
from raytm.documents.document import Document
from raytm.documents.folder_layout import lay_out
from raytm.documents.reviewing.outgoing import Outgoing
from raytm.documents.updating.basis import Basis, engine_hash
from raytm.documents.updating.folders import Mirror, walk
from raytm.documents.updating.renames import find_renames, move_output
from raytm.documents.updating.reports import FileReport, TotalReport
from raytm.documents.updating.sending import Sending
from raytm.documents.updating.translating import translate_updates
from raytm.documents.updating.update import Outcome, Update
from raytm.engines.spec import is_remote
from raytm.glossary.glossary import collector_paused
from raytm.segments.results import Translation
from raytm.segments.units import Unit

_LOG = logging.getLogger(__name__)
_DUE = {
    "added": "has no translation",
    "changed": "is due to be translated again",
    "carried": "has a new key or new markup",
    "removed": "has no source any more",
    "kept": "changed along with its translation, which is due to be recorded",
}
_LISTED_DUE = 20


@dataclass
class DocumentRun:
    setup: TranslatorSetup
    format: str | None
    encoding: str | None
    overwrite: bool
    is_dry: bool
    is_strict: bool
    is_reviewed: bool
    names_outputs: bool
    """With several languages, an input's name would not say which one is meant."""
    json_stream: TextIO | None
    results: dict[str, dict[str, tuple[str, Translation]]] = field(default_factory=dict)
    has_errors: bool = False
    has_faults: bool = False
    is_stale: bool = False
    has_gaps: bool = False
    """Whether a segment got no translation, which fails the command even without --strict."""

    @property
    def status(self) -> int:
        is_wrong = self.has_faults or (self.is_dry and self.is_stale)
        return 2 if self.has_errors else 3 * (self.has_gaps or (self.is_strict and is_wrong))

    @cached_property
    def _basis(self) -> Basis:
        setup = self.setup
        engine = engine_hash(setup.engine, setup.terms, setup.beam) if setup.has_model else None
        return Basis(
            setup.languages,
            engine,
            setup.glossary,
            setup.memory,
            setup.terms != "off",
            setup.has_glossary,
        )

    def update_file(self, path: Path, output: Path) -> None:
        with collector_paused():
            update = self._update(path, output, self.overwrite)
            # The cycle collector would scan a large file's millions of objects again and again.
            gc.freeze()
        try:
            self._work(iter([update]), 1)
        finally:
            del update
            gc.unfreeze()
        self._report_unused(is_folder=False)

    def send_out(self, source: Path, output: Path) -> None:
        """Write a document, or those of a folder, as one XLIFF file."""
        outgoing = Outgoing(output, self.setup.languages, self.overwrite)
        folder = source if source.is_dir() else None
        paths = [source]
        if folder:
            files = (path for path in walk(folder, set()) if path.resolve() != output.resolve())
            layout = lay_out(files, folder, output, self.setup.languages, self.format)
            paths = [*layout.documents]
            report_left_out(layout)
            report_untranslated(layout.copies, "are left out")

        def sendings() -> Iterator[Update]:
            for path in paths:
                with self._going_on() if folder else nullcontext():
                    yield Sending(self._read(path), outgoing, self._basis, folder)

        self._work(sendings(), len(paths))
        self._report_unused(is_folder=bool(folder))
        for notice in () if self.is_dry else outgoing.write():
            _LOG.warning("%s", notice)

    def _report_unused(self, is_folder: bool) -> None:
        for message in self._basis.corrections.unused(is_folder):
            self.has_faults = True
            _LOG.warning("%s", message)

    def update_folder(self, mirror: Mirror) -> None:
        if mirror.has_first_record:
            _LOG.warning(
                "an earlier raytm wrote %s, and its record does not say who wrote what. All of it "
                "is kept as a person's, even where a source has changed since that run",
                mirror.output,
            )
        documents, copied = [*mirror.layout.documents], []
        for path in mirror.layout.copies:
            with self._going_on():
                copied += [path] * self._copy(path, mirror)
        report_untranslated(copied, "are copied untranslated")
        if not mirror.is_beside:
            report_left_out(mirror.layout)
        moved = set[Path]()
        with self._going_on():
            moved = self._follow_renames(mirror, documents)

        def updates() -> Iterator[Update]:
            for path in documents:
                with self._going_on():
                    yield self._update(
                        path, mirror.output_of(path), self.overwrite, mirror.is_copy(path)
                    )

        try:
            self._work(updates(), len(documents))
            self._report_unused(is_folder=True)
            with self._going_on():
                self._remove_orphans(mirror, moved)
        finally:
            if not self.is_dry:
                with self._going_on():
                    mirror.save()
        if not (self.is_dry or self.has_errors):
            mirror.drop_first_record()

    def _follow_renames(self, mirror: Mirror, documents: list[Path]) -> set[Path]:
        renames = dict(find_renames(mirror, documents, self._read))
        for old, new in renames.items():
            if not self.is_dry:
                move_output(old, new)
            print(f"{old}: {'is due to be ' * self.is_dry}moved to {new}, as its source was")
        return set(renames)

    def _read(self, path: Path) -> Document:
        return Document(path, self.setup.languages, self.format, self.encoding)

    def _copy(self, path: Path, mirror: Mirror) -> bool:
        done = mirror.copy(path)
        self.is_stale |= done == "copied"
        if done == "copied" and self.is_dry:
            print(f"{mirror.output_of(path)}: is due to be copied")
        elif done == "outdated":
            _LOG.warning(
                "%s is a person's and stays, though %s has changed", mirror.output_of(path), path
            )
        return done == "copied"

    def _remove_orphans(self, mirror: Mirror, moved: set[Path]) -> None:
        for output, is_own in mirror.remove_orphans(self.setup.languages, self.encoding):
            if output in moved:
                continue
            self.is_stale |= is_own
            if is_own:
                print(f"{output}: {'is due to be ' * self.is_dry}removed, since its source is gone")
            else:
                _LOG.warning(
                    "%s has no source any more, and stays since a person has worked on it", output
                )

    def _update(self, path: Path, output: Path, overwrite: bool, is_copy: bool = False) -> Update:
        thorough = self.is_strict or self.is_reviewed
        with collector_paused():
            return Update(self._read(path), output, self._basis, overwrite, thorough, is_copy)

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        """Name a bad file, and let the others go on."""
        try:
            yield
        except (InputError, OSError) as error:
            self.has_errors = True
            message = str(error) if isinstance(error, InputError) else storage_message(error)
            complain(message)

    def _work(self, updates: Iterator[Update], count: int) -> None:
        if self.is_dry:
            self._preview(updates)
            return
        bar = progress_bar("translating", count) if sys.stderr.isatty() else None
        with bar or nullcontext(lambda **_: None) as show:

            def advance(update: Update, share: float) -> None:
                show(advance=share, note=update.source.path.name)

            for update, translations in translate_updates(updates, self.setup.translate, advance):
                with self._going_on(), collector_paused():
                    self._report(update.finish(translations))
            show(completed=count, note="")

    def _preview(self, updates: Iterator[Update]) -> None:
        if not self.setup.has_model:
            print("The model is not at hand, so a change of model is not looked for.")
        wanted, words = dict[object, Unit](), dict[str, WordCounts]()
        analysis = Analysis(self.setup.memory, *self.setup.languages)
        for update in updates:
            wanted |= {key: unit for unit, key in update.wanted}
            counts = analysis.count([unit for unit, _ in update.wanted])
            self._report(done := update.preview(), counts)
            if any(counts.values()):
                words[str(self._name(done))] = counts
        if words:
            print(word_table(words | {"all files": analysis.total} if len(words) > 1 else words))
        if self.json_stream:
            print_json(TotalReport(self.setup.languages[1], analysis.total), self.json_stream)
        if is_remote(self.setup.engine):
            self.setup.print_estimate([[*wanted.values()]])

    def _name(self, done: Outcome) -> Path:
        return done.output if self.names_outputs else done.input

    def _report(self, done: Outcome, words: WordCounts | None = None) -> None:
        name, news = self._name(done), set(done.news)
        if self.json_stream:
            print_json(FileReport.of(done, self.setup.languages[1], words), self.json_stream)
        if self.is_reviewed:
            self.results[str(done.input)] = done.units
        for id, (source, translation) in done.units.items():
            text = source or translation.text
            start = " ".join(text[:50].split()) + "…" * (len(text) > 50)
            for flag in translation.flags:
                self.has_faults |= flag.is_fault
                self.has_gaps |= flag.kind == "empty" and id in news and not self.is_dry
                if id in news or (self.is_strict and flag.is_fault):
                    _LOG.warning('%s, %s, "%s": %s', name, id, start, flag.message)
        for notice in done.notices:
            _LOG.warning("%s", notice)
        for id, action in done.due[:_LISTED_DUE]:
            print(printable(f"{name}, {id}: {_DUE[action]}"))
        self.is_stale |= done.is_stale
        print(f"{name}: {summary(done, self.is_dry)}", flush=True)
