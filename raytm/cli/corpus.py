"""The `raytm corpus check` command."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from raytm.cli.messages import one_line
from raytm.cli.options import InputEncoding, SourceLanguage, TargetLanguage, parse_columns
from raytm.cli.tables import print_table
from raytm.core.errors import InputError
from raytm.core.storage import locate

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer(help="Look at a corpus before training on it.", no_args_is_help=True)
_MOST_READ, _SHOWN_CHARACTERS = 1_000_000, 160


@app.command("check")
def check_corpus(
    corpus: Annotated[
        str, typer.Argument(help="A file with both languages, or the source's file. Or a glob.")
    ],
    source: SourceLanguage,
    target: TargetLanguage,
    translations: Annotated[
        str | None, typer.Argument(help="The target's file, if each language has its own.")
    ] = None,
    pairs: Annotated[int, typer.Option(min=500, metavar="N", help="The sample's size.")] = 20_000,
    examples: Annotated[int, typer.Option(min=0, metavar="N", help="For each reason.")] = 2,
    columns: Annotated[
        str | None, typer.Option(metavar="SOURCE,TARGET", help="The corpus's two columns.")
    ] = None,
    encoding: InputEncoding = None,
) -> None:
    """Show what the filters would do to a sample of a corpus, with examples."""
    from raytm.corpus.files.readers import CorpusFiles, read_pairs
    from raytm.corpus.filters.alarm import check_sample
    from raytm.corpus.filters.learning import spread
    from raytm.corpus.filters.scoring import Scorer, filter_in_memory, thresholds_of
    from raytm.corpus.filters.settings import Cleaning, Filters
    from raytm.corpus.read import in_batches
    from raytm.languages.language import Language

    languages = Language.of(source), Language.of(target)
    if translations is None:
        files = CorpusFiles(path=locate(corpus), columns=parse_columns(columns), encoding=encoding)
    elif columns:
        raise InputError("--columns is for one file with both languages.\nLeave it out.")
    else:
        files = CorpusFiles(source=locate(corpus), target=locate(translations), encoding=encoding)
    rows = read_pairs(files, source, target)
    sample = spread(in_batches(corpus, islice(rows, _MOST_READ), 20_000), pairs)
    if sample.is_empty():
        raise InputError(f"{corpus} has no pair from {source} to {target}.\nCheck the languages.")
    thresholds = thresholds_of(Cleaning(), Filters())
    judged = filter_in_memory(sample, Scorer(languages, Filters()), thresholds)

    kept = judged["reason"].null_count()
    print(f"The filters keep {kept:,} of {len(judged):,} sampled pairs ({kept / len(judged):.1%}).")
    if next(rows, None):
        print(f"The sample is from the first {_MOST_READ:,} pairs.")
    if judged["scores"].struct.field("misaligned").is_null().all():
        print("There are too few sentences to learn from, so none was tested as misaligned.")
    _print_reasons(judged, examples)
    check_sample(corpus, judged, thresholds, languages)


def _print_reasons(judged: "pl.DataFrame", examples: int) -> None:
    from raytm.corpus.filters.reasons import meaning_of

    groups = sorted(judged.drop_nulls("reason").partition_by("reason"), key=len, reverse=True)
    named = {rows["reason"][0]: rows for rows in groups}
    table = [
        [reason, f"{len(rows):,}", f"{len(rows) / len(judged):.1%}", meaning_of(reason)]
        for reason, rows in named.items()
    ]
    if table:
        print_table([["reason", "pairs", "share", "meaning"], *table], labels=1)
    for reason, rows in named.items():
        for row in rows.head(examples).iter_rows(named=True):
            print(f"\n{reason}, line {row['line']:,}")
            for text in row["source"], row["target"]:
                print(
                    " ", one_line(text[:_SHOWN_CHARACTERS]) + "…" * (len(text) > _SHOWN_CHARACTERS)
                )
