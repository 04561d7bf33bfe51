"""`raytm import`: another program's model, as a model folder."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from raytm.cli.options import NewFolder, SourceLanguage, TargetLanguage, filling, needing
from raytm.core.errors import InputError

app = typer.Typer(help="Make a model folder of another program's model.", no_args_is_help=True)


def _files(name: str, what: str) -> Any:
    return typer.Option(
        name, metavar="FILE", help=f"{what} Once, or for the source and the target."
    )


@app.command()
@needing("train", "import fairseq", "torch")
def fairseq(
    checkpoint: Annotated[Path, typer.Argument(help="A Transformer's .pt file.")],
    folder: NewFolder,
    source: SourceLanguage,
    target: TargetLanguage,
    dictionaries: Annotated[
        list[Path] | None, _files("--dictionary", "By default dict.LANGUAGE.txt beside it.")
    ] = None,
    sentencepiece: Annotated[
        list[Path] | None, _files("--sentencepiece", "Its SentencePiece model.")
    ] = None,
    bpe_codes: Annotated[
        list[Path] | None, _files("--bpe-codes", "Its subword-nmt or fastBPE codes.")
    ] = None,
    moses: Annotated[
        bool, typer.Option("--moses", help="Its text was tokenised by Moses.")
    ] = False,
    tags: Annotated[
        Literal["none", "mask", "tada"], typer.Option(help="The tags that it was trained with.")
    ] = "none",
) -> None:
    """Import a fairseq Transformer. It can then translate, back-translate or be fine-tuned."""
    if bool(sentencepiece) == bool(bpe_codes):
        raise InputError("the model's subwords are needed.\nGive --sentencepiece or --bpe-codes.")
    if any(files and len(files) > 2 for files in (dictionaries, sentencepiece, bpe_codes)):
        raise InputError(
            "a file option is given three times.\nGive the source's, then the target's."
        )
    dictionaries = dictionaries or [
        checkpoint.with_name(f"dict.{tag}.txt") for tag in (source, target)
    ]
    for path in dictionaries if checkpoint.exists() else ():
        if not path.exists():
            raise InputError(f"{path}: no such file.\nName each dictionary with --dictionary.")

    from raytm.languages.language import Language
    from raytm.model.fairseq.importing import FairseqModel, import_fairseq

    languages = Language.of(source).tag, Language.of(target).tag
    subwords = sentencepiece or (), bpe_codes or ()
    with filling(folder):
        model = FairseqModel(checkpoint, *languages, dictionaries, *subwords, moses, tags)
        import_fairseq(model, folder)
