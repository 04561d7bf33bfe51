"""The `raytm translate` command."""

import logging
from collections.abc import Iterable
from contextlib import ExitStack, closing
from itertools import chain, count, islice, tee
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Literal

import typer

from raytm.cli import translating as shared
from raytm.cli.messages import complain
from raytm.cli.options import Columns, DeviceOption, Domain, Encoding, GlossaryPaths, paths_of
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input
from raytm.memory import NEAR
from raytm.segments.results import Translation

if TYPE_CHECKING:
    from raytm.translation.streams import Format, InputLine

# How an Office file, an old Office file and a PDF start.
_DOCUMENT_MARKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF"


def translate(
    engine: shared.EngineArgument,
    source: Annotated[
        Path | None,
        typer.Option("-i", "--input", metavar="FILE", help="By default, standard input."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="By default, standard output."),
    ] = None,
    glossary: GlossaryPaths = None,
    domain: Domain = None,
    terms: shared.Terms = "guarantee",
    beam: shared.Beam = None,
    kind: Annotated[
        Literal["text", "jsonl"],
        typer.Option("--format", help="jsonl takes terms for each line, and gives their status."),
    ] = "text",
    strict: shared.Strict = False,
    workers: shared.Workers = None,
    source_language: shared.EngineSourceLanguage = None,
    target_language: shared.EngineTargetLanguage = None,
    prefix: shared.Prefix = None,
    device: DeviceOption = None,
    columns: Columns = None,
    encoding: Encoding = None,
    memory: shared.MemoryPaths = None,
    near: shared.Near = NEAR,
    dry_run: shared.DryRun = False,
) -> None:
    """Translate line for line. The glossary is the model's own, unless you give another."""
    from raytm.translation.streams import open_output, read_batches

    if source and source.is_file():
        _check_is_text(source)
    check_not_input(output, [source or "/dev/stdin", *paths_of(glossary, memory)])
    setup = shared.TranslatorSetup.of(
        engine,
        glossary=glossary,
        domain=domain,
        memory=memory,
        near=near,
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
    if dry_run:
        setup.print_estimate([each.line for each in batch] for batch in read_batches(source, kind))
        return
    with ExitStack() as exits:
        lines, ahead = tee(read_batches(source, kind))
        translated = setup.translate([each.line for each in batch] for batch in ahead)
        results = zip(lines, exits.enter_context(closing(translated)), strict=True)
        # The output is opened once the first batch is done, so an early error leaves no file.
        first = list(islice(results, 1))
        sink = exits.enter_context(open_output(output))
        status = _write(chain(first, results), sink, str(source or "standard input"), kind, strict)
    raise typer.Exit(status)


def _check_is_text(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(4) in _DOCUMENT_MARKS:
            raise InputError(
                f"{path} is not lines of text.\nTranslate a whole file with `raytm document`."
            )


def _write(
    batches: Iterable[tuple[list["InputLine"], list[Translation]]],
    sink: IO[bytes],
    name: str,
    kind: "Format",
    strict: bool,
) -> int:
    """Write the lines and report on them. Returns the command's exit status."""
    from raytm.translation.streams import write_translation

    bad, missed, numbers = False, False, count(1)
    for lines, translations in batches:
        for line, translation in zip(lines, translations, strict=True):
            place = f"{name}, line {next(numbers)}"
            if error := line.error or translation.error:
                bad, translation = True, Translation("", error=error.replace("\n", " "))
                complain(f"{place}: {error}")
            for flag in translation.flags:
                missed |= flag.kind == "empty" or (strict and flag.is_fault)
                logging.getLogger(__name__).warning("%s: %s", place, flag.message)
            sink.write(f"{write_translation(line, translation, kind)}\n".encode())
        sink.flush()
    return 2 if bad else 3 if missed else 0
