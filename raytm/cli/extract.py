"""The `raytm glossary extract` command."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from raytm.cli.options import SourceLanguage, TargetLanguage, load_glossary, parse_columns, paths_of
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input, locate

_LOG = logging.getLogger(__name__)


def extract(
    corpus: Annotated[
        str, typer.Argument(help="A TMX, XLIFF, PO, TSV, CSV, XLSX or Parquet file, or a glob.")
    ],
    source: SourceLanguage,
    target: TargetLanguage,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="The most terms to list.")] = 1000,
    glossaries: Annotated[
        list[str] | None,
        typer.Option(
            "--glossary", metavar="KNOWN", help="Leave out its terms. Repeat it for more."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A TSV, CSV, XLSX or TBX file.",
            show_default="TSV on standard output",
        ),
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="SOURCE,TARGET", help="The corpus's two columns.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The corpus's encoding, if it is not UTF-8.")
    ] = None,
) -> None:
    """Find the terms of a memory or a corpus. The best come first, with their translations."""
    from raytm.corpus.files.readers import CorpusFiles, read_pairs
    from raytm.documents.generated import check_replaceable, write_table
    from raytm.glossary.extraction.extract import extract_terms
    from raytm.glossary.extraction.files import writer_for
    from raytm.glossary.extraction.pairs import MAX_PAIRS, collect_pairs
    from raytm.glossary.mining import MIN_ROWS
    from raytm.languages.frequencies import frequencies_of
    from raytm.languages.language import Language

    write, languages = writer_for(output), (Language.of(source), Language.of(target))
    files = CorpusFiles(path=locate(corpus), columns=parse_columns(columns), encoding=encoding)
    check_not_input(output, map(str, [*files.files(), *paths_of(glossaries)]))
    if output:
        check_replaceable(output)
    known = load_glossary(glossaries, source, target, None, None) if glossaries else None
    if not frequencies_of(languages[0].code):
        _LOG.warning("there is no list of general words in %s, so common ones rank high", source)

    pairs, read = collect_pairs((row[1:] for row in read_pairs(files, source, target)), *languages)
    if pairs.is_empty():
        raise InputError(
            f"{corpus} has no translated pair from {source} to {target}.\n"
            "Check the languages and the columns."
        )
    terms = extract_terms(pairs, *languages, top, known)
    content = write(terms, *(language.tag for language in languages))
    if output:
        write_table(output, content)
    else:
        sys.stdout.write(content.decode())
    used = f"{'a sample of ' * (len(pairs) == MAX_PAIRS < read)}{len(pairs):,} different pairs"
    print(f"terms: {len(terms):,}, from {used} of the {read:,} read", file=sys.stderr)
    if not terms:
        _LOG.warning("no new term is in %d pairs or more with a steady translation", MIN_ROWS)
