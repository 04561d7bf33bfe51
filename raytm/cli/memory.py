"""`raytm memory`: work on translation memories."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from raytm.cli.options import InputEncoding, SourceLanguage, TargetLanguage, memory_options
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input, writing

if TYPE_CHECKING:
    from raytm.documents.memories import MemorySource
    from raytm.formats.rows import Row

app = typer.Typer(help="Work on translation memories.", no_args_is_help=True)


@app.command()
def export(
    source_language: SourceLanguage,
    target_language: TargetLanguage,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.tmx", help="The new memory.")
    ],
    memories: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MEMORY]...", help="Whatever --memory takes. Later ones override."),
    ] = None,
    source: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A document or a folder.")
    ] = None,
    target: Annotated[Path | None, typer.Option(metavar="PATH", help="Its translation.")] = None,
    input_encoding: InputEncoding = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output if it exists.")
    ] = False,
) -> None:
    """Write the reviewed translations of any number of memories as one TMX file."""
    from raytm.documents.memories import ParallelFiles
    from raytm.formats.tmx import write_tmx

    given = memory_options(memories)
    if source and target:
        given.append(ParallelFiles(source=source, target=target))
    elif source or target or not given:
        raise InputError(
            "there is no memory to export.\nName its files, or give both --source and --target."
        )
    given = [e.model_copy(update={"encoding": e.encoding or input_encoding}) for e in given]
    check_not_input(output, [path for each in given for path in each.files()])
    if output.suffix.lower() != ".tmx":
        raise InputError(f"{output} would be a TMX file.\nGive it a name that ends in .tmx.")
    if output.exists() and not overwrite:
        raise InputError(
            f"{output} exists, and may hold translations that the inputs do not.\n"
            "Name another file, or give --overwrite."
        )
    languages = source_language, target_language
    with writing(output) as stream:
        if not (count := write_tmx(stream, _translations(given, languages), *languages)):
            raise InputError(
                f"there is no reviewed translation from {source_language} to {target_language}.\n"
                "Check the files and the languages."
            )
    print(f"{output}: {count:,} unit{'s' * (count != 1)}")


def _translations(given: list["MemorySource"], languages: tuple[str, str]) -> Iterator["Row"]:
    from raytm.documents.memories import memory_rows
    from raytm.formats.tmx import can_hold

    for number, memory in enumerate(given):
        is_first = number > 0
        for row in memory_rows(memory, *languages):
            if not (row.source.strip() and row.target.strip()) or row.status == "forbidden":
                continue
            if can_hold(row):
                yield row._replace(starts_memory=True) if is_first else row
                is_first = False
            else:
                logging.getLogger(__name__).warning(
                    f"{row.source[:60]!r} is left out, as TMX cannot hold its control characters."
                )
