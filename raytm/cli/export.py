"""`raytm export`: a model for other programs."""

from pathlib import Path
from typing import Annotated

import typer

from raytm.runtime.errors import InputError

app = typer.Typer(help="Write a model in another program's format.", no_args_is_help=True)


@app.command()
def ctranslate2(
    run: Annotated[Path, typer.Argument(help="A run's output folder, or a model folder.")],
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
) -> None:
    """Write a CTranslate2 model, with its SentencePiece files."""
    from raytm.model.folder import ModelFolder

    model = ModelFolder.open(run)
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty.\nName a new folder, or delete this one.")

    from raytm.model.ctranslate import export_ctranslate2

    export_ctranslate2(model, folder)
    print(folder)
