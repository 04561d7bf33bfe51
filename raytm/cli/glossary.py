"""`raytm glossary`: look at a glossary as raytm reads it."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from raytm.cli.messages import one_line
from raytm.cli.options import (
    Columns,
    Domain,
    Encoding,
    SourceLanguage,
    TargetLanguage,
    file_options,
    load_glossary,
    parse_columns,
)

app = typer.Typer(help="Show, try, check and compare glossaries.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="A termbase or a table of terms.")]


@app.command()
def show(
    file: File,
    source: SourceLanguage,
    target: TargetLanguage,
    domain: Domain = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Print the entries. Each target has a row of source, target and status, with tabs between."""
    from raytm.glossary.merging import rows_of

    for entry in load_glossary([file], source, target, columns, encoding).within(domain):
        for row in rows_of(entry):
            print(row.source, row.target, row.status, sep="\t")


@app.command()
def match(
    file: File,
    source: SourceLanguage,
    target: TargetLanguage,
    text: Annotated[
        Path | None,
        typer.Option("--input", "-i", help="A text file.", show_default="standard input"),
    ] = None,
    domain: Domain = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Print the terms in each line of a text, as a JSON list."""
    from raytm.formats.lines import read_lines

    glossary = load_glossary([file], source, target, columns, encoding).within(domain)
    for line in read_lines(text):
        terms = [
            {
                "source": found.entry.source,
                "targets": found.entry.targets,
                "start": found.start,
                "end": found.end,
            }
            for found in glossary.match(line)
            if not found.entry.is_no_term
        ]
        print(json.dumps(terms, ensure_ascii=False))


@app.command()
def check(
    file: File,
    source: SourceLanguage,
    target: TargetLanguage,
    corpus: Annotated[
        Path | None,
        typer.Option(help="A parallel corpus. Show where it contradicts an entry, and with what."),
    ] = None,
    corpus_columns: Annotated[
        str | None, typer.Option(metavar="SOURCE,TARGET", help="The corpus's two columns.")
    ] = None,
    domain: Domain = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Find mistakes. They include misread rows, duplicates, conflicts and swapped columns."""
    from raytm.corpus.files.readers import CorpusFiles, read_pairs
    from raytm.formats.bilingual import counted_in
    from raytm.glossary.domains import chosen_domains, rows_in
    from raytm.glossary.files import GlossaryFile
    from raytm.glossary.glossary import Glossary
    from raytm.glossary.review import find_faults
    from raytm.glossary.usage import count_usage

    termbase = file_options(file, GlossaryFile).with_defaults(parse_columns(columns), encoding)
    rows = list(termbase.rows(source, target))
    findings = find_faults(rows_in(chosen_domains(domain), rows), source, target)
    for finding in findings:
        print(
            finding.kind,
            f"{counted_in(termbase.path)} {finding.line}",
            finding.source,
            one_line(finding.detail),
            sep="\t",
        )
    glossary = Glossary.from_rows([(termbase, rows)], source, target).within(domain)
    if corpus:
        files = CorpusFiles(path=corpus, columns=parse_columns(corpus_columns))
        pairs = (pair[1:] for pair in read_pairs(files, source, target))
        for used in count_usage(glossary, pairs):
            counts = f"occurs {used.occurrences}", f"contradicted {used.contradictions}"
            rivals = ", ".join(f"{phrase} ({share:.0%})" for phrase, share in used.rivals)
            notes = {"instead": rivals, "as in": one_line(used.example)}
            said = (f"{name}: {text}" for name, text in notes.items() if text)
            print("usage", counts[0], used.entry.source, counts[1], *said, sep="\t")
    kinds = Counter(finding.kind for finding in findings)
    summary = ", ".join(f"{kind}: {count:,}" for kind, count in kinds.items()) or "no faults"
    if glossary.domains:
        print(f"domains: {', '.join(glossary.domains)}", file=sys.stderr)
    print(f"entries: {len(glossary):,}, {summary}", file=sys.stderr)


@app.command()
def diff(
    old: File,
    new: File,
    source: SourceLanguage,
    target: TargetLanguage,
    domain: Domain = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Print the entries that were added, removed or changed. Each has its old and new targets."""
    from raytm.glossary.review import describe_changes

    glossaries = [load_glossary([file], source, target, columns, encoding) for file in (old, new)]
    known = [name for glossary in glossaries for name in glossary.domains]
    for row in describe_changes(*(each.within(domain, optional=known) for each in glossaries)):
        print(*row, sep="\t")
