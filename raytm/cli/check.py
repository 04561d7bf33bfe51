"""The `raytm check` command."""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from raytm.cli.options import (
    Columns,
    Domain,
    Encoding,
    GlossaryPaths,
    InputEncoding,
    ReviewPath,
    SourceLanguage,
    TargetLanguage,
    load_glossary,
    parse_columns,
    paths_of,
)
from raytm.cli.tables import format_table, one_line
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input
from raytm.segments.results import Flag, Term

if TYPE_CHECKING:
    from raytm.checks.deliveries import CheckedSegment

_LISTED_TERMS = 30
_MAX_WORKERS = 8


def check(
    source_language: SourceLanguage,
    target_language: TargetLanguage,
    file: Annotated[
        Path | None,
        typer.Argument(help="Both languages: XLIFF, TMX, PO or a table."),
    ] = None,
    source: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A text with one segment a line.")
    ] = None,
    target: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its translation, line for line.")
    ] = None,
    glossary: GlossaryPaths = None,
    domain: Domain = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON object for each segment.")
    ] = False,
    review: ReviewPath = None,
    input_columns: Annotated[
        str | None, typer.Option(metavar="SOURCE,TARGET", help="The two columns of FILE.")
    ] = None,
    input_encoding: InputEncoding = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Check anyone's translation, with no model. Exit with 3 if any flag is a fault."""
    from raytm.checks import deliveries
    from raytm.core.cores import usable_cores
    from raytm.formats.bilingual import counted_in

    first, checked = file or source, file or target
    if not (first and checked) or (file and (source or target)):
        raise InputError(
            "there is no one translation to check.\n"
            "Give a file with both languages, or else --source FILE and --target FILE."
        )
    check_not_input(review, [first, checked, *paths_of(glossary)])
    languages = source_language, target_language
    terms = load_glossary(glossary or [], *languages, columns, encoding).within(domain)
    # Without a glossary, these two options can only be meant for the input.
    if not glossary:
        input_columns, input_encoding = input_columns or columns, input_encoding or encoding
    pair, workers = parse_columns(input_columns), min(usable_cores(), _MAX_WORKERS)
    try:
        segments = deliveries.check(
            first, target, *languages, terms, columns=pair, encoding=input_encoding, workers=workers
        )
    except InputError as error:
        raise InputError(re.sub("--(columns|encoding)", r"--input-\1", str(error))) from None
    if review:
        from raytm.documents.review import write_review

        write_review(
            review,
            {str(checked): {str(each.line): (each.source, each) for each in segments}},
            *languages,
        )
    place = f"{checked}, {counted_in(checked)}"
    for each in segments:
        if as_json:
            print(_as_json(each))
        elif each.flags:
            flags = (f"{place} {each.line}: {flag.kind}: {flag.message}" for flag in each.flags)
            texts = (f"    {text}" for text in (each.source, each.text) if text)
            print(*map(one_line, (*flags, *texts)), sep="\n")
    print(*_summary(segments), sep="\n\n", file=sys.stderr if as_json else sys.stdout)
    raise typer.Exit(3 if any(flag.is_fault for each in segments for flag in each.flags) else 0)


def _as_json(segment: "CheckedSegment") -> str:
    from raytm.formats.lines import escape_breaks

    fields = {"line": segment.line, "source": segment.source, "text": segment.text}
    found = {"terms": [*map(vars, segment.terms)], "flags": [*map(vars, segment.flags)]}
    found |= {"unapplied": [*map(vars, segment.unapplied)]} if segment.unapplied else {}
    return escape_breaks(json.dumps(fields | found, ensure_ascii=False))


def _summary(segments: Sequence["CheckedSegment"]) -> Iterator[str]:
    flagged = [each for each in segments if each.flags]
    if flagged:
        yield "\n" + _by_flag([each.flags for each in flagged])
    if terms := [term for each in segments for term in each.terms]:
        yield from _by_term(terms)
    faulty = sum(any(flag.is_fault for flag in each.flags) for each in flagged)
    yield f"segments: {len(segments):,}, flagged: {len(flagged):,}, with a fault: {faulty:,}"


def _by_flag(flagged: Sequence[Sequence[Flag]]) -> str:
    counts = Counter(
        each for flags in flagged for each in dict.fromkeys((f.kind, f.is_fault) for f in flags)
    )
    rows = [
        (kind, f"{count:,}", "fault" if is_fault else "warning")
        for (kind, is_fault), count in counts.most_common()
    ]
    return format_table([("flag", "segments", "counts as"), *rows], [1])


def _by_term(terms: Sequence[Term]) -> Iterator[str]:
    misses = defaultdict[tuple[str, str], list[bool]](list)
    for term in terms:
        misses[term.source, " | ".join(term.targets)].append(term.status == "missed")
    ranked = sorted(misses, key=lambda term: (-sum(misses[term]), -len(misses[term])))
    rows = [(*term, f"{len(misses[term]):,}", f"{sum(misses[term]):,}") for term in ranked]
    yield format_table([("term", "target", "occurs", "missed"), *rows[:_LISTED_TERMS]], [2, 3])
    if rest := ranked[_LISTED_TERMS:]:
        missed = sum(sum(misses[term]) for term in rest)
        yield f"other terms: {len(rest):,}, missed: {missed:,}. --json and --review have them all."
