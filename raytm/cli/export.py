"""`raytm export`: a model or its data, for other programs."""

from typing import Annotated

import typer

from raytm.cli.options import NewFolder, filling, needing
from raytm.core.storage import locate

app = typer.Typer(help="Write a model or its data in another format.", no_args_is_help=True)
_Model = Annotated[str, typer.Argument(help="A run's output folder, or a model folder.")]


@app.command()
def ctranslate2(run: _Model, folder: NewFolder) -> None:
    """Write a CTranslate2 model, with its subword files."""
    from raytm.model.ctranslate import export_ctranslate2
    from raytm.model.folder import ModelFolder

    with filling(folder):
        export_ctranslate2(ModelFolder.open(locate(run)), folder)


@app.command()
def hf(run: _Model, folder: NewFolder) -> None:
    """Write a fine-tuned model for transformers. Its tokenizer goes beside it."""
    from raytm.model.folder import ModelFolder
    from raytm.model.hub_export import export_hf

    with filling(folder):
        export_hf(ModelFolder.open(locate(run)), folder)


@app.command()
@needing("train", "export fairseq", "torch")
def fairseq(run: _Model, folder: NewFolder) -> None:
    """Write a fairseq checkpoint. Its dictionaries and subword files go beside it."""
    from raytm.model.fairseq.exporting import export_fairseq
    from raytm.model.folder import ModelFolder

    with filling(folder):
        export_fairseq(ModelFolder.open(locate(run)), folder)


@app.command()
@needing("corpus", "export fairseq-data")
def fairseq_data(
    run: Annotated[str, typer.Argument(help="A run's output folder.")], folder: NewFolder
) -> None:
    """Write the tagged rows for fairseq-preprocess. They are in subwords, with dictionaries."""
    from raytm.corpus.export import export_data

    with filling(folder):
        export_data(locate(run), folder)
