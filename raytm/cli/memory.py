"""`raytm memory`: work on translation memories."""

from pathlib import Path
from typing import Annotated

import typer

from raytm.cli.options import InputEncoding, SourceLanguage, TargetLanguage, memory_options
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input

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
    from raytm.documents.memories import ParallelFiles, export_tmx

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
    count = export_tmx(given, output, (source_language, target_language))
    print(f"{output}: {count:,} unit{'s' * (count != 1)}")
