"""The `raytm translate` command."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import count, tee
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, Literal

import typer

from raytm.cli.messages import complain
from raytm.cli.options import Columns, Encoding, GlossaryPaths, load_glossary
from raytm.runtime.errors import InputError
from raytm.translation.modes import MAX_BEAM, Mode
from raytm.translation.results import Translation

if TYPE_CHECKING:
    from raytm.model.folder import Description
    from raytm.translation.streams import Format, Request

_BATCH_LINES = 500


def translate(
    engine: Annotated[Path, typer.Argument(help="A run's output folder, or a model folder.")],
    source: Annotated[
        Path | None,
        typer.Option("-i", "--input", metavar="FILE", help="By default, standard input."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="By default, standard output."),
    ] = None,
    glossary: GlossaryPaths = None,
    terms: Annotated[Mode, typer.Option(help="How to use the glossary.")] = "guarantee",
    beam: Annotated[int, typer.Option(min=1, max=MAX_BEAM, metavar="N", help="The beam size.")] = 5,
    kind: Annotated[
        Literal["text", "jsonl"],
        typer.Option("--format", help="jsonl takes terms for each line, and gives their status."),
    ] = "text",
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Exit with 3 if a term, a placeholder or a number is wrong."),
    ] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Translate on this many Ray actors.")
    ] = None,
    source_language: Annotated[
        str | None, typer.Option("--from", metavar="LANGUAGE", help="Must be the model's source.")
    ] = None,
    target_language: Annotated[
        str | None, typer.Option("--to", metavar="LANGUAGE", help="Must be the model's target.")
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Translate line for line, with the model's own glossary unless given another."""
    from raytm.formats.lines import open_bytes
    from raytm.glossary.glossary import Glossary
    from raytm.model.folder import ModelFolder
    from raytm.runtime.cluster import Cluster
    from raytm.translation.pool import check_workers, translate_on_actors

    model = ModelFolder.open(engine)
    languages = _languages(model.description, source_language, target_language)
    if terms == "off" and not strict:
        entries = Glossary({}, *languages)
    else:
        entries = (
            load_glossary(glossary, *languages, columns, encoding) if glossary else model.glossary()
        )
    if (
        output
        and output.is_file()
        and any(map(output.samefile, filter(None, [source, *(glossary or [])])))
    ):
        raise InputError(f"{output} is both an input and the output.\nName another output file.")

    name = str(source or "standard input")
    with ExitStack() as exits:
        stream = exits.enter_context(open_bytes(source)) if source else sys.stdin.buffer
        requests, ahead = tee(_read_batches(stream, name, kind))
        batches = (([request.line for request in batch], terms) for batch in ahead)
        if workers:
            cluster = exits.enter_context(Cluster())
            check_workers(cluster, workers)
            results = translate_on_actors(cluster, workers, model.path, entries, beam, batches)
        else:
            from raytm.translation.translator import Translator

            translator = Translator(model.path, entries, beam=beam)
            results = (translator.translate(lines, terms=mode) for lines, mode in batches)
        sink = sys.stdout
        if output:
            sink = exits.enter_context(output.open("w", encoding="utf-8", newline="\n"))
        status = _write(zip(requests, results, strict=True), sink, name, kind)
    raise typer.Exit(status if strict or status == 2 else 0)


def _languages(model: "Description", source: str | None, target: str | None) -> tuple[str, str]:
    from raytm.text.language import Language

    for option, given, own in ("--from", source, model.source), ("--to", target, model.target):
        if given and Language.of(given).code != Language.of(own).code:
            raise InputError(
                f"{option} is {given}, but the model translates from {model.source} to "
                f"{model.target}.\nLeave {option} out, or use another model."
            )
    return model.source, model.target


def _read_batches(stream: Any, name: str, kind: "Format") -> Iterator[list["Request"]]:
    from raytm.formats.lines import decode_blocks
    from raytm.translation.streams import read_request

    # read1 gives what has arrived, so a person or a program that waits for each line gets it.
    for lines in decode_blocks(stream.read1, name, lenient=True):
        for start in range(0, len(lines), _BATCH_LINES):
            yield [read_request(line, kind) for line in lines[start : start + _BATCH_LINES]]


def _write(
    batches: Iterable[tuple[list["Request"], list[Translation]]],
    sink: IO[str] | Any,
    name: str,
    kind: "Format",
) -> int:
    """Write the lines and report on them. Returns 2 after a bad line, 3 after a miss, else 0."""
    from raytm.translation.streams import write_translation

    bad, missed, numbers = False, False, count(1)
    for requests, translations in batches:
        for request, translation in zip(requests, translations, strict=True):
            place = f"{name}, line {next(numbers)}"
            if error := request.error or translation.error:
                bad, translation = True, Translation("", error=error.replace("\n", " "))
                complain(f"{place}: {error}")
            for flag in translation.flags:
                missed |= flag.kind != "length"
                logging.getLogger(__name__).warning("%s: %s", place, flag.message)
            sink.write(write_translation(request, translation, kind) + "\n")
        sink.flush()
    return 2 if bad else 3 if missed else 0
