"""The `raytm check` command."""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from raytm.cli.messages import one_line, report_error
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
    memory_options,
    parse_columns,
    paths_of,
)
from raytm.cli.tables import format_table
from raytm.cli.translating import Near
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input
from raytm.memory import NEAR
from raytm.segments.results import Flag, Term, Translation

if TYPE_CHECKING:
    from raytm.documents.deliveries import CheckedSegment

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
        Path | None,
        typer.Option(
            metavar="PATH", help="A document, a folder, or a text with one segment a line."
        ),
    ] = None,
    target: Annotated[Path | None, typer.Option(metavar="PATH", help="Its translation.")] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="The format of --source and --target, as in `raytm document`.",
        ),
    ] = None,
    glossary: GlossaryPaths = None,
    domain: Domain = None,
    memory: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A memory as for translate, whose near matches show."),
    ] = None,
    near: Near = NEAR,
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
    from raytm.core.cores import usable_cores
    from raytm.documents import deliveries
    from raytm.documents.memories import load_memory
    from raytm.documents.parallel import files_of

    first, checked = file or source, file or target
    if not (first and checked) or (file and (source or target)):
        raise InputError(
            "there is no one translation to check.\n"
            "Give a file with both languages, or else --source PATH and --target PATH."
        )
    check_not_input(review, [*files_of(first, checked), *paths_of(glossary, memory)])
    languages = source_language, target_language
    terms = load_glossary(glossary or [], *languages, columns, encoding).within(domain)
    stored = load_memory(memory_options(memory), *languages, near)
    # Without a glossary, these two options can only be meant for the input.
    if not glossary:
        input_columns, input_encoding = input_columns or columns, input_encoding or encoding
    pair, workers = parse_columns(input_columns), min(usable_cores(), _MAX_WORKERS)
    try:
        segments = deliveries.check(
            first,
            target,
            *languages,
            terms,
            columns=pair,
            encoding=input_encoding,
            workers=workers,
            format=kind,
            memory=stored,
        )
    except InputError as error:
        raise InputError(re.sub("--(columns|encoding)", r"--input-\1", str(error))) from None
    for each in segments:
        if each.error:
            report_error(InputError(each.error.replace("--encoding", "--input-encoding")))
        if as_json:
            print(_as_json(each))
        elif each.flags:
            place = ", ".join(filter(None, (each.file, _name(each))))
            flags = (f"{place}: {flag.kind}: {flag.message}" for flag in each.flags)
            texts = (f"    {text}" for text in (each.source, each.text) if text)
            print(*map(one_line, (*flags, *texts)), sep="\n")
    print(*_summary(segments), sep="\n\n", file=sys.stderr if as_json else sys.stdout)
    if review:
        _write_review(review, segments, languages)
    has_fault = any(flag.is_fault for each in segments for flag in each.flags)
    raise typer.Exit(2 if any(each.error for each in segments) else 3 if has_fault else 0)


def _name(segment: "CheckedSegment") -> str:
    if segment.id or not segment.line:
        return segment.id
    return f"{_counted_in(segment.file)} {segment.line}"


@cache
def _counted_in(file: str) -> str:
    from raytm.formats.bilingual import counted_in

    return counted_in(Path(file))


def _write_review(
    path: Path, segments: Sequence["CheckedSegment"], languages: tuple[str, str]
) -> None:
    from raytm.documents.review import write_review

    files = defaultdict[str, dict[str, tuple[str, Translation]]](dict)
    for at, each in enumerate(segments, 1):
        if each.error:
            each = replace(each, flags=[Flag("missing", each.error.splitlines()[0])])
        name, units = _name(each) or "the whole file", files[each.file]
        # An extra unit may stand at the place of another, and a tool may repeat an id.
        units[f"{name} ({at})" if name in units else name] = each.source, each
    write_review(path, files, *languages)


def _as_json(segment: "CheckedSegment") -> str:
    from raytm.formats.lines import escape_breaks

    fields = {"line": segment.line, "source": segment.source, "text": segment.text}
    if segment.id or not segment.line:
        fields = {"file": segment.file, "id": segment.id} | fields
    fields |= {"error": segment.error} if segment.error else {}
    found = {"terms": [*map(vars, segment.terms)], "flags": [*map(vars, segment.flags)]}
    found |= {"unapplied": [*map(vars, segment.unapplied)]} if segment.unapplied else {}
    found |= {"matches": [*map(vars, segment.matches)]} if segment.matches else {}
    return escape_breaks(json.dumps(fields | found, ensure_ascii=False))


def _summary(segments: Sequence["CheckedSegment"]) -> Iterator[str]:
    flagged = [each for each in segments if each.flags]
    if flagged:
        yield "\n" + _by_flag([each.flags for each in flagged])
    if terms := [term for each in segments for term in each.terms]:
        yield from _by_term(terms)
    faulty = sum(any(flag.is_fault for flag in each.flags) for each in flagged)
    errors = sum(bool(each.error) for each in segments)
    counts = (
        f"segments: {len(segments) - errors:,}, flagged: {len(flagged):,}, with a fault: {faulty:,}"
    )
    yield counts + f", files that could not be checked: {errors:,}" * bool(errors)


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
