"""The `raytm translate` command."""

import logging
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from itertools import chain, count, islice, tee
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, Literal

import typer

from raytm.checking.results import Translation
from raytm.cli.messages import complain
from raytm.cli.options import Columns, DeviceOption, Encoding, GlossaryPaths, load_glossary
from raytm.core.errors import InputError
from raytm.translation.modes import MAX_BEAM, Mode

if TYPE_CHECKING:
    from raytm.cluster.translating import Batch
    from raytm.engines.spec import EngineSpec
    from raytm.glossary.glossary import Glossary
    from raytm.translation.streams import Format, InputLine


def translate(
    engine: Annotated[
        str,
        typer.Argument(
            help="A run's output folder, a model folder, hf:NAME, or any engine as a recipe has it."
        ),
    ],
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
        typer.Option("--strict", help="Exit with 3 if a line has a flag that is a fault."),
    ] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Translate on this many Ray actors.")
    ] = None,
    source_language: Annotated[
        str | None, typer.Option("--from", metavar="LANGUAGE", help="The engine's source.")
    ] = None,
    target_language: Annotated[
        str | None, typer.Option("--to", metavar="LANGUAGE", help="The engine's target.")
    ] = None,
    prefix: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="What a Hugging Face model expects before a sentence."),
    ] = None,
    device: DeviceOption = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Translate line for line, with the model's own glossary unless given another."""
    from raytm.engines.spec import languages_of, parse_engine, pin_engine, trained_glossary
    from raytm.glossary.glossary import Glossary
    from raytm.translation.streams import open_output, read_batches

    steps = parse_engine(_engine(engine), prefix, device)
    steps = pin_engine(steps, source_language, target_language)
    languages = languages_of(steps, needed=bool(glossary))
    if terms == "off" and not strict:
        entries = Glossary({}, *languages)
    elif glossary:
        entries = load_glossary(glossary, *languages, columns, encoding)
    else:
        entries = trained_glossary(steps)
    inputs = [source or Path("/dev/stdin"), *map(Path, glossary or [])]
    if output and output.is_file() and any(p.exists() and output.samefile(p) for p in inputs):
        raise InputError(f"{output} is both an input and the output.\nName another output file.")

    with ExitStack() as exits:
        lines, ahead = tee(read_batches(source, kind))
        batches = (([each.line for each in batch], terms) for batch in ahead)
        translated = _translate(steps, entries, beam, workers, batches)
        results = zip(lines, exits.enter_context(closing(translated)), strict=True)
        # The output is opened once the first batch is done, so an early error leaves no file.
        first = list(islice(results, 1))
        sink = exits.enter_context(open_output(output))
        status = _write(chain(first, results), sink, str(source or "standard input"), kind)
    raise typer.Exit(status if strict or status == 2 else 0)


def _translate(
    engine: list["EngineSpec"],
    glossary: "Glossary",
    beam: int,
    workers: int | None,
    batches: Iterable["Batch"],
) -> Generator[list[Translation], None, None]:
    if workers:
        from raytm.cluster.cluster import Cluster
        from raytm.cluster.pool import check_workers
        from raytm.cluster.translating import translate_on_actors
        from raytm.engines.spec import wants_gpu

        with Cluster() as cluster:
            check_workers(cluster, workers, wants_gpu(engine))
            yield from translate_on_actors(cluster, workers, engine, glossary, beam, batches)
    else:
        from raytm.translation.translator import Translator

        translator = Translator(engine, glossary, beam=beam)
        yield from (translator.translate(lines, terms=mode) for lines, mode in batches)


def _engine(text: str) -> Any:
    if Path(text[:200]).is_dir():
        return Path(text)
    if not text.startswith(("{", "[")):
        return text
    from raytm.pipeline.recipe_file import parse_yaml

    return parse_yaml(text, "the engine")


def _write(
    batches: Iterable[tuple[list["InputLine"], list[Translation]]],
    sink: IO[bytes],
    name: str,
    kind: "Format",
) -> int:
    """Write the lines and report on them. Returns 2 after a bad line, 3 after a miss, else 0."""
    from raytm.translation.streams import write_translation

    bad, missed, numbers = False, False, count(1)
    for lines, translations in batches:
        for line, translation in zip(lines, translations, strict=True):
            place = f"{name}, line {next(numbers)}"
            if error := line.error or translation.error:
                bad, translation = True, Translation("", error=error.replace("\n", " "))
                complain(f"{place}: {error}")
            for flag in translation.flags:
                missed |= flag.is_fault
                logging.getLogger(__name__).warning("%s: %s", place, flag.message)
            sink.write(f"{write_translation(line, translation, kind)}\n".encode())
        sink.flush()
    return 2 if bad else 3 if missed else 0
